"""The networks' formulas, against the library's set functions and against brute force."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from submodsum import LogDeterminant
from submodsum.features import Features, unit_length
from submodsum.functions.rewards import DiversityReward, RepresentativenessReward
from submodsum.learning import TrainingVideo
from submodsum.neural import dr_dsn
from submodsum.neural.dpp import JITTER, Dpp
from submodsum.neural.dpplstm import DppLstm
from submodsum.neural.examples import Example
from submodsum.neural.reward import Reward
from submodsum.neural.sum_gan import SumGan
from submodsum.neural.vasnet import VasNet


def subsets(n):
    return [list(c) for size in range(n + 1) for c in itertools.combinations(range(n), size)]


@given(st.integers(1, 30), st.integers(2, 12), st.integers(0, 999))
def test_the_likelihood_of_dpplstm_is_a_ratio_of_the_librarys_determinants(n, width, seed):
    torch.manual_seed(seed)
    with torch.no_grad():
        scores, process = DppLstm(5, width).eval().scores_and_process(torch.randn(n, 5))
    quality, directions = scores.double().numpy(), process.directions.numpy()
    kernel = np.outer(quality, quality) * (directions @ directions.T + JITTER * np.eye(n))
    chosen = torch.randperm(n)[: 1 + seed % n]
    expected = LogDeterminant(kernel, 0)(chosen.tolist()) - LogDeterminant(kernel, 1)(range(n))
    assert process.log_likelihood(chosen).item() == pytest.approx(expected, rel=1e-4, abs=1e-4)


def test_the_dpps_probabilities_sum_to_one_and_give_its_expected_size():
    torch.manual_seed(0)
    process, sets = Dpp(torch.randn(6), torch.randn(6, 3)), subsets(6)
    chances = np.exp([process.log_likelihood(torch.tensor(s, dtype=int)).item() for s in sets])
    assert chances.sum() == pytest.approx(1)
    assert process.expected_size() == pytest.approx(chances @ [len(s) for s in sets])


def test_dpplstm_takes_unlike_keyframes_first_and_tops_up_by_the_scores():
    class Fixed(DppLstm):
        def scores_and_process(self, rows):
            scores = torch.tensor([0.9, 0.8, 0.7, 0.6, 0.1, 0.1])
            return scores, Dpp((4 * scores).log(), rows)

    features = Features.of(np.eye(2, dtype=np.float32)[[0, 0, 0, 1, 1, 1]])
    priorities = Fixed(2, 2).priorities(torch.from_numpy(features.rows))
    video = TrainingVideo("a", features)
    assert video.task("2units").best_by_scores(priorities) == [0, 3]
    assert video.task("3units").best_by_scores(priorities) == [0, 1, 3]


@given(st.integers(1, 150), st.integers(1, 8), st.integers(0, 999))
def test_the_reward_of_dr_dsn_is_the_sum_of_the_librarys_rewards(n, width, seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(n, width)).astype(np.float32) * (rng.random((n, 1)) > 0.05)
    masks = rng.random((5, n)) < np.array([[0], [0.02], [0.2], [0.5], [1]])
    parts = DiversityReward(rows), RepresentativenessReward(unit_length(rows))
    expected = [sum(part(np.flatnonzero(mask)) for part in parts) for mask in masks]
    found = Reward(torch.from_numpy(rows))(torch.from_numpy(masks))
    assert found.numpy() == pytest.approx(expected, abs=1e-4)


def test_reinforce_estimates_the_exact_gradient(monkeypatch):
    monkeypatch.setattr(dr_dsn, "EPISODES", 50_000)
    torch.manual_seed(0)
    example = Example(TrainingVideo("a", Features.of(torch.randn(4, 3).numpy())))
    logits = torch.randn(4, requires_grad=True)
    masks, scores = torch.tensor(list(itertools.product([False, True], repeat=4))), logits.sigmoid()
    mean_reward = torch.where(masks, scores, 1 - scores).prod(1) @ example.reward(masks)
    [exact] = torch.autograd.grad((scores.mean() - 0.5) ** 2 - mean_reward, logits)
    [estimate] = torch.autograd.grad(dr_dsn.policy_loss(logits, example), logits)
    assert exact.abs().max() > 0.05
    assert estimate == pytest.approx(exact, abs=0.005)


def test_the_discriminator_learns_only_to_tell_originals_from_copies():
    torch.manual_seed(0)
    network = SumGan(3, 8)
    example = Example(TrainingVideo("a", Features.of(torch.randn(32, 3).numpy())))
    for _ in range(40):
        network.zero_grad()
        network.loss(example).backward()
        for weight in network.discriminator.parameters():
            weight.data -= 0.05 * weight.grad.sign()
    run = network.run(example.rows)
    assert (
        network.discriminator(run.clips)[1].min() > 0 > network.discriminator(run.rebuilt)[1].max()
    )


@pytest.mark.parametrize("make", [VasNet, DppLstm, dr_dsn.DrDsn])
def test_a_step_stores_nothing_that_grows_with_the_square_of_the_length(make):
    n, sizes = 1500, []
    video = TrainingVideo(
        "a", Features.of(np.random.default_rng(0).random((n, 4))), None, [[[0, 9]]]
    )

    def note_size(tensor):
        sizes.append(tensor.numel() * (tensor.dtype != torch.uint8))  # bytes: the LSTM's scratch
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(note_size, lambda tensor: tensor):
        make(4, 4).loss(Example(video))
    assert n <= max(sizes) < 50 * n


def test_targets_come_from_each_reference_from_the_nearest_or_from_their_merger():
    video = TrainingVideo("a", Features.of(np.eye(6)), None, [[[0, 2]], [[0, 2]], [[4, 6]]])
    late = torch.arange(6.0)

    def targets(against):
        torch.manual_seed(0)
        drawn = [Example(video, against).target(late) for _ in range(20)]
        return {tuple(t.keyframes.tolist()) for t in drawn}, drawn[0].scores.tolist()

    mean = pytest.approx([2 / 3, 2 / 3, 0, 0, 1 / 3, 1 / 3])
    assert targets("each") == ({(0, 1), (4, 5)}, mean)
    assert targets("merged") == ({(0, 1)}, mean)
    assert targets("nearest") == ({(4, 5)}, [0, 0, 0, 0, 1, 1])

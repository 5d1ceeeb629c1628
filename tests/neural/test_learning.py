"""Each network learns what was planted."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from submodsum import SubmodsumError
from submodsum.features import Features
from submodsum.learning import TrainingVideo
from submodsum.neural import train_network
from submodsum.neural.examples import Example
from submodsum.neural.settings import NETWORKS
from tests.learning.planted import judge

SMALL = {"width": 16, "learning_rate": 0.02}


def scenes(count, seed=0):
    """Long stretches of one dull picture, with a few short shots of a kind that recurs."""
    rng = np.random.default_rng(seed)
    looks, videos = rng.normal(size=(7, 12)), []
    for number in range(count):
        kinds = rng.permutation([0] * 10 + [1, 2, 3, 4, 5, 6]).repeat(2)
        rows = looks[kinds] + 0.05 * rng.normal(size=(len(kinds), 12))
        videos.append((TrainingVideo(str(number), Features.of(rows)), kinds > 0))
    return videos


def merits(scorer):
    history = scorer.description.history
    return history[0].merit, history[scorer.description.chosen_epoch].merit


def test_dr_dsn_raises_its_reward_by_passing_over_repeats():
    *videos, (unseen, is_rare) = scenes(7)
    scorer = train_network("dr-dsn", [video for video, _ in videos], epochs=10, **SMALL)
    before, after = merits(scorer)
    assert after > before + 0.15
    scores = scorer.score(unseen.features)
    assert scores[is_rare].mean() > scores[~is_rare].mean() + 0.3


@pytest.mark.parametrize("name", ["sum-gan", "sum-gan-dpp"])
def test_sum_gan_learns_to_rebuild_videos_from_a_part_of_them(name):
    *videos, (unseen, is_rare) = scenes(9)
    scorer = train_network(name, [video for video, _ in videos], epochs=10, **SMALL)
    before, after = merits(scorer)
    assert before < 0.02 and after > 0.5
    scores = scorer.score(unseen.features)
    assert scores[is_rare].mean() > scores[~is_rare].mean() + 0.1


@pytest.mark.parametrize("name", ["dpplstm", "dr-dsn-sup", "sum-gan-sup"])
def test_the_other_supervised_networks_rank_an_unseen_video(name, videos):
    scorer = train_network(name, videos[1:], [], epochs=8, **SMALL)
    assert judge(scorer, videos[0])["tau"] > 0.3


def test_dpplstm_learns_which_rows_stand_in_for_each_other():
    """Keyframes are one row of each of two kinds, so two of one kind must become unlikely."""
    rng, videos = np.random.default_rng(0), []
    for number in range(4):
        kinds = rng.permutation(np.arange(4).repeat(3))
        first, second = (np.flatnonzero(kinds == kind) for kind in (0, 1))
        pairs = [np.sort([a, b])[:, None] + [0, 1] for a in first for b in second]
        videos.append(TrainingVideo(str(number), Features.of(np.eye(4)[kinds]), None, pairs))
    scorer = train_network("dpplstm", videos[:-1], [], epochs=20, **SMALL)
    _, process = scorer.network.scores_and_process(Example(videos[-1]).rows)
    unlike, alike = (torch.tensor([first[0], other]) for other in (second[0], first[1]))
    assert process.log_likelihood(unlike) > process.log_likelihood(alike) + 2
    assert sorted(kinds[scorer(videos[-1].task("2units"))]) == [0, 1]


def test_nearest_settles_on_one_taste_where_the_mean_blurs_two():
    rng = np.random.default_rng(0)
    videos = []
    for number in range(4):
        kinds = rng.permutation(np.arange(4).repeat(4))
        tastes = [np.flatnonzero(kinds == k)[:, None] + [0, 1] for k in (0, 1)]
        videos.append(TrainingVideo(str(number), Features.of(np.eye(4)[kinds]), None, tastes))

    def gap(against):
        scorer = train_network("vasnet", videos, [], epochs=15, against=against, **SMALL)
        scores = scorer.score(videos[-1].features)
        return abs(scores[kinds == 0].mean() - scores[kinds == 1].mean())

    assert gap("each") < 0.2 and gap("nearest") > 0.7


def test_validation_videos_choose_the_epoch_and_teach_nothing(videos):
    contrary = [replace(videos[0], frame_scores=1 - videos[0].frame_scores)]
    watched, alone = (train_network("vslstm", videos[1:], v, epochs=6) for v in (contrary, []))
    record = watched.description
    assert [e.loss for e in record.history] == [e.loss for e in alone.description.history]
    assert record.chosen_epoch == 1 + np.argmax([e.merit for e in record.history[1:]]) < 6
    kept = train_network("vslstm", videos[1:], [], epochs=record.chosen_epoch)
    assert np.array_equal(kept.score(videos[0].features), watched.score(videos[0].features))


def test_the_scale_of_the_features_does_not_matter(videos):
    def scores(scale):
        features = [replace(v.features, rows=v.features.rows * scale + scale) for v in videos]
        scaled = [replace(v, features=f) for v, f in zip(videos, features, strict=True)]
        return train_network("vasnet", scaled[1:], [], epochs=2).score(features[0])

    assert scores(1e-6) == pytest.approx(scores(1e6), abs=0.01)


@pytest.mark.parametrize("name", NETWORKS)
def test_one_row_or_constant_features_still_train(name):
    videos = [
        TrainingVideo("a", Features.of(np.zeros((1, 1))), None, [[[0, 1]]]),
        TrainingVideo("b", Features.of(np.zeros((9, 1))), None, [[[0, 1]], np.empty((0, 2))]),
    ]
    state = torch.get_rng_state()
    scorer = train_network(name, videos, videos[:1], epochs=2, width=2)
    assert len(scorer(videos[1].task("2units"))) == 2
    assert torch.equal(state, torch.get_rng_state())


def test_videos_that_do_not_fit_are_refused(videos):
    bare = TrainingVideo("bare", Features.of(np.ones((9, 6))))
    with pytest.raises(SubmodsumError, match="bare has no references"):
        train_network("vslstm", [*videos, bare])
    with pytest.raises(SubmodsumError, match="has 7 columns of features, but video_1 has 6"):
        train_network("dr-dsn", [*videos, TrainingVideo("x", Features.of(np.ones((9, 7))))], [])
    with pytest.raises(SubmodsumError, match="limit is 100,000"):
        train_network("dr-dsn", [TrainingVideo("x", Features.of(np.ones((100_001, 1))))])
    with pytest.raises(SubmodsumError, match="no video"):
        train_network("vslstm", [])
    with pytest.raises(SubmodsumError, match="no device 'tpu'"):
        train_network("vslstm", videos, device="tpu")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_trained_on_a_gpu_scores_alike_on_the_cpu(name, videos):
    scorer = train_network(name, videos, epochs=2, device="cuda")
    on_gpu = scorer.score(videos[0].features)
    assert scorer(videos[0].task())
    scorer.network.cpu()
    assert scorer.score(videos[0].features) == pytest.approx(on_gpu, abs=0.01)


@pytest.mark.parametrize("name", ["vslstm", "vasnet"])
def test_references_that_hold_little_of_a_video_do_not_drive_all_scores_to_zero(name):
    rng, videos = np.random.default_rng(0), []
    for number in range(8):
        rows = rng.normal(size=(200, 32))
        best = np.sort((rows[:, 0] + 2 * rng.normal(size=(5, 200))).argsort()[:, -4:])
        videos.append(TrainingVideo(str(number), Features.of(rows), None, best[..., None] + [0, 1]))
    scorer = train_network(name, videos[:-1], [], epochs=6)
    scores = scorer.score(rows)
    assert np.corrcoef(scores, rows[:, 0])[0, 1] > 0.5
    assert scores.mean() > 0.01

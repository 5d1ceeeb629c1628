"""Training the networks on hour-long videos, beside the same formulas in plain PyTorch."""

from functools import partial

import numpy as np
import torch
from harness import Row, Setting, run, time_call, time_command
from torch.nn.attention import SDPBackend, sdpa_kernel

from submodsum.io.h5 import VideoRecord, segments_between, write_h5
from submodsum.io.training import read_training_videos
from submodsum.neural import dpp, reward
from submodsum.neural.examples import Example
from submodsum.neural.network import network_class
from submodsum.neural.settings import EPOCHS

NETWORKS = ("vslstm", "dpplstm", "vasnet", "dr-dsn", "sum-gan")
HOUR, FEATURES, WIDTH = 7200, 1024, 256
PAPERS_EPISODES = 5
once = partial(time_call, repeats=1, warm_up=False)


def write_videos(setting: Setting, count: int, steps: int, n_features: int):
    rng, frames = np.random.default_rng(setting.seed), steps * 15
    taste = rng.normal(size=n_features) / np.sqrt(n_features)
    path = setting.scratch / f"{count}x{steps}.h5"
    segments = segments_between(np.arange(0, frames, 75), frames)
    tables = (rng.standard_normal((steps, n_features), np.float32) for _ in range(count))
    records = (
        VideoRecord(frames, features=t, segments=segments, gtscore=t @ taste) for t in tables
    )
    write_h5(records, path)
    return path


def step(name: str, example: Example):
    network = network_class(name)(FEATURES, WIDTH)
    return lambda: network.loss(example).backward()


def plain_likelihood(log_quality, directions, chosen):
    factor = torch.nn.functional.normalize(directions) * log_quality.exp()[:, None]
    kernel = factor @ factor.T + torch.diag(dpp.JITTER * (2 * log_quality).exp())
    return kernel[chosen][:, chosen].logdet() - (kernel + torch.eye(len(kernel))).logdet()


def plain_reward(rows, mask):
    unit, chosen = torch.nn.functional.normalize(rows), mask.nonzero()[:, 0]
    cosines = unit @ unit[chosen].T
    near = (chosen[:, None] - chosen).abs() <= reward.WINDOW
    diversity = (1 - cosines[chosen] * near).sum() / (len(chosen) * (len(chosen) - 1))
    return diversity + (2 * cosines.amax(1) - 2).mean().exp()


def formulas(example: Example):
    n = len(example.rows)
    inputs = [torch.randn(shape, requires_grad=True) for shape in (n, (n, WIDTH))]
    chosen = torch.arange(0, n, 50)
    ours = time_call(lambda: dpp.Dpp(*inputs).log_likelihood(chosen).backward())
    plain = once(lambda: plain_likelihood(*inputs, chosen).backward())
    yield Row(f"DPP likelihood and gradient, {n} steps", ours, plain, "the whole kernel")

    masks = torch.rand(PAPERS_EPISODES, n) < 0.5

    def rewards_of_a_training():
        rewards = reward.Reward(example.rows)
        return [rewards(masks) for _ in range(EPOCHS)]

    plain = once(lambda: [plain_reward(example.rows, mask) for mask in masks])
    plain = type(plain)(plain.seconds * EPOCHS)
    name = f"DR-DSN's rewards in {EPOCHS} epochs, {n} steps"
    yield Row(name, once(rewards_of_a_training), plain, f"{EPOCHS} x one epoch with whole tables")

    ours = time_call(step("vasnet", example), repeats=1)
    with sdpa_kernel(SDPBackend.MATH):
        plain = time_call(step("vasnet", example), repeats=1)
    note = f"which takes {plain.peak_mib or 0:.0f} MiB"
    yield Row(f"VASNet, one step, {n} steps", ours, plain, "stored attention", note=note)


def measure(setting: Setting):
    steps = HOUR // 4 if setting.quick else HOUR
    paths = [write_videos(setting, 2, n, FEATURES) for n in (steps, steps // 10)]
    long, short = (Example(read_training_videos(path)[0]) for path in paths)
    yield from formulas(long)

    lstm = torch.nn.LSTM(FEATURES, WIDTH, bidirectional=True)
    floor = time_call(lambda: lstm(long.rows)[0].sum().backward(), repeats=1)
    for name in (name for name in NETWORKS if name != "vasnet"):
        ours, smaller = (time_call(step(name, example), repeats=1) for example in (long, short))
        yield Row(f"{name}, one step, {steps} steps", ours, floor, "a bare BiLSTM", smaller)

    small, output = write_videos(setting, 15, 60, 32), ["-o", setting.scratch / "model"]
    for name in ("vslstm", "vasnet"):
        timing = time_command("train", small, "--model", name, "--epochs", 20, *output, repeats=1)
        yield Row(f"train {name}: 15 x 60 steps, 5 folds, 20 epochs", timing)
    for name in () if setting.quick else (*NETWORKS, "sum-gan-dpp"):
        options = ["--model", name, "--epochs", 1, "--folds", 0, *output]
        yield Row(
            f"train {name}: 2 x {steps} steps, 1 epoch",
            time_command("train", paths[0], *options, repeats=1),
        )


if __name__ == "__main__":
    run(measure)

"""Time large-margin training beside as many passes of loss-augmented greedy in plain NumPy.

The videos are simulated. Our time is that of all of `learn_weights` on one thread, with its set-up
and its refinement. NumPy is timed on every tenth reference of one pass, which is then scaled up.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import Row, Setting, Timing, run, time_call, time_command

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "recipes"))
from simulation import simulate_videos, write_videos

import submodsum as ss

VIDEOS, REFERENCES, EVERY = 10, 100, 10


def numpy_greedy(similarity: np.ndarray, bonus: np.ndarray, size: int) -> list[int]:
    best, chosen = np.zeros(len(similarity), similarity.dtype), []
    for _ in range(size):
        gains = np.maximum(similarity, best).sum(axis=1) - best.sum() + bonus
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        best = np.maximum(best, similarity[chosen[-1]])
    return chosen


def numpy_pass(problems: list[tuple]) -> None:
    for similarity, scores, references in problems:
        for reference in references[::EVERY]:
            bonus = scores.copy()
            bonus[list(reference)] -= 1 / len(reference)
            numpy_greedy(similarity, bonus, len(reference))


def problem_of(video, seed: int) -> tuple:
    """A kernel and noisy scores, each worth about 1/2 in a summary, and the references."""
    annotation, features = video
    references = [r.units for r in ss.generate_references(annotation, REFERENCES, "5%", seed)]
    n = len(annotation)
    similarity = (features.rows @ features.rows.T).clip(0) / np.float32(2 * n)
    noise = np.random.default_rng(seed).normal(0, 2, n)
    return similarity, (annotation.ratings + noise).clip(0) / n, references


def examples_of(problems: list[tuple], count: int) -> list[ss.Example]:
    return [
        ss.Example(
            {"representativeness": ss.FacilityLocation(kernel), "importance": ss.Modular(scores)},
            (references * count)[:count],
            len(scores) // 20,
        )
        for kernel, scores, references in problems
    ]


def measure(setting: Setting) -> Iterator[Row]:
    for seconds in (5,) if setting.quick else (5, 2):
        videos = simulate_videos(VIDEOS, 60, setting.seed, unit_seconds=seconds)
        problems = [problem_of(video, setting.seed) for video in videos]
        examples = examples_of(problems, REFERENCES)
        history = ss.learn_weights(examples, workers=1).history
        passes = sum(step.objective is not None for step in history)
        sample = time_call(lambda p=problems: numpy_pass(p), 1, warm_up=False)
        yield Row(
            f"10 hours in units of {seconds} s, 100 references each",
            time_call(lambda e=examples: ss.learn_weights(e, workers=1), 2, warm_up=False),
            Timing(sample.seconds * EVERY * passes),
            "NumPy",
            note=f"{passes} passes",
        )
        if seconds == 5:
            few, many = (
                time_call(
                    lambda e=examples: ss.learn_weights(e, passes=1, refine=False, workers=1),
                    warm_up=False,
                )
                for examples in (examples_of(problems, 100), examples_of(problems, 1000))
            )
            yield Row("one pass with 1,000 references each, against 100", many, smaller=few)
            yield command_row(videos, setting.scratch)


def command_row(videos: list, folder: Path) -> Row:
    write_videos(videos, data := folder / "videos")
    time_command("gen-gt", data, "-o", folder / "references", repeats=1)
    arguments = "--references", folder / "references", "--folds", 0, "-o", folder / "model.json"
    return Row("train, 10 hours, combined loss, no folds", time_command("train", data, *arguments))


if __name__ == "__main__":
    run(measure)

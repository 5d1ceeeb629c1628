"""KTS against ruptures; cuts and features against bare decoding; summarizing and rendering."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import av
import numpy as np
from harness import Row, Setting, Timing, run, time_call, time_command, time_process

from submodsum.features import Clock, Features, unit_length
from submodsum.segmentation import group_lasso, kts
from submodsum.summarizers import METHODS, CoArchetypes, summarize
from submodsum.video import extract_features, scan_video

BARE = """
import av, numpy, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].thread_type = "AUTO"
    for _ in container.decode(video=0):
        pass
"""


def shots(rng: np.random.Generator, n: int, d: int, n_shots: int, noise: float) -> np.ndarray:
    looks = rng.standard_normal((n_shots, d), np.float32)[np.sort(rng.integers(0, n_shots, n))]
    return unit_length(looks + noise * rng.standard_normal((n, d), np.float32))


def decode(path: Path) -> None:
    """The floor: all cores decode, and nothing looks at the frames."""
    with av.open(str(path)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass


def repeated(source: Path, times: int, target: Path) -> Path:
    """The same pictures over and over, without encoding them again."""
    with av.open(str(source)) as original, av.open(str(target), "w") as output:
        stream = original.streams.video[0]
        copy = output.add_stream_from_template(stream)
        for turn in range(times):
            original.seek(0)
            for packet in original.demux(stream):
                if packet.size:
                    packet.pts += turn * stream.duration
                    packet.dts += turn * stream.duration
                    packet.stream = copy
                    output.mux(packet)
    return target


def in_turns(*jobs: Callable[[], object], rounds: int = 5) -> list[Timing]:
    """The best time of each. Taking turns spreads any other load over all of them."""
    timings = [[time_call(job, 1, warm_up=False) for job in jobs] for _ in range(rounds)]
    return [min(each, key=lambda timing: timing.seconds) for each in zip(*timings, strict=True)]


def change_points(setting: Setting, rng: np.random.Generator) -> Iterator[Row]:
    import ruptures

    def peer(rows: np.ndarray, found: list[int]) -> None:
        found[:] = ruptures.KernelCPD("linear", min_size=1).fit(rows).predict(200)[:-1]

    for name, noise in ("shots", 0.5), ("noise", 100):
        rows, theirs = shots(rng, 2400, 1024, 201, noise), []
        baseline = time_call(partial(peer, rows, theirs), 1, warm_up=False)
        note = "same cuts" if kts(rows, 200) == theirs else "DIFFERENT CUTS"
        ours = time_call(partial(kts, rows, 200))
        yield Row(f"KTS, 2,400 x 1,024 of {name}, 200 cuts", ours, baseline, "ruptures", note=note)

    rows = shots(rng, 14_400, 1024, 1440, 0.5)
    jobs = [partial(group_lasso, part, mean_length=10) for part in (rows, rows[:1440])]
    large, small = in_turns(*jobs, rounds=1)
    yield Row("group LASSO, 2 hours x 1,024", large, smaller=small)
    np.save(path := setting.scratch / "two_hours.npy", rows)
    segment = "segment", path, "--fps", 2, "--segments", "kts", "--json"
    yield Row("segment by KTS, 2 hours x 1,024, penalty", time_command(*segment, repeats=1))
    if not setting.quick:
        yield Row("... 1,439 cuts", time_command(*segment, "--length", 5, repeats=1))


def decoding(setting: Setting) -> Iterator[Row]:
    clips = sorted((setting.shared / "data" / "videos").glob("*.mp4"))
    for clip in clips:
        jobs = (partial(job, clip) for job in (decode, scan_video, extract_features))
        floor, cuts, features = in_turns(*jobs)
        yield Row(f"cuts, {clip.name}", cuts, floor, "decoding")
        yield Row(f"features, {clip.name}", features, floor, "decoding")
        if find_spec("scenedetect"):
            import scenedetect

            job = partial(scenedetect.detect, str(clip), scenedetect.AdaptiveDetector())
            yield Row(f"cuts, {clip.name}", cuts, *in_turns(job, rounds=2), "PySceneDetect")

    for minutes in (1,) if setting.quick else (1, 10):
        path = repeated(clips[0], 2 * minutes, setting.scratch / "long.mp4")
        floor = time_process(sys.executable, "-c", BARE, path, repeats=2)
        for name, *options in [
            ("segment", "--json"),
            ("features", "-o", setting.scratch / "long.npz"),
            ("summarize", "-o", setting.scratch / "short.mp4"),
        ]:
            ours = time_command(name, path, *options)
            yield Row(f"submodsum {name}, {minutes} min of 480p", ours, floor, "decoding")


def summarizers(setting: Setting, rng: np.random.Generator) -> Iterator[Row]:
    def video(n: int) -> Features:
        rows = np.abs(shots(rng, n, 81, n // 10, 0.3))
        cuts = 15 * (np.flatnonzero(np.linalg.norm(np.diff(rows, axis=0), axis=1) > 0.6) + 1)
        hue = rows[:, :16] ** 4 / (rows[:, :16] ** 4).sum(axis=1, keepdims=True)
        cues = {"hue": hue, "contrast": np.ones(n)}
        return Features(rows, 15 * np.arange(n), Clock(15 * n, Fraction(30)), cuts, cues=cues)

    small, large = video(1440), video(14_400)
    for name, method in (METHODS | {"co-archetypes": CoArchetypes(small.rows[:100])}).items():
        smaller = time_call(partial(summarize, small, method), 1)
        if setting.quick:
            yield Row(f"{name}, 12 minutes of features", smaller)
        else:
            ours = time_call(partial(summarize, large, method), 1, warm_up=False)
            yield Row(f"{name}, 2 hours of features", ours, smaller=smaller)


def measure(setting: Setting) -> Iterator[Row]:
    rng = np.random.default_rng(setting.seed)
    yield from change_points(setting, rng)
    yield from decoding(setting)
    yield from summarizers(setting, rng)


if __name__ == "__main__":
    run(measure)

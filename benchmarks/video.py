"""KTS against ruptures, k-means against scikit-learn, and each command against bare PyAV."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import av
import bare_video as bare
import numpy as np
from harness import Row, Setting, Timing, extra_memory, run, time_call, time_command, time_process

from submodsum.features import Clock, Features, unit_length
from submodsum.io.references import write_references
from submodsum.segmentation import group_lasso, kts, superframes
from submodsum.summarizers import METHODS, CoArchetypes, summarize
from submodsum.video import (
    extract_features,
    probe_video,
    scan_video,
    write_otio,
    write_storyboard,
    write_video,
)

NETWORK, NETWORK_RATE = "timm/resnet18.a1_in1k", 0.2


def shots(rng: np.random.Generator, n: int, d: int, n_shots: int, noise: float) -> np.ndarray:
    looks = rng.standard_normal((n_shots, d), np.float32)[np.sort(rng.integers(0, n_shots, n))]
    return unit_length(looks + noise * rng.standard_normal((n, d), np.float32))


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


def once(job: Callable[[], object]) -> Timing:
    """The time and the memory of a single run, for a job too long to repeat."""
    timings = []
    peak = extra_memory(lambda: timings.append(time_call(job, 1, warm_up=False)))
    return Timing((timings or [time_call(job, 1, warm_up=False)])[0].seconds, peak)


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
    for name, job in {
        "KTS by penalty": kts,
        "group LASSO": partial(group_lasso, mean_length=10),
        "superframes": lambda part: superframes(np.abs(part[:, :15]).ravel(), 60),
    }.items():
        smaller = time_call(partial(job, rows[:1440]), 1)
        yield Row(f"{name}, 2 hours x 1,024", once(partial(job, rows)), smaller=smaller)
    np.save(path := setting.scratch / "two_hours.npy", rows)
    segment = "segment", path, "--fps", 2, "--segments", "kts", "--json"
    yield Row("segment by KTS, 2 hours x 1,024, penalty", time_command(*segment, repeats=1))
    if not setting.quick:
        yield Row("... 1,439 cuts", time_command(*segment, "--length", 5, repeats=1))


def real_clips(clips: list[Path]) -> Iterator[Row]:
    for clip in clips:
        jobs = (partial(job, clip) for job in (bare.decoding, scan_video, extract_features))
        floor, cuts, features = in_turns(*jobs, rounds=4)
        yield Row(f"cuts, {clip.name}", cuts, floor, "decoding")
        yield Row(f"features, {clip.name}", features, floor, "decoding")
        if find_spec("scenedetect"):
            import scenedetect

            job = partial(scenedetect.detect, str(clip), scenedetect.AdaptiveDetector())
            yield Row(f"cuts, {clip.name}", cuts, *in_turns(job, rounds=1), "PySceneDetect")


def jobs_on(path: Path) -> dict[str, tuple[Callable[[], object], list[object], list]]:
    """For each job: its call in Python, its command, and its floor with that one's arguments."""
    summary = summarize(extract_features(path))
    write_references(summary, chosen := path.with_suffix(".json"))
    ranges, out = summary.settings["frames"], (path.parent / "out").with_suffix
    count, middles = sum(b - a for a, b in ranges), [(a + b) // 2 for a, b in ranges]

    def whole_job() -> None:
        frames = summarize(extract_features(path)).settings["frames"]
        write_video(probe_video(path), frames, out(".mp4"))

    def rendering(write: Callable, frames: list, suffix: str) -> tuple[Callable, list[object]]:
        command = ["render", path, chosen, "-o", out(suffix)]
        return lambda: write(probe_video(path), frames, out(suffix)), command

    features = ["features", path, "-o", out(".npz")]
    jobs = {
        "segment": (partial(scan_video, path), ["segment", path, "--json"], [bare.decoding]),
        "features": (partial(extract_features, path), features, [bare.decoding]),
        "summarize to video": (
            whole_job,
            ["summarize", path, "-o", out(".mp4")],
            [bare.decoding_and_encoding, count],
        ),
        "render video": (*rendering(write_video, ranges, ".mp4"), [bare.encoding, count]),
        "render storyboard": (
            *rendering(write_storyboard, middles, ".jpg"),
            [bare.seeking, *middles],
        ),
        "render timeline": (*rendering(write_otio, ranges, ".otio"), [bare.demuxing]),
    }
    if find_spec("timm"):
        jobs["features by network"] = (
            partial(extract_features, path, rate=NETWORK_RATE, network=NETWORK),
            [*features, "--network", NETWORK, "--rate", NETWORK_RATE],
            [bare.decoding_and_network, NETWORK, round(summary.duration * NETWORK_RATE)],
        )
    return jobs


def commands(setting: Setting, clip: Path) -> Iterator[Row]:
    """On a clip of 10 s, played 3 and 30 times. A command's floor includes starting Python."""
    small = repeated(clip, 3, setting.scratch / "small.mp4")
    path = small if setting.quick else repeated(clip, 30, setting.scratch / "large.mp4")
    size, smaller = "30 s" if setting.quick else "5 min", jobs_on(small)
    for name, (call, command, (floor, *more)) in jobs_on(path).items():
        small_call, small_command, _ = smaller[name]
        small_call()  # which imports and compiles
        against = floor.__name__.replace("_", " ")
        tenth = None if setting.quick else once(small_call)
        least = once(partial(floor, path, *more))
        yield Row(f"{name}, {size} of 272p", once(call), least, against, tenth)
        tenth = None if setting.quick else time_command(*small_command, repeats=1)
        least = time_process(sys.executable, bare.__file__, floor.__name__, path, *more)
        ours = time_command(*command, repeats=1)
        yield Row(f"submodsum {name}, {size} of 272p", ours, least, against, tenth)


def summarizers(setting: Setting, rng: np.random.Generator) -> Iterator[Row]:
    from sklearn.cluster import KMeans

    def video(n: int) -> Features:
        rows = np.abs(shots(rng, n, 81, n // 10, 0.3))
        cuts = 15 * (np.flatnonzero(np.linalg.norm(np.diff(rows, axis=0), axis=1) > 0.6) + 1)
        hue = rows[:, :16] ** 4 / (rows[:, :16] ** 4).sum(axis=1, keepdims=True)
        cues = {"hue": hue, "contrast": np.ones(n)}
        return Features(rows, 15 * np.arange(n), Clock(15 * n, Fraction(30)), cuts, cues=cues)

    small = video(1440)
    large, size = (small, "12 minutes") if setting.quick else (video(14_400), "2 hours")
    for name, method in (METHODS | {"co-archetypes": CoArchetypes(small.rows[:100])}).items():
        smaller, peer = time_call(partial(summarize, small, method), 1), None
        ours = once(partial(summarize, large, method))
        if name == "k-means":
            k = len(summarize(large, method).settings["keyframes"])
            peer = once(partial(KMeans(k, random_state=0).fit, large.rows))
        tenth = None if setting.quick else smaller
        yield Row(f"{name}, {size} of features", ours, peer, "scikit-learn's", tenth)


def measure(setting: Setting) -> Iterator[Row]:
    rng = np.random.default_rng(setting.seed)
    clips = sorted((setting.shared / "data" / "videos").glob("*.mp4"))
    yield from change_points(setting, rng)
    yield from real_clips(clips)
    yield from commands(setting, clips[0].with_name("bikes.mp4"))
    yield from summarizers(setting, rng)


if __name__ == "__main__":
    run(measure)

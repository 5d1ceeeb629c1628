"""What every benchmark shares: options, timing, peak memory, and one table format.

A benchmark defines `measure(setting)`, which yields `Row`s, and ends with `run(measure)`.
"""

import argparse
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setting:
    seed: int
    shared: Path  # the public data sets and independent tools
    scratch: Path
    quick: bool  # leave out what takes minutes

    def simulate(self, *domains: str, scale: float = 1, videos: int = 1) -> list[Path]:
        """Write simulated VISIOCITY annotations, and return their paths."""
        folder = self.scratch / f"simulated-{scale}-{videos}"
        options = ["--seed", self.seed, "--scale", scale, "--videos", videos, "--domains", *domains]
        time_process(sys.executable, self.shared / "tools" / "simulate.py", folder, *options)
        return [folder / d / f"{d}_{k + 1}.json" for d in domains for k in range(videos)]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mib: float | None = None


@dataclass(frozen=True)
class Row:
    """One measurement. `smaller` is the same job on a tenth of the input, and gives the growth."""

    name: str
    ours: Timing
    baseline: Timing | None = None
    baseline_name: str = ""
    smaller: Timing | None = None
    note: str = ""

    def __str__(self) -> str:
        ours = self.ours.seconds
        memory = f"{self.ours.peak_mib:.0f} MiB" if self.ours.peak_mib else ""
        growth = f"grows {ours / self.smaller.seconds:.1f}x" if self.smaller else ""
        against = ""
        if self.baseline:
            theirs = self.baseline.seconds
            ratio = f"{theirs / ours:.1f}x faster than"
            if theirs < ours:
                ratio = f"{ours / theirs:.2f}x the time of"
            against = f"{ratio} {self.baseline_name} ({theirs:.4g} s)"
        line = f"{self.name:52} {ours:9.4f} s {memory:>9} {growth:>11}  {against} {self.note}"
        return line.rstrip()


def time_call(job: Callable[[], object], repeats: int = 3, warm_up: bool = True) -> Timing:
    """The best of several runs in this process, after one that compiles."""
    if warm_up:
        job()
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - started)
    return Timing(min(seconds), extra_memory(job) if warm_up else None)


def extra_memory(job: Callable[[], object]) -> float | None:
    """How far one run raises this process's resident memory, where Linux can tell."""

    def peak_mib() -> float:
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

    try:
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    except OSError:
        return None
    before = peak_mib()
    job()
    return max(round(peak_mib() - before), 0)


# A child's peak starts at its parent's size, so a small process has to stand in between.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status)
"""


def time_process(*command: object, repeats: int = 1) -> Timing:
    """The best of several runs of a program, with its peak memory."""
    timings = []
    for _ in range(repeats):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        timings.append(Timing(*map(float, done.stdout.split())))
    return min(timings, key=lambda timing: timing.seconds)


def time_command(*arguments: object, repeats: int = 2) -> Timing:
    """Time a `submodsum` command. The best of two runs is a warm one."""
    return time_process(sys.executable, "-m", "submodsum", *arguments, repeats=repeats)


def run(measure: Callable[[Setting], Iterable[Row]]) -> None:
    shared = os.environ.get("SUBMODSUM_SHARED", Path(__file__).resolve().parents[2] / "shared")
    parser = argparse.ArgumentParser(description=sys.modules[measure.__module__].__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: fresh")
    parser.add_argument("--shared", type=Path, default=shared, help="the public data and tools")
    parser.add_argument("--quick", action="store_true", help="leave out what takes minutes")
    parser.add_argument("--json", action="store_true", help="print a JSON object per row")
    options = parser.parse_args()
    print(f"seed {options.seed}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(Setting(options.seed, options.shared, Path(scratch), options.quick)):
            print(json.dumps(asdict(row)) if options.json else row, flush=True)

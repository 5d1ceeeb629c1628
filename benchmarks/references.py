"""gen-gt on simulated annotations: speed beside the paper's greedy, quality, and growth."""

import json
import os
import subprocess
import sys
from functools import partial
from statistics import fmean, geometric_mean

from harness import Row, Timing, run, time_call, time_command, time_process

import submodsum as ss

DOMAINS = ("soccer", "friends", "surveillance", "birthday", "wedding")
TIMED = ("soccer", "surveillance", "wedding")
GREEDY = "100 runs of the paper's greedy"


def generate(path, **options):
    return ss.generate_references(
        ss.read_annotation(path), **({"n": 100, "budget": "5%"} | options)
    )


def grade(setting, path, references):
    """The independent grader's figures, which include the time of the paper's greedy."""
    ss.write_references(references, stored := setting.scratch / "graded.json")
    sample = "4" if setting.quick else "25"
    command = [
        sys.executable,
        setting.shared / "tools" / "yardstick.py",
        path,
        stored,
        "--sample",
        sample,
    ]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return json.loads(printed.splitlines()[-1])


def quality(figures):
    mean = fmean(f["quality_mean"] for f in figures)
    worst = min(f["quality_worst"] for f in figures)
    nearest = fmean(f["nearest_f1"] for f in figures)
    return f"[of the optimum: mean {mean:.4f}, worst {worst:.4f}; nearest F1 {nearest:.3f}]"


def measure(setting):
    paths = dict(zip(DOMAINS, setting.simulate(*DOMAINS), strict=True))
    rows, graded = {}, []
    for domain, path in paths.items():
        graded.append(figures := grade(setting, path, generate(path)))
        rows[domain] = Row(
            f"{figures['distinct']} references, {domain}",
            time_call(partial(generate, path)),
            Timing(100 * figures["paper_greedy_seconds_each"]),
            GREEDY,
            note=quality([figures]),
        )
        yield rows[domain]
    yield Row(
        "geometric mean of " + ", ".join(TIMED),
        Timing(geometric_mean(rows[domain].ours.seconds for domain in TIMED)),
        Timing(geometric_mean(rows[domain].baseline.seconds for domain in TIMED)),
        GREEDY,
        note=f"all five: {quality(graded)}",
    )
    uncapped = partial(generate, n=10, max_overlap=1)
    yield Row(
        "10 references without the cap, all five",
        time_call(lambda: [uncapped(path) for path in paths.values()]),
        note=quality([grade(setting, path, uncapped(path)) for path in paths.values()]),
    )
    yield from _commands(setting, paths)
    yield from _growth(setting)


def _commands(setting, paths):
    output = ("-o", setting.scratch / "references.json")
    imports = time_process(sys.executable, "-c", "import numpy, numba, click", repeats=5)
    for domain in TIMED:
        timing = time_command("gen-gt", paths[domain], *output, repeats=4)
        yield Row(f"gen-gt, {domain}", timing, imports, "import numpy, numba, click")
    empty_cache = f"NUMBA_CACHE_DIR={setting.scratch / 'cache'}"
    if not setting.quick and os.name == "posix":
        command = ("env", empty_cache, sys.executable, "-m", "submodsum", "gen-gt", paths["soccer"])
        yield Row("gen-gt, first run ever", time_process(*command, *output))
    tags = setting.shared / "data/qfvs/Dense_per_shot_tags/P02/P02.txt"
    yield Row("gen-gt, 3,692 real unrated shots", time_command("gen-gt", tags, *output))


def _growth(setting):
    (small,), (large,) = (setting.simulate("surveillance", scale=scale) for scale in (1.13, 11.3))
    units = f"{len(ss.read_annotation(large)):,} units"
    fixed = [time_call(partial(generate, path, budget="150s"), 2) for path in (small, large)]
    yield Row(f"100 references of 150 s, {units}", fixed[1], smaller=fixed[0])
    output = ("-o", setting.scratch / "references.json")
    default = [time_command("gen-gt", path, *output, repeats=1) for path in (small, large)]
    yield Row(f"gen-gt, {units}", default[1], smaller=default[0])


if __name__ == "__main__":
    run(measure)

"""Every family of functions and every command, on a usual input and on one ten times as large.

A row gives the large run, and how it grew from the usual one. What is selected keeps its size, so
linear growth is 10x. All inputs are simulated. A command stands beside the imports that it cannot
do without. A call has a baseline here unless another benchmark sets it beside a peer.
"""

import json
import sys
import warnings
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Row, Setting, run, time_call, time_command, time_process

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "recipes"))
from simulation import simulate_videos, write_videos

import submodsum as ss
from submodsum import evaluation, metrics, segmentation
from submodsum.errors import SubmodsumWarning
from submodsum.optimize.maximize import METHODS
from submodsum.report import Report, report_html

ITEMS, CHOSEN, MINUTES, LENGTH = 1000, 50, 30, "90s"


@dataclass
class Inputs:
    setting: Setting
    scale: int

    def __post_init__(self):
        self.n, rng = ITEMS * self.scale, np.random.default_rng(self.setting.seed)
        self.rows, self.scores = rng.random((self.n, 32), np.float32) ** 4, rng.random(self.n)
        self.labels, self.costs = np.arange(self.n) // 5, rng.integers(1, 5, self.n)
        self.people = rng.integers(1, 6, (20, self.n)).repeat(30, axis=1)
        self.frame_scores = self.scores.repeat(30)
        self.videos = simulate_videos(3, MINUTES * self.scale, self.setting.seed)
        self.annotation, self.features = self.videos[0]
        self.folder = self.setting.scratch / f"videos-{self.scale}"
        write_videos(self.videos, self.folder)
        self.path = self.folder / "video_1.json"

    @cached_property
    def kernel(self):
        return ss.similarity_kernel(self.rows)

    @cached_property
    def distances(self):
        return ss.distance_matrix(self.rows)

    @cached_property
    def references(self):
        return ss.generate_references(self.annotation, 100, LENGTH)

    def examples(self):
        terms = {"features": ss.FeatureBased(self.rows), "scores": ss.Modular(self.scores)}
        liked = ss.maximize(sum(terms.values()), CHOSEN).items
        return [ss.Example(terms, [liked], CHOSEN)] * 5


# Those that read a whole n x n kernel get 100x the data, and are marked so.
FUNCTIONS = {
    "Modular": lambda x: ss.Modular(x.scores),
    "ClusteredDiversity": lambda x: ss.ClusteredDiversity(x.labels, x.scores),
    "MegaEventContinuity": lambda x: ss.MegaEventContinuity(x.labels, x.scores[::5]),
    "FeatureBased": lambda x: ss.FeatureBased(x.rows),
    "SetCover": lambda x: ss.SetCover(x.rows > 0.9),
    "ProbabilisticSetCover": lambda x: ss.ProbabilisticSetCover(x.rows),
    "QueryCoverage": lambda x: ss.QueryCoverage(x.rows),
    "TemporalUniformity": lambda x: ss.TemporalUniformity(np.arange(x.n)),
    "PerCluster": lambda x: ss.PerCluster(ss.FeatureBased, x.rows, x.labels % 10),
    "MutualInformation": lambda x: ss.MutualInformation(ss.FeatureBased(x.rows), [0, 1]),
    "ConditionalGain": lambda x: ss.ConditionalGain(ss.FeatureBased(x.rows), [2]),
    "ConditionalMutualInformation": lambda x: ss.ConditionalMutualInformation(
        ss.FeatureBased(x.rows), [0, 1], [2]
    ),
    "plain Python": lambda x: ss.Custom(lambda s: x.scores[s].sum() ** 0.5, x.n, True, True),
    "FacilityLocation, n x n": lambda x: ss.FacilityLocation(x.kernel),
    "LogDeterminant, n x n": lambda x: ss.LogDeterminant(x.kernel),
    "GraphCut, n x n": lambda x: ss.GraphCut(x.kernel),
    "SaturatedCoverage, n x n": lambda x: ss.SaturatedCoverage(x.kernel),
    "SumRedundancy, n x n": lambda x: ss.SumRedundancy(x.kernel),
    "DisparityMin, n x n": lambda x: ss.DisparityMin(x.distances),
    "DisparitySum, n x n": lambda x: ss.DisparitySum(x.distances),
    "DiversityReward, n x n": lambda x: ss.DiversityReward(x.rows),
    "RepresentativenessReward, n x n": lambda x: ss.RepresentativenessReward(x.rows),
}


def by_method(method, x):
    if method in ("knapsack", "exact"):
        return ss.maximize(ss.Modular(x.scores), CHOSEN, x.costs, method)
    return ss.maximize(
        ss.FeatureBased(x.rows), x.n if method == "double-greedy" else CHOSEN, method=method
    )


CALLS = {
    "cover": lambda x: ss.cover(ss.FeatureBased(x.rows), 100),
    "similarity_kernel, n x n": lambda x: ss.similarity_kernel(x.rows),
    "nearest neighbours, n x n": lambda x: ss.similarity_kernel(x.rows, n_neighbors=10),
    "read_annotation": lambda x: ss.read_annotation(x.path),
    "validate": lambda x: ss.validate(x.annotation),
    "generate_references": lambda x: ss.generate_references(x.annotation, 100, LENGTH),
    "generate_references, query": lambda x: ss.generate_references(
        x.annotation, 100, LENGTH, query=[x.annotation.concepts[0].name]
    ),
    "export_references": lambda x: ss.export_references(
        x.references, x.annotation, x.setting.scratch / "out.csv"
    ),
    "evaluate": lambda x: ss.evaluate(x.references[0].units, x.annotation, x.references),
    "report_html": lambda x: report_html(Report.of(x.annotation, x.references)),
    "f_score": lambda x: metrics.f_score(x.frame_scores > 0.85, x.people > 4),
    "rank_correlation": lambda x: metrics.rank_correlation(x.frame_scores, x.people),
    "cronbach_alpha": lambda x: metrics.cronbach_alpha(x.people),
    "scores_to_keyshots, segments x capacity": lambda x: evaluation.scores_to_keyshots(
        x.frame_scores, np.diff(np.unique([0, *(x.scores * 30 * x.n).astype(int), 30 * x.n]))
    ),
    "kts": lambda x: segmentation.kts(x.features.rows, 20),
    "learn_weights": lambda x: ss.learn_weights(x.examples(), workers=1),
    "summarize, features": lambda x: ss.summarize(x.features, budget=LENGTH),
    "DPP.likeliest, n x n": lambda x: ss.DPP(x.kernel).likeliest(20),
}


def f_scores_in_numpy(x):
    ours, theirs = x.frame_scores > 0.85, x.people > 4
    return 2 * (ours & theirs).sum(axis=1) / (ours.sum() + theirs.sum(axis=1))


def alpha_in_numpy(x):
    k = len(x.people)
    return k / (k - 1) * (1 - x.people.var(axis=1).sum() / x.people.sum(axis=0).var())


def table_by_pandas(x):
    rows = [(k, *segment) for k, one in enumerate(x.references) for segment in one.segments]
    pd.DataFrame(rows).to_csv(x.setting.scratch / "plain.csv")


BASELINES = {
    "read_annotation": ("json.loads", lambda x: json.loads(x.path.read_text())),
    "validate": ("reading the file", CALLS["read_annotation"]),
    "export_references": ("pandas' to_csv", table_by_pandas),
    "evaluate": ("making the references", CALLS["generate_references"]),
    "report_html": ("making the references", CALLS["generate_references"]),
    "f_score": ("NumPy", f_scores_in_numpy),
    "cronbach_alpha": ("NumPy", alpha_in_numpy),
}
UNCOMPILED = ("--help", "validate", "convert", "ratings")


def commands(x):
    out = x.setting.scratch / f"out-{x.scale}"
    out.mkdir()
    table, summary = x.path.with_suffix(".npz"), out / "summary.json"
    references = out / "references" / "video_1.references.json"
    judged = (summary, "--annotation", x.path, "--references", references)
    return {
        "--help": ("--help",),
        "validate": ("validate", x.path),
        "convert": ("convert", x.path, "--json"),
        "ratings": ("ratings", x.path, "--json"),
        "gen-gt": ("gen-gt", x.path, "--budget", LENGTH, "-o", out / "one.json"),
        "gen-gt, 3 videos": ("gen-gt", x.folder, "--budget", LENGTH, "-o", references.parent),
        "segment, features": ("segment", table, "--segments", "kts", "--json"),
        "summarize, features": ("summarize", table, "--budget", LENGTH, "--json"),
        "summarize, annotation": ("summarize", x.path, "--budget", LENGTH, "-o", summary),
        "evaluate": ("evaluate", *judged),
        "report": ("report", *judged, "-o", out / "report.html"),
        "train": (
            "train",
            x.folder,
            "--references",
            references.parent,
            "--folds",
            0,
            "-o",
            out / "m.json",
        ),
    }


def measure(setting):
    warnings.simplefilter("ignore", SubmodsumWarning)
    usual, large = Inputs(setting, 1), Inputs(setting, 10)
    jobs = {
        f"maximize {name}": lambda x, f=f: ss.maximize(f(x), CHOSEN)
        for name, f in FUNCTIONS.items()
    }
    jobs |= {f"method {method}": partial(by_method, method) for method in METHODS} | CALLS
    for name, job in jobs.items():
        small, big = (time_call(partial(job, x), repeats=1) for x in (usual, large))
        against, plain = BASELINES.get(name, ("", None))
        yield Row(name, big, plain and time_call(partial(plain, large)), against, small)

    for (name, small), big in zip(commands(usual).items(), commands(large).values(), strict=True):
        imports = "import numpy, click" + ", numba" * (name not in UNCOMPILED)
        floor = time_process(sys.executable, "-c", imports, repeats=3)
        # The Python calls have compiled all that is needed. A second run on a folder would resume.
        smaller = time_command(*small, repeats=1)
        ours = time_command(*big, repeats=1 if large.folder in big else 3)
        yield Row(f"submodsum {name}", ours, floor, imports, smaller)
        if not setting.quick and name in ("validate", "summarize, features", "evaluate"):
            cache = f"NUMBA_CACHE_DIR={setting.scratch / name}"
            cold = time_process("env", cache, sys.executable, "-m", "submodsum", *small)
            yield Row(f"submodsum {name}, usual size, first run ever", cold, smaller, "a later run")


if __name__ == "__main__":
    run(measure)

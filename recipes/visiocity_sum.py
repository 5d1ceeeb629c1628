"""The experiment of the VISIOCITY paper, on simulated annotations with noisy features.

    python recipes/visiocity_sum.py [--seeds 8] [--videos 12] [--minutes 30] [--references 50]

Each seed is a new domain. Half of its videos are for training, and half are held out. The scorer
is the built-in regressor. Intervals are 95% t-intervals over the seeds.
"""

import argparse
import warnings

import numpy as np
from scipy import stats
from simulation import simulate_videos

import submodsum as ss
from submodsum.learning import TrainingVideo, evaluate_models

MEASURES = ("AF1", "MF1", "IMP", "MC", "DT", "DC", "DSi")
BASE = "scorer alone"
METHODS = {
    BASE: {"terms": ["importance"], "loss": "f1", "passes": 1},
    "f1, merged": {"loss": "f1", "against": "merged"},
    "f1, nearest": {"loss": "f1", "against": "nearest"},
    "f1, each": {"loss": "f1"},
    "importance, each": {"loss": "importance"},
    "continuity, each": {"loss": "continuity"},
    "diversity, each": {"loss": "diversity"},
    "combined, merged": {"loss": "combined", "against": "merged"},
    "combined, each": {"loss": "combined"},
}
COMPARISONS = [
    *((method, BASE) for method in METHODS if method != BASE),
    ("f1, each", "f1, merged"),
    ("combined, each", "combined, merged"),
    *(("combined, each", f"{loss}, each") for loss in ("importance", "continuity", "diversity")),
]


def experiment(seed: int, n_videos: int, minutes: float, n_references: int) -> dict[str, list]:
    """Each method's mean measures over the held-out videos of one domain."""
    videos = [
        TrainingVideo.of(
            annotation.video, features, annotation, ss.generate_references(annotation, n_references)
        )
        for annotation, features in simulate_videos(n_videos, minutes, seed)
    ]
    training, tests = videos[::2], videos[1::2]
    models = {
        method: [ss.train_mixture(training, "visiocity-sum", seed=seed, workers=1, **options)]
        for method, options in METHODS.items()
    }
    result = evaluate_models(models, [tests], "5%", seed)
    return {row.name: [row.measures.get(name, np.nan) for name in MEASURES] for row in result.rows}


def print_table(title: str, rows: dict[str, np.ndarray], sign: str = "") -> None:
    print(f"\n| {title} | {' | '.join(MEASURES)} |\n|{' --- |' * (len(MEASURES) + 1)}")
    for label, by_seed in rows.items():
        margins = stats.t.ppf(0.975, len(by_seed) - 1) * stats.sem(by_seed)
        pairs = zip(by_seed.mean(axis=0), margins, strict=True)
        print(f"| {label} | {' | '.join(f'{a:{sign}z.1f} ± {b:.1f}' for a, b in pairs)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--videos", type=int, default=12)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--references", type=int, default=50)
    given = parser.parse_args()
    if min(given.seeds, given.videos) < 2:
        parser.error("Give 2 or more seeds, and 2 or more videos.")
    warnings.filterwarnings("ignore", ".*references were found")
    runs = [
        experiment(s, given.videos, given.minutes, given.references) for s in range(given.seeds)
    ]
    tables = {who: np.array([run[who] for run in runs]) for who in runs[0]}
    print(f"Simulated data: {given.seeds} seeds, {given.videos // 2} held-out videos each.")
    print_table("Percent", tables)
    print_table(
        "Paired gain", {f"{a} over {b}": tables[a] - tables[b] for a, b in COMPARISONS}, "+"
    )

"""The comparison table of the VISIOCITY paper, on simulated videos.

    python recipes/compare_methods.py [--videos 30] [--minutes 30] [--seed 0]

Each video is tested once, against its generated references, by models that never saw it.
VISIOCITY-SUM mixes facility location with the very network that stands in the row above it.
"""

import argparse
from functools import partial

import numpy as np
from scipy import stats
from simulation import simulate_videos

from submodsum import generate_references, neural
from submodsum.cli.terminal import print_table, progress_bar
from submodsum.learning import TrainingVideo, evaluate_models, plan_folds
from submodsum.parallel import parallel_map

MEASURES = ("AF1", "MF1", "IMP", "MC", "DT", "DC", "DSi")
NETWORKS = {"DR-DSN": "dr-dsn", "VASNet": "vasnet", "vsLSTM": "vslstm"}
SCORERS = ("VASNet", "vsLSTM")
BUDGET = "5%"


def with_references(simulated, count: int, seed: int) -> TrainingVideo:
    annotation, features = simulated
    references = generate_references(annotation, n=count, seed=seed)
    return TrainingVideo.of(annotation.video, features, annotation, references)


def train_all(fold, epochs: int, seed: int) -> dict:
    models = {}
    for label, name in NETWORKS.items():
        scorer = neural.train_network(name, fold.train, fold.validation, epochs=epochs, seed=seed)
        models[label] = scorer
        if label in SCORERS:
            mixture = neural.train_mixture_on(scorer, fold.validation, seed=seed, workers=1)
            models[f"VISIOCITY-SUM on {label}"] = mixture
    return models


def main(options: argparse.Namespace) -> None:
    def spread(title: str, job, items) -> list:
        with progress_bar(title) as progress:
            job = partial(job, seed=options.seed)
            return list(parallel_map(job, items, workers=options.workers, progress=progress))

    simulated = simulate_videos(options.videos, options.minutes, options.seed, noise=options.noise)
    videos = spread("References", partial(with_references, count=options.references), simulated)
    folds = plan_folds(videos, seed=options.seed)
    trained = spread("Folds", partial(train_all, epochs=options.epochs), folds)
    models = {label: [of_fold[label] for of_fold in trained] for label in trained[0]}
    tests = [fold.test for fold in folds]
    result = evaluate_models(models, tests, BUDGET, options.seed, workers=options.workers)

    print_table(
        ["", *MEASURES],
        [[row.name, *(row.cell(name)[0] for name in MEASURES)] for row in result.rows],
        f"{len(videos)} simulated videos of {options.minutes:g} minutes, at a budget of {BUDGET}:",
    )
    print("\nVISIOCITY-SUM less its own scorer, with 95% intervals over the videos:")
    for label in SCORERS:
        ours, theirs = result[f"VISIOCITY-SUM on {label}"].per_video, result[label].per_video
        cells = []
        for name in MEASURES:
            gains = (ours[name] - theirs[name])[~np.isnan(ours[name])]
            margin = stats.sem(gains) * stats.t.ppf(0.975, len(gains) - 1)
            cells.append(f"{name} {np.mean(gains):+z.1f} ± {margin:.1f}")
        print(f"  on {label}: {', '.join(cells)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--videos", type=int, default=30)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--noise", type=float, default=1.0, help="in the features")
    parser.add_argument("--references", type=int, default=100)
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="default: one per core")
    main(parser.parse_args())

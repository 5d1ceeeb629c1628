"""Train the five networks on TVSum and SumMe, and report them beside random scores and people.

    python recipes/neural_on_tvsum_and_summe.py DATA_FOLDER

The folder holds tvsum/, summe/ and ilssumm/, as docs/neural.md describes. The features are colour
histograms, one for each shot. Published figures used other features, and are not reproduced here.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from submodsum import SubmodsumError, neural
from submodsum.cli.terminal import print_table, progress_bar
from submodsum.io.training import read_training_videos
from submodsum.learning import evaluate_models, plan_folds
from submodsum.parallel import parallel_map

NETWORKS = ("vslstm", "dpplstm", "vasnet", "dr-dsn", "sum-gan")
DATASETS = {"tvsum": "F-mean", "summe": "F-max"}  # with the F-score that papers report for each
DIGITS = {"F-mean": 1, "F-max": 1, "tau": 3, "rho": 3}


def train_folds(network: str, folds: list, epochs: int, seed: int) -> list:
    return [
        neural.train_network(network, fold.train, fold.validation, epochs=epochs, seed=seed)
        for fold in folds
    ]


def cells(row, random, f_score: str) -> list[str]:
    """The means, and the gain over random with its 95% interval over the videos."""
    texts = [row.name, *(row.cell(name)[0] for name in DIGITS)]
    for name in (f_score, "tau") if row.kind not in ("random", "uniform") else ():
        gains = row.per_video[name] - random.per_video[name]
        margin, n = stats.sem(gains) * stats.t.ppf(0.975, len(gains) - 1), DIGITS[name]
        texts.append(f"{np.mean(gains):+z.{n}f} ± {margin:.{n}f}")
    return texts


def main(options: argparse.Namespace) -> None:
    for dataset, f_score in DATASETS.items():
        shots = options.data_folder / "ilssumm" / f"{dataset}_for_total_distance"
        videos = read_training_videos(options.data_folder / dataset, segments=shots)
        folds = plan_folds(videos, seed=options.seed)
        job = partial(train_folds, folds=folds, epochs=options.epochs, seed=options.seed)
        with progress_bar(dataset) as progress:
            runs = list(
                parallel_map(job, options.models, workers=options.workers, progress=progress)
            )
        models = dict(zip(options.models, runs, strict=True))
        result = evaluate_models(models, [fold.test for fold in folds], seed=options.seed)
        rows = [cells(row, result["random"], f_score) for row in result.rows]
        header = ["", *DIGITS, f"{f_score} over random", "tau over random"]
        print_table(header, rows, f"\n{dataset}: {len(videos)} videos, 5 folds, colour histograms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--models", nargs="+", default=NETWORKS)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="default: one per core")
    try:
        main(parser.parse_args())
    except SubmodsumError as error:
        sys.exit(f"Error: {error}")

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
from submodsum.learning import cross_validate, plan_folds
from submodsum.parallel import parallel_map

NETWORKS = ("vslstm", "dpplstm", "vasnet", "dr-dsn", "sum-gan")
DATASETS = {"tvsum": "AF1", "summe": "MF1"}  # with the F-score that papers report for each
DIGITS = {"AF1": 1, "MF1": 1, "kendall_tau": 3, "spearman_rho": 3}


def held_out_tests(network: str, videos: list, epochs: int, seed: int) -> list[dict]:
    def learn(fold, progress):
        return neural.train_network(network, fold.train, fold.validation, epochs=epochs, seed=seed)

    return cross_validate(learn, plan_folds(videos, seed=seed), seed=seed).tests


def row(label: str, tests: list[dict], who: str, f_score: str) -> list[str]:
    """The means, and the gain over random with its 95% interval over the videos."""
    cells = [f"{np.mean([t[who][name] for t in tests]):z.{n}f}" for name, n in DIGITS.items()]
    for name in (f_score, "kendall_tau") if who != "random" else ():
        gains = [test[who][name] - test["random"][name] for test in tests]
        margin, n = stats.sem(gains) * stats.t.ppf(0.975, len(gains) - 1), DIGITS[name]
        cells.append(f"{np.mean(gains):+z.{n}f} ± {margin:.{n}f}")
    return [label, *cells]


def main(options: argparse.Namespace) -> None:
    for dataset, f_score in DATASETS.items():
        shots = options.data_folder / "ilssumm" / f"{dataset}_for_total_distance"
        videos = read_training_videos(options.data_folder / dataset, segments=shots)
        job = partial(held_out_tests, videos=videos, epochs=options.epochs, seed=options.seed)
        with progress_bar(dataset) as progress:
            runs = list(
                parallel_map(job, options.models, workers=options.workers, progress=progress)
            )
        rows = [
            row(name, tests, "model", f_score)
            for name, tests in zip(options.models, runs, strict=True)
        ]
        rows += [
            row("random", runs[0], "random", f_score),
            row("people", runs[0], "references", f_score),
        ]
        header = ["", "AF1", "MF1", "tau", "rho", f"{f_score} over random", "tau over random"]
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

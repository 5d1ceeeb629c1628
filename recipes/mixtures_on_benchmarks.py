"""Train mixtures on the real shot features and labels of TVSum and SumMe, beside random scores.

    python recipes/mixtures_on_benchmarks.py DATA_FOLDER

The folder holds tvsum/, summe/ and ilssumm/, whose colour histograms are the features. Each video
is tested once, in five folds. Intervals are 95% t-intervals of the paired gain over the videos.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from scipy import stats

import submodsum as ss
from submodsum.learning import cross_validate, plan_folds

USUAL_F_SCORE = {"tvsum": "AF1", "summe": "MF1"}
METHODS = {
    "scorer alone": {"model": "visiocity-sum", "terms": ["importance"], "passes": 1},
    "visiocity-sum": {"model": "visiocity-sum"},
    "gygli": {"model": "gygli"},
}


def show(label: str, records: list[dict], gain: str = "") -> None:
    f1, best, tau = (np.mean([r[name] for r in records]) for name in ("AF1", "MF1", "kendall_tau"))
    print(f"  {label:14} {f1:6.1f} {best:6.1f} {tau:z7.3f}  {gain}".rstrip())


def main(folder: Path) -> None:
    for name, usual in USUAL_F_SCORE.items():
        videos = ss.read_training_videos(folder / name, segments=folder / "ilssumm")
        print(f"{name:16} {'AF1':>6} {'MF1':>6} {'tau':>7}  {usual} over random")
        for method, options in METHODS.items():

            def learn(fold, _, options=options):
                return ss.train_mixture(
                    fold.train, validation=fold.validation, workers=1, **options
                )

            tests = cross_validate(learn, plan_folds(videos)).tests
            gains = [test["model"][usual] - test["random"][usual] for test in tests]
            margin = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
            show(method, [test["model"] for test in tests], f"{np.mean(gains):+.1f} ± {margin:.1f}")
        show("random", [test["random"] for test in tests])
        show("people", [test["references"] for test in tests])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data_folder", type=Path)
    try:
        main(parser.parse_args().data_folder)
    except ss.SubmodsumError as error:
        sys.exit(f"Error: {error}")

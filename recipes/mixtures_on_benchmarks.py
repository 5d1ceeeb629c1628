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
from submodsum.learning import evaluate_models, plan_folds

USUAL_F_SCORE = {"tvsum": "F-mean", "summe": "F-max"}
METHODS = {
    "scorer alone": {"model": "visiocity-sum", "terms": ["importance"], "passes": 1},
    "visiocity-sum": {"model": "visiocity-sum"},
    "gygli": {"model": "gygli"},
}


def main(folder: Path) -> None:
    for name, usual in USUAL_F_SCORE.items():
        folds = plan_folds(ss.read_training_videos(folder / name, segments=folder / "ilssumm"))
        models = {
            method: [ss.train_mixture(f.train, validation=f.validation, **options) for f in folds]
            for method, options in METHODS.items()
        }
        result = evaluate_models(models, [fold.test for fold in folds])
        print(f"{name:16} {'F-mean':>7} {'F-max':>7} {'tau':>7}  {usual} over random")
        for row in result.rows:
            line = f"  {row.name:14}", *(f"{row.cell(m)[0]:>7}" for m in ("F-mean", "F-max", "tau"))
            gains = row.per_video[usual] - result["random"].per_video[usual]
            margin = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
            print(*line, f" {np.mean(gains):+.1f} ± {margin:.1f}" * (row.kind != "random"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data_folder", type=Path)
    try:
        main(parser.parse_args().data_folder)
    except ss.SubmodsumError as error:
        sys.exit(f"Error: {error}")

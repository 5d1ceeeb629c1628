"""Otani and others (2019) on TVSum: the F-score mostly measures the segmentation.

    python recipes/randomization_test.py DATA_FOLDER [--trials 100] [--seed 0]

The folder holds tvsum/. If it holds ilssumm/ too, those shots are tested as well.
"""

import argparse
import sys
from pathlib import Path

from submodsum import SubmodsumError
from submodsum.evaluation import randomization_test
from submodsum.io.datasets import read_tvsum, with_segments


def main(data: Path, trials: int, seed: int) -> None:
    videos, segmentations = read_tvsum(data), ["uniform", "one-peak", "two-peak"]
    if (data / "ilssumm").is_dir():
        videos = with_segments(videos, data / "ilssumm")
        segmentations += ["shuffled", "own"]
    print(f"TVSum: F-score, mean over people, {len(videos)} videos and {trials} trials")
    print(f"{'segments':10}{'random':>8}{'people':>8}")
    for segmentation in segmentations:
        scores = randomization_test(videos, segmentation, trials=trials, seed=seed).f_mean
        random, people = scores["random"].mean(), scores["human"].mean()
        remark = "  random scores do as well as people" if random > people - 0.01 else ""
        print(f"{segmentation:10}{random:8.3f}{people:8.3f}{remark}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    try:
        main(options.data_folder, options.trials, options.seed)
    except SubmodsumError as error:
        sys.exit(f"Error: {error}")

"""Learn what people pick from three UT Egocentric videos, and summarize the fourth.

    python recipes/egocentric_taste.py QFVS_FOLDER

The input is the true tags of each shot. The score is the concept-matching F1 with three people:
at their mean length for general summaries, and at 2% of the shots for each of 45 queries a video.
"""

import argparse
import sys

import numpy as np

import submodsum as ss
from submodsum.learning.held_out import evaluate_models, evaluate_queries
from submodsum.summarizers import WeightedTerms


class Untrained(WeightedTerms):
    """What `submodsum summarize` does without a model."""

    focused = staticmethod(lambda query: WeightedTerms(query=query))


def main(folder: str) -> None:
    videos = ss.read_training_videos(folder)
    trained = [
        ss.train_mixture([v for v in videos if v is not held], "matching") for held in videos
    ]
    models = {"no model": [Untrained()] * len(videos), "matching model": trained}
    for title, evaluate in (("General", evaluate_models), ("Query-focused", evaluate_queries)):
        result = evaluate(models, [[video] for video in videos])
        owners = np.array([name.partition("/")[0] for name in result.videos])
        print(f"{title:16}", *(f"{name:>6}" for name in [*dict.fromkeys(owners), "mean"]))
        for row in (result.of_kind("random"), *result.rows[: len(models)], result["human"]):
            scores = [row.per_video["CM"][owners == video.name].mean() / 100 for video in videos]
            print(f"  {row.name:14.14}", *(f"{s:6.3f}" for s in [*scores, np.mean(scores)]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("qfvs_folder")
    try:
        main(parser.parse_args().qfvs_folder)
    except ss.SubmodsumError as error:
        sys.exit(f"Error: {error}")

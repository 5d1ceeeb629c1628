"""Learn what people pick from three UT Egocentric videos, and summarize the fourth.

    python recipes/egocentric_taste.py QFVS_FOLDER

The input is the true tags of each shot. The score is the concept-matching F1 with three people:
at their mean length for general summaries, and at 2% of the shots for each of 45 queries a video.
"""

import argparse
import sys
from functools import partial

import submodsum as ss
from submodsum.learning import plan_folds
from submodsum.learning.held_out import baselines, judge
from submodsum.summarizers import WeightedTerms


class Untrained(WeightedTerms):
    """What `submodsum summarize` does without a model."""

    focused = staticmethod(lambda query: WeightedTerms(query=query))


def main(folder: str) -> None:
    videos = ss.read_training_videos(folder)
    rows: dict[str, dict[str, dict]] = {}
    for fold in plan_folds(videos, len(videos)):
        [video] = fold.test
        model = ss.train_mixture([*fold.train, *fold.validation], "matching")
        beside, scored = baselines(video), partial(judge, video=video)
        results = {
            "random": beside["random"],
            "no model": scored(Untrained()),
            "matching model": scored(model),
            "people": beside["references"],
        }
        for who, measures in results.items():
            rows.setdefault(who, {})[video.name] = measures
    names = [video.name for video in videos]
    for title, measure in (("General", "CM"), ("Query-focused", "query_CM")):
        print(f"{title:16}", *(f"{name:>6}" for name in [*names, "mean"]))
        for who, by_video in rows.items():
            scores = [by_video[name][measure] / 100 for name in names]
            print(f"  {who:14}", *(f"{s:6.3f}" for s in [*scores, sum(scores) / len(scores)]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("qfvs_folder")
    try:
        main(parser.parse_args().qfvs_folder)
    except ss.SubmodsumError as error:
        sys.exit(f"Error: {error}")

"""Under KTS segments random scores rival people. Under equal segments they do not.

This is the test of Otani et al. (2019), on simulated videos and simulated raters. Each video is
a garden camera: long calm stretches, broken by short visits of animals. The raters mostly agree
on which stretches are good, and how long a stretch lasts says nothing about how good it is.
Every summary comes from scores by the benchmarks' rule: segment means, and a knapsack at 15%.

    python recipes/random_scores_rival_people.py --videos 20
"""

import argparse
from fractions import Fraction

import numpy as np

from submodsum.evaluation import scores_to_keyshots
from submodsum.features import Clock, Features, unit_length
from submodsum.metrics import f_score_table, human_f_score, human_rank_correlation
from submodsum.metrics import rank_correlation_tables as correlations
from submodsum.segmentation import Segmenter

FPS, STRIDE, RATED_FRAMES = 30, 15, 60
SCENES, RATERS, RANDOM_TRIALS = 40, 12, 30
SEGMENTERS = {"KTS": Segmenter("kts"), "equal, 2 s": Segmenter("uniform", length=2)}


def simulate(rng: np.random.Generator) -> tuple[Features, np.ndarray]:
    """A video's features, and each rater's score from 1 to 5 for each frame."""
    is_visit = rng.random(SCENES) < 0.5
    seconds = np.where(is_visit, rng.uniform(2, 4, SCENES), rng.uniform(8, 25, SCENES))
    scene_of = np.arange(SCENES).repeat((seconds * FPS).astype(int))
    n_frames = len(scene_of)

    picks = np.arange(0, n_frames, STRIDE)
    looks = rng.normal(size=(SCENES, 64))[scene_of[picks]]
    rows = unit_length(looks + 0.3 * rng.normal(size=looks.shape))

    appeal = rng.normal(size=SCENES) + rng.normal(size=(RATERS, SCENES))  # shared, and personal
    felt = appeal[:, scene_of[::RATED_FRAMES]]
    ratings = np.clip(np.round(3 + 0.7 * felt + 0.5 * rng.normal(size=felt.shape)), 1, 5)
    features = Features(rows, picks, Clock(n_frames, Fraction(FPS)))
    return features, ratings.repeat(RATED_FRAMES, axis=1)[:, :n_frames]


def compare(rng: np.random.Generator) -> list[list[float]]:
    """For one video, the figures of random scores and of people, in the rows of the table."""
    features, ratings = simulate(rng)
    chance = rng.random((RANDOM_TRIALS, features.n_frames))
    table = []
    for segmenter in SEGMENTERS.values():
        lengths = np.diff([0, *segmenter(features), features.n_frames])
        people, random = (scores_to_keyshots(scores, lengths) for scores in (ratings, chance))
        table.append([f_score_table(random, people).mean(), human_f_score(people).mean])
    tau, _ = correlations(chance[:, features.picks], ratings[:, features.picks])
    return [*table, [tau.mean(), human_rank_correlation(ratings[:, features.picks]).tau]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--videos", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    means = np.mean([compare(rng) for _ in range(options.videos)], axis=0)
    names = [*(f"F-score, segments: {name}" for name in SEGMENTERS), "Kendall's tau, no segments"]
    print(f"{f'{options.videos} simulated videos':32} {'random':>7} {'people':>7}")
    for name, (random, people) in zip(names, means, strict=True):
        print(f"{name:32} {random:7.3f} {people:7.3f}")


if __name__ == "__main__":
    main()

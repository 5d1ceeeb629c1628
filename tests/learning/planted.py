"""Small data sets in the h5 layout, whose scores are a smooth function of the features."""

import numpy as np

from submodsum.evaluation import scores_to_keyshots
from submodsum.io.h5 import VideoRecord, segments_between, write_h5
from submodsum.learning import evaluate_models

STRIDE = 15


def planted_records(n_videos=15, n_steps=60, n_features=32, seed=0):
    rng = np.random.default_rng(seed)
    taste = rng.normal(size=n_features) / np.sqrt(n_features)
    n_frames = n_steps * STRIDE
    for _ in range(n_videos):
        rows = rng.normal(size=(n_steps, n_features)).astype(np.float32)
        scores = 1 / (1 + np.exp(-2 * rows @ taste))
        segments = segments_between(np.arange(0, n_frames, 3 * STRIDE), n_frames)
        opinions = (scores + rng.normal(0, 0.1, (3, n_steps))).repeat(STRIDE, axis=1)
        yield VideoRecord(
            n_frames,
            picks=np.arange(n_steps) * STRIDE,
            features=rows,
            segments=segments,
            gtscore=scores,
            user_summary=scores_to_keyshots(opinions, np.diff(segments).ravel()),
        )


def write_planted(path, **sizes):
    write_h5(planted_records(**sizes), path)
    return path


def judge(model, video):
    """The figures of one model on one video."""
    return evaluate_models({"model": [model]}, [[video]], trials=20)["model"].measures

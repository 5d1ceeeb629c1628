"""A data set in the h5 layout."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.defaults import SUMMARY_BUDGET
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.evaluation.selection import spread_scores
from submodsum.features import even_picks
from submodsum.io.files import PathLike
from submodsum.io.h5 import VideoRecord, is_ours, read_h5

SHORT_PERCENT = 7  # generated references up to this long are not judged at 15%


def read_h5_dataset(path: PathLike, *, features: bool = True) -> Dataset[LabelledVideo]:
    """Frames that lie between the stored segments become segments too.

    Videos that share a name go by their keys.
    """
    records = read_h5(path, features=features)
    by_people = not is_ours(path)
    budget = SUMMARY_BUDGET if by_people else _own_budget(records.values())
    shared = {"budget": budget, "by_people": by_people}
    uses = Counter(record.name for record in records.values())
    named = {k: r if uses[r.name] == 1 else replace(r, name=k) for k, r in records.items()}
    return Dataset(Path(path).name, (_video(k, record, **shared) for k, record in named.items()))


def _own_budget(records: Iterable[VideoRecord]) -> str:
    """That of the benchmarks, unless our references are much shorter."""
    shares = [1 if r.user_summary is None else r.user_summary.mean(axis=1).max() for r in records]
    percent = max(math.ceil(100 * max(shares) - 0.1), 1)  # whole frames add a little
    return f"{percent}%" if percent <= SHORT_PERCENT else SUMMARY_BUDGET


def _frame_scores(record: VideoRecord) -> np.ndarray | None:
    """One row: `gtscore`, or else `gtsummary` where there are no people's summaries."""
    labels = record.gtscore
    if labels is None and record.user_summary is None:
        labels = record.gtsummary
    if labels is None:
        return None
    n, picks = record.n_frames, record.picks
    return spread_scores([labels], even_picks(len(labels), n) if picks is None else picks, n)


def _video(key: str, record: VideoRecord, **shared: Any) -> LabelledVideo:
    n, cuts = record.n_frames, record.cuts
    return LabelledVideo(
        record.name,
        n,
        key,
        record.fps,
        user_summaries=record.user_summary,
        user_scores=_frame_scores(record),
        lengths=None if cuts is None else np.diff([0, *cuts, n]),
        picks=record.picks,
        rows=record.features,
        **shared,
    )

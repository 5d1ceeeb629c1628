"""QVHighlights (Lei, Berg and Bansal, 2021): queries and predictions, one JSON object per line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.evaluation.datasets import Dataset, HighlightPrediction, HighlightQuery
from submodsum.io.datasets.folders import need
from submodsum.io.files import PathLike, read_text
from submodsum.metrics.checks import finite
from submodsum.metrics.moments import check_windows

PATTERN = "highlight_val*.jsonl"
CLIP_SECONDS = 2
N_RATERS = 3

Record = TypeVar("Record")


class _Query(msgspec.Struct):
    qid: int | str
    duration: Annotated[float, msgspec.Meta(ge=CLIP_SECONDS, le=86_400)]
    relevant_windows: list[tuple[float, float]]
    relevant_clip_ids: list[int]
    saliency_scores: list[list[float]]
    query: str = ""
    vid: str = ""


class _Prediction(msgspec.Struct):
    qid: int | str
    pred_relevant_windows: list[tuple[float, float, float]] | None = None
    pred_saliency_scores: Annotated[list[float], msgspec.Meta(min_length=1)] | None = None


def read_qvhighlights(folder: PathLike) -> Dataset[HighlightQuery]:
    """Read a file of labelled queries, or a folder's validation set. Names are the `qid`s."""
    path = folder if Path(folder).is_file() else need(folder, PATTERN, "QVHighlights")[0]
    return Dataset("QVHighlights", (_query(q, place) for q, place in _lines(path, _Query)))


def read_highlight_predictions(path: PathLike) -> dict[str, HighlightPrediction]:
    """Read `pred_relevant_windows`, `pred_saliency_scores` or both, by `qid`."""
    predictions = {}
    for record, place in _lines(path, _Prediction):
        windows, scores = record.pred_relevant_windows, record.pred_saliency_scores
        if windows is None and scores is None:
            raise SubmodsumError(f"{place} has no pred_relevant_windows or pred_saliency_scores.")
        if str(record.qid) in predictions:
            raise SubmodsumError(f"{place} repeats the qid {record.qid}. Keep one line for each.")
        predictions[str(record.qid)] = HighlightPrediction(
            None if windows is None else check_windows(windows, place, ("start", "end", "score")),
            None if scores is None else finite(scores, place),
        )
    return predictions


def _lines(path: PathLike, schema: type[Record]) -> Iterator[tuple[Record, str]]:
    decoder = msgspec.json.Decoder(schema, strict=False)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            place = f"{path}: line {number}"
            try:
                yield decoder.decode(line), place
            except (msgspec.DecodeError, RecursionError) as error:
                cause = "it holds NaN" if "NaN" in line else error
                raise SubmodsumError(f"{place}: {cause}.") from error


def _query(record: _Query, place: str) -> HighlightQuery:
    n_clips, clips = int(record.duration / CLIP_SECONDS), record.relevant_clip_ids
    rated = finite(record.saliency_scores, place) if clips else np.zeros((0, N_RATERS))
    if len(rated) != len(clips) or not rated.shape[1] or not all(0 <= c < n_clips for c in clips):
        raise SubmodsumError(
            f"{place} has {len(clips)} relevant clips and {len(rated)} rows of ratings. "
            f"Each clip needs a row, and a number from 0 to {n_clips - 1}."
        )
    ratings = np.zeros((rated.shape[1], n_clips))
    ratings[:, clips] = rated.T
    windows = check_windows(record.relevant_windows, place, ("start", "end"))
    return HighlightQuery(
        str(record.qid), record.query, record.vid, record.duration, windows, ratings
    )

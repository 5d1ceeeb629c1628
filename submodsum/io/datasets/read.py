"""Choose the loader for a data set by what its folder holds."""

from pathlib import Path
from typing import Any

from submodsum.errors import SubmodsumError
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.io.datasets import query_focused, qvhighlights, tvsum
from submodsum.io.datasets.folders import find
from submodsum.io.datasets.h5 import read_h5_dataset
from submodsum.io.datasets.shots import with_segments
from submodsum.io.datasets.summe import read_summe
from submodsum.io.files import PathLike
from submodsum.io.h5 import SUFFIXES


def read_dataset(
    path: PathLike, segments: PathLike | None = None, *, features: bool = True
) -> Dataset[Any]:
    """Read TVSum, SumMe, an h5 file, the query-focused data or QVHighlights.

    `segments` cuts those with labels per frame: see `with_segments`. Without `features`, they are
    read only if a method has to find the segments.
    """
    by_method = segments is not None and not Path(segments).exists()
    dataset = _read(Path(path), features or by_method)
    if segments is None:
        return dataset
    if not all(isinstance(video, LabelledVideo) for video in dataset):
        raise SubmodsumError(f"{dataset.name} has segments of its own. Leave out --segments.")
    return with_segments(dataset, segments, features=features)


def public_sets_in(path: Path) -> list[str]:
    has_tvsum = find(path, tvsum.PATTERN)
    found = {
        "TVSum": has_tvsum,
        "SumMe": find(path, "GT/*.mat") or (not has_tvsum and find(path, "*.mat", depth=0)),
        "the query-focused data": find(path, query_focused.PATTERN),
        "QVHighlights": find(path, qvhighlights.PATTERN),
    }
    return [name for name, files in found.items() if files]


def _read(path: Path, features: bool) -> Dataset[Any]:
    if path.suffix.lower() in SUFFIXES:
        return read_h5_dataset(path, features=features)
    if path.suffix.lower() == ".jsonl":
        return qvhighlights.read_qvhighlights(path)
    match public_sets_in(path):
        case ["TVSum"]:
            return tvsum.read_tvsum(path)
        case ["SumMe"]:
            return read_summe(path)
        case ["the query-focused data"]:
            return query_focused.read_query_focused(path, queries=True)
        case ["QVHighlights"]:
            return qvhighlights.read_qvhighlights(path)
        case []:
            raise SubmodsumError(
                f"{path}: expected an h5 file, TVSum, SumMe, the query-focused data or "
                "QVHighlights."
            )
        case several:
            raise SubmodsumError(f"{path} holds {' and '.join(several)}. Name the folder of one.")

"""An output may replace an earlier output, but not what took a person hours to make."""

import contextlib
from pathlib import Path

from submodsum.errors import SubmodsumError
from submodsum.io import h5
from submodsum.io.annotations.columns import ROLES
from submodsum.io.features import read_arrays
from submodsum.io.files import PathLike, read_json
from submodsum.io.tables import TABLE_SUFFIXES, read_table


def spare_handwork(path: Path, but: str | None = None) -> None:
    """Refuse an output that would replace annotations, ratings, or people's summaries.

    `but` is a format of ours that the command itself writes.
    """
    held = None
    if path.is_file():
        with contextlib.suppress(SubmodsumError):  # what cannot be read is none of these
            held = _handwork(path, but)
    if held:
        raise SubmodsumError(
            f"{path} holds {held}, and stays as it is. Name another file with -o, or remove it."
        )


def spare_others(path: PathLike, mark: bytes, kind: str) -> None:
    """Refuse to replace a file, unless it is empty or has this mark near its start."""
    if Path(path).is_file():
        with Path(path).open("rb") as file:
            if (start := file.read(300)) and mark not in start:
                raise SubmodsumError(
                    f"{path} is not {kind} of ours, and stays as it is. Name another file with -o."
                )


def _handwork(path: Path, but: str | None) -> str | None:
    suffix = path.suffix.lower()
    if suffix in h5.SUFFIXES:
        return None if h5.is_ours(path) else "a data set from elsewhere"
    if suffix == ".npz":
        return None if "header" in read_arrays(path) else "arrays from elsewhere"
    if suffix in TABLE_SUFFIXES:
        table = read_table(path, ROLES)
        has_concepts = table.find(*ROLES["concept"], *ROLES["concepts"], "verb") is not None
        return (
            "an annotation or ratings" if has_concepts and table.find("reference") is None else None
        )
    if suffix != ".json" or not isinstance(document := read_json(path), dict):
        return None
    if but and document.get("format") == but:
        return None
    if "categories" in document:
        return "keywords"
    if "summary_num_frames" in document or "references" in document:
        return None if "settings" in document else "summaries that were not generated here"
    return "an annotation" if document.keys() & {"units", "num_snippets", "annotations"} else None

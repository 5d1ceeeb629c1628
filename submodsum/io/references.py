"""The references file, which holds any summaries of one video."""

from typing import Any

from submodsum import __version__
from submodsum.errors import SubmodsumError
from submodsum.io.files import PathLike, check_format, conform, format_json, read_json, write_text
from submodsum.references.model import References

FORMAT = "submodsum.references"
VERSION = 1


def references_document(references: References) -> dict[str, Any]:
    def filled(record: object) -> dict[str, Any]:
        return {key: value for key, value in vars(record).items() if value not in (None, {})}

    header = filled(references)
    header.setdefault("submodsum_version", __version__)
    records = [filled(reference) for reference in header.pop("references")]
    return {"format": FORMAT, "version": VERSION, **header, "references": records}


def write_references(references: References, path: PathLike) -> None:
    write_text(path, format_json(references_document(references)))


def parse_references(document: Any, path: PathLike) -> References:
    check_format(document, FORMAT, VERSION, path)
    references = conform(document, References, path)
    for index, reference in enumerate(references):
        place = f"{path}: references[{index}]"
        if outside := [unit for unit in reference.units if not 0 <= unit < references.n_units]:
            raise SubmodsumError(
                f"{place} has unit {outside[0]}, but units run from 0 to {references.n_units - 1}."
            )
        if len(set(reference.units)) < len(reference.units):
            raise SubmodsumError(f"{place} lists a unit twice. List each once.")
        for start, end in reference.segments:
            if not 0 <= start < end < float("inf"):
                raise SubmodsumError(f"{place} has a segment from {start} to {end}. Correct it.")
    return references


def read_references(path: PathLike) -> References:
    return parse_references(read_json(path), path)

"""Ratings that come apart from the annotation: a mapping, a JSON file or a table."""

import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from submodsum.annotations.draft import Draft
from submodsum.errors import SubmodsumError
from submodsum.io.files import PathLike, conform, read_json, read_text


def apply_ratings(ratings: PathLike | Mapping[str, float], draft: Draft) -> None:
    """Rate the draft's concepts. Ratings of concepts that this video lacks are passed over."""
    for place, name, rating in _entries(ratings):
        for concept in draft.named(name):
            draft.rate(concept, rating, place)
    if draft.concepts and all(concept.rating is None for concept in draft.concepts):
        draft.error("--ratings", "it rates none of this video's concepts. Check their spelling.")


def _entries(ratings: PathLike | Mapping[str, float]) -> Iterator[tuple[str, str, float]]:
    if isinstance(ratings, Mapping):
        yield from (("ratings", name, rating) for name, rating in ratings.items())
    elif Path(ratings).suffix.lower() == ".json":
        stored = conform(read_json(ratings), dict[str, float], ratings)
        yield from ((str(ratings), name, rating) for name, rating in stored.items())
    else:
        for line, row in enumerate(csv.reader(io.StringIO(read_text(ratings), newline=None)), 1):
            try:
                yield f"{ratings}, line {line}", row[0], float(row[1])
            except (IndexError, ValueError) as error:
                if line > 1 and row:
                    raise SubmodsumError(
                        f"{ratings}: line {line} is not of the form concept,rating."
                    ) from error

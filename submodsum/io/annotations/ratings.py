"""Ratings that come apart from the annotation: a mapping, a JSON file or a table."""

import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import Annotation, Concept, fold
from submodsum.annotations.units import Units
from submodsum.errors import SubmodsumError, did_you_mean
from submodsum.io.annotations.columns import ROLES
from submodsum.io.annotations.visiocity import declare_keywords
from submodsum.io.files import PathLike, conform, read_json
from submodsum.io.tables import read_table

THE_REST = "*"
COLUMNS = {
    "concept": ("concept", "keyword", "label", "tag", "name", "behavior", "action", "word"),
    "category": ("category", "tier", "group", "type"),
    "rating": (*ROLES["rating"], "weight", "value"),
}


class Entry(NamedTuple):
    """Without a category, it rates the name in every category."""

    place: str
    category: str
    name: str
    rating: float


def read_ratings(ratings: PathLike | Mapping[str, Any]) -> list[Entry]:
    if isinstance(ratings, Mapping):
        return list(_of_mapping(ratings, "ratings"))
    if Path(ratings).suffix.lower() != ".json":
        return list(_of_table(ratings))
    document = read_json(ratings)
    if not isinstance(document, dict) or not isinstance(document.get("categories"), dict):
        return list(_of_mapping(document, str(ratings)))
    declare_keywords(ratings, vocabulary := Draft(str(ratings), ""))
    rated = (c for c in vocabulary.concepts if c.rating is not None)
    return [Entry(str(ratings), c.category, c.name, c.rating or 0.0) for c in rated]


def _of_mapping(mapping: Any, place: str, category: str = "") -> Iterator[Entry]:
    if not isinstance(mapping, Mapping):
        raise SubmodsumError(f'{place}: expected a rating for each concept, as {{"goal": 10}}.')
    for name, rating in mapping.items():
        if isinstance(rating, Mapping) and not category:
            yield from _of_mapping(rating, place, str(name))
        elif rating is not None:
            number = rating.item() if hasattr(rating, "item") else rating
            yield Entry(place, category, str(name), conform(number, float, f"{place}: {name!r}"))


def _of_table(path: PathLike) -> Iterator[Entry]:
    table = read_table(path, COLUMNS)
    if table.header and table.find(*COLUMNS["rating"]) is None and table.width <= 3:
        table = read_table(path, {})  # what looked like a heading is a concept
    if not table.header:
        numbers = [
            sum(cell[:1].isdigit() for cell in table.cells(c)) for c in range(table.width)[:3]
        ]
        if table.width not in (2, 3) or not any(numbers):
            raise SubmodsumError(
                f"{path}: expected a row for each concept, with its rating after a comma: goal,10"
            )
        rating = max(reversed(range(table.width)), key=numbers.__getitem__)
        category, concept = (0, 1) if rating == 2 else (None, 1 - rating)
        if len(table) > 1 and table.cell(0, rating)[:1].isalpha():
            table = table.select(slice(1, None))  # a header, in words that we do not know
    else:
        category = table.find(*COLUMNS["category"])
        concept, rating = (table.need(*COLUMNS[role]) for role in ("concept", "rating"))
    categories = [""] * len(table) if category is None else table.texts(category)
    rows = zip(categories, table.texts(concept), table.numbers(rating).tolist(), strict=True)
    for row, entry in enumerate(rows):
        if not math.isnan(entry[2]):
            yield Entry(f"{Path(path).name}, {table.place(row)}", *entry)


def apply_ratings(entries: list[Entry], draft: Draft) -> None:
    """Rate the draft's concepts. Ratings of concepts that this video lacks are passed over."""
    seen: dict[tuple[str, str], float] = {}
    for place, category, name, rating in entries:
        if (earlier := seen.setdefault((fold(category), fold(name)), rating)) != rating:
            draft.error(place, f"{name!r} is rated both {earlier:g} and {rating:g}. Keep one.")
    were_unrated = {c for c, concept in enumerate(draft.concepts) if concept.rating is None}
    rated, unused = set(), []
    for entry in sorted(entries, key=lambda entry: bool(entry.category)):  # the most exact is last
        concepts = draft.named(entry.name, entry.category or None) or [
            c for c in draft.named(entry.name) if not draft.concepts[c].category
        ]
        if not concepts:
            unused.append(entry)
        for concept in concepts:
            if entry.category and not draft.concepts[concept].category and concept in rated:
                continue
            draft.rate(concept, entry.rating, entry.place)
            rated.add(concept)
    newly_rated = rated & were_unrated  # a unit's own rating only stood in for theirs
    units = Units.of(draft.units)
    if not np.isnan(units.ratings).all():
        draft.units = units.without_ratings(units.owners[np.isin(units.concepts, [*newly_rated])])
    for entry in reversed([entry for entry in unused if entry.name == THE_REST]):
        for index, other in enumerate(draft.concepts):
            if other.rating is None and fold(entry.category) in ("", fold(other.category)):
                draft.rate(index, entry.rating, entry.place)
                rated.add(index)
    if draft.concepts and not rated and not any(entry.name == THE_REST for entry in unused):
        cause = "Check their spelling" if entries else "Fill in its ratings"
        draft.error("--ratings", f"it rates none of this video's concepts. {cause}.")
    unrated = [concept.name for concept in draft.concepts if concept.rating is None][:200]
    for entry in unused[:200]:
        if hint := did_you_mean(entry.name[:100], unrated):
            draft.warning(entry.place, f"this video has no concept {entry.name!r}.{hint}")


def ratings_table(annotations: Iterable[Annotation]) -> tuple[list[str], list[list[Any]]]:
    """The header and rows of a table to rate: each concept that occurs, the commonest first."""
    totals: dict[tuple[str, str], tuple[Concept, list[float]]] = {}
    timed, n_videos = True, 0
    for annotation in annotations:
        timed, n_videos = timed and annotation.timeline.timed, n_videos + 1
        for concept, use in zip(annotation.concepts, annotation.concept_use(), strict=True):
            if use.units:
                _, counts = totals.setdefault(concept.key, (concept, [0, 0, 0, 0]))
                counts[:] = (total + more for total, more in zip(counts, (*use, 1), strict=True))
    header: list[Any] = [
        "category",
        "concept",
        "rating",
        "occurrences",
        "units",
        "seconds",
        "videos",
    ]
    rows: list[list[Any]] = [
        [c.category, c.name, _plain(c.rating), runs, units, _plain(round(seconds, 1)), videos]
        for c, (runs, units, seconds, videos) in sorted(
            totals.values(), key=lambda total: (total[0].key[0], -total[1][0], total[0].key)
        )
    ]
    shown = [any(row[0] for row in rows), True, True, True, True, timed, n_videos > 1]
    header, *rows = ([c for c, keep in zip(r, shown, strict=True) if keep] for r in (header, *rows))
    return header, rows


def _plain(number: float | None) -> float | None:
    return int(number) if number is not None and number == int(number) else number

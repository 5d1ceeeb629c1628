"""The VISIOCITY layout: a file per video, and beside it a keyword file per domain."""

from pathlib import Path
from typing import Any

import msgspec

from submodsum.annotations.draft import MAX_UNITS, Draft
from submodsum.annotations.model import Unit, fold
from submodsum.errors import AnnotationError, SubmodsumError
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import PathLike, conform, read_json
from submodsum.timeline import parse_fps


class _Category(msgspec.Struct):
    keywords: list[str | int]
    ratings: list[float] | None = None


class _KeywordFile(msgspec.Struct):
    categories: dict[str, _Category]
    mega_events: list[str] = []
    mega_events_ratings: list[float] = []


class _Header(msgspec.Struct):
    num_snippets: int
    video_name: str = ""
    video_category: str = ""
    snippet_size: float | None = None
    duration: float | None = None
    fps: float | None = None


class _Event(msgspec.Struct):
    id: int | str
    name: str = ""


class _Unit(msgspec.Struct):
    categories: dict[str, list[str | int]] = {}
    transition: bool = False
    caption: str | None = None
    mega_event: _Event | None = None
    shot_start: float | None = None
    shot_length: float | None = None
    scene: int | None = msgspec.field(name="sceneId", default=None)


def declare_keywords(path: PathLike, draft: Draft) -> None:
    """Give the draft a keyword file's concepts, and the ratings of its event names."""
    vocabulary = conform(read_json(path), _KeywordFile, path)
    for category, entry in vocabulary.categories.items():
        place = f"{Path(path).name}, category {category!r}"
        if entry.ratings is not None and len(entry.ratings) != len(entry.keywords):
            raise AnnotationError(
                f"{path}: the category {category!r} has {len(entry.keywords)} keywords but "
                f"{len(entry.ratings)} ratings. Give one rating for each keyword."
            )
        for k, keyword in enumerate(entry.keywords):
            rating = None if entry.ratings is None else entry.ratings[k]
            draft.declare(str(keyword), category, rating, place=place)
    # A domain without events lists one empty name and no rating.
    names = map(fold, vocabulary.mega_events)
    draft.event_ratings = dict(zip(names, vocabulary.mega_events_ratings, strict=False))


def read_visiocity(document: Any, path: Path, options: ReadOptions) -> Draft:
    header = conform(document, _Header, path)
    if not 0 < header.num_snippets <= MAX_UNITS:
        raise AnnotationError(
            f"{path}: num_snippets is {header.num_snippets}. It must be from 1 to {MAX_UNITS:,}."
        )
    draft = Draft(str(path), Path(header.video_name).stem or path.stem)
    try:
        draft.fps = None if header.fps is None else parse_fps(header.fps)
    except SubmodsumError as error:
        draft.error("fps", str(error))
    declare_keywords(options.keywords or _keyword_file(path, header), draft)

    keys = [str(number) for number in range(1, header.num_snippets + 1)]
    _check_keys(document, keys, draft)
    for index, key in enumerate(keys):
        place = f'unit "{key}"'
        try:
            unit = conform(document.get(key, {}), _Unit, place)
        except SubmodsumError as error:
            draft.error("", str(error), index)
            unit = _Unit()
        tags = [(c, str(k)) for c, keywords in unit.categories.items() for k in keywords]
        content = Unit(draft.look_up(tags, place), unit.transition, unit.caption or "", unit.scene)
        start, end = _times(unit, options.unit_seconds or header.snippet_size, draft, place)
        draft.add_unit(start, end, content, place=place)
        if event := unit.mega_event:
            draft.join_event(str(event.id), event.name, draft.event_ratings.get(fold(event.name)))
    return draft


def _keyword_file(path: Path, header: _Header) -> Path:
    name = f"{header.video_category}.json"
    for neighbour in sorted(path.parent.iterdir()):
        if fold(neighbour.name) == fold(name) and neighbour.name != path.name:
            return neighbour
    raise AnnotationError(
        f"{path}: its keyword file {name} is not beside it. Put it there, or give --keywords."
    )


def _check_keys(document: dict[str, Any], keys: list[str], draft: Draft) -> None:
    def listed(some: list[str]) -> str:
        return ", ".join(some[:10]) + (f" and {len(some) - 10} more" if len(some) > 10 else "")

    if missing := [key for key in keys if key not in document]:
        message = f"of {len(keys)} units, these are missing: {listed(missing)}. Annotate them."
        draft.error("num_snippets", message, int(missing[0]) - 1)
    expected = set(keys)
    if extra := [key for key in document if key.isdigit() and key not in expected]:
        message = f"units run from 1 to {len(keys)}, but the file also has {listed(extra)}."
        draft.error("num_snippets", f"{message} Correct the count, or remove them.")


def _times(unit: _Unit, seconds: float | None, draft: Draft, place: str) -> tuple[float, float]:
    start = draft.ends[-1] if draft.ends else 0.0
    if unit.shot_length is not None:
        if draft.fps is None:
            raise AnnotationError(
                f'{draft.source}: {place} is given in frames, but there is no valid "fps". Add it.'
            )
        fps = float(draft.fps)
        start = start if unit.shot_start is None else unit.shot_start / fps
        return start, start + unit.shot_length / fps
    if seconds is None or not seconds > 0:
        raise AnnotationError(
            f'{draft.source}: "snippet_size" is {seconds}. Give the units\' length in seconds.'
        )
    # An unannotated shot has no known length, and must not push the next one out of place.
    is_placeholder = unit == _Unit() and any(f.place == "num_snippets" for f in draft.findings[:2])
    return start, start + (1e-6 if is_placeholder else seconds)

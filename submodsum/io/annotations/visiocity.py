"""The VISIOCITY layout: a file per video, and beside it a keyword file per domain."""

import contextlib
import re
from bisect import bisect_left
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from submodsum.annotations.draft import MAX_SECONDS, MAX_UNITS, Draft
from submodsum.annotations.model import Unit, fold
from submodsum.errors import AnnotationError, SubmodsumError, did_you_mean, first_few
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
    video_name: str | None = None
    video_category: str = ""
    snippet_size: float | None = None
    duration: float | None = None
    fps: float | None = None


class _Event(msgspec.Struct):
    id: int | str | None = None
    name: str | None = None


class _Unit(msgspec.Struct):
    categories: dict[str, tuple[str | int, ...]] | None = None
    transition: bool | None = None
    caption: str | None = None
    mega_event: _Event | None = None
    shot_start: float | None = None
    shot_length: float | None = None
    scene: int | None = msgspec.field(name="sceneId", default=None)


_UNREAD = _Unit()
_UNIT_KEYS = frozenset(_Unit.__struct_encode_fields__)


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
    name = re.sub(r"\.[A-Za-z]\w{1,3}$", "", Path(header.video_name or "").name)
    draft = Draft(str(path), name or path.stem, domain=header.video_category)
    try:
        draft.fps = None if header.fps is None else parse_fps(header.fps)
    except SubmodsumError as error:
        draft.error("fps", str(error))
    declare_keywords(options.keywords or _keyword_file(path, header), draft)

    keys = list(map(str, range(1, header.num_snippets + 1)))
    _check_keys(document, keys, draft)
    units = _units(document, keys, draft)
    has_shots = any(unit.shot_length is not None for unit in units)
    seconds = options.unit_seconds or header.snippet_size
    fps = float(options.frame_rate or draft.fps or 0)
    if has_shots and not fps:
        raise AnnotationError(f'{path}: shots are in frames, but there is no valid "fps". Add it.')
    if not has_shots and (seconds is None or not 0 < seconds < MAX_SECONDS):
        raise AnnotationError(f'{path}: "snippet_size" is {seconds}. Give a length in seconds.')

    end = 0.0
    known: dict[tuple[Any, ...], tuple[int, ...]] = {}  # neighbours often repeat their keywords
    for key, unit in zip(keys, units, strict=True):
        place = f'unit "{key}"'
        if (concepts := known.get(marked := tuple((unit.categories or {}).items()))) is None:
            n_findings = len(draft.findings)
            concepts = draft.look_up([(c, str(k)) for c, some in marked for k in some], place)
            if len(draft.findings) == n_findings:
                known[marked] = concepts
        start = end if unit.shot_start is None or not has_shots else unit.shot_start / fps
        if unit.shot_length is not None:
            end = start + unit.shot_length / fps
        else:  # a shot that could not be read must not push the next one out of place
            end = start + (1e-6 if has_shots and unit is _UNREAD else seconds or 0.0)
        content = Unit(concepts, bool(unit.transition), unit.caption or "", unit.scene)
        draft.add_unit(start, end, content, place=place)
        if (event := unit.mega_event) and event.id not in (None, ""):
            name = event.name or ""
            draft.join_event(str(event.id), name, draft.event_ratings.get(fold(name)))
        elif event and event.name:
            draft.error(place, 'its mega_event has no "id". Add one.', len(draft.units) - 1)
    _check_duration(header.duration, draft)
    _check_spelling(document, keys, draft)
    return draft


def _units(document: dict[str, Any], keys: list[str], draft: Draft) -> list[_Unit]:
    with contextlib.suppress(SubmodsumError):
        return conform(list(map(document.get, keys)), list[_Unit], "")
    units = []
    for index, key in enumerate(keys):
        try:
            units.append(conform(document[key], _Unit, key) if key in document else _UNREAD)
        except SubmodsumError as error:
            draft.error(f'unit "{key}"', str(error).removeprefix(f"{key}: "), index)
            units.append(_UNREAD)
    return units


def _check_duration(duration: float | None, draft: Draft) -> None:
    """The last unit may overhang, and a rounded frame rate stretches the shots a little."""
    if duration and (late := bisect_left(draft.starts, duration * 1.002 + 1)) < len(draft.units):
        draft.warning(
            draft.place(late),
            f"{len(draft.units) - late} units, from this one on, lie past the end of the video "
            f'at {duration:g} s. Check "duration", "fps" and the units\' lengths.',
            late,
        )
    elif duration and duration * 0.95 > draft.ends[-1] + draft.ends[-1] - draft.starts[-1] + 1:
        message = f'the units end at {draft.ends[-1]:g} s, but "duration" is {duration:g} s.'
        draft.warning("num_snippets", f"{message} Are some missing?")


def _check_spelling(document: dict[str, Any], keys: list[str], draft: Draft) -> None:
    """Other keys and other names of events are allowed, but one that is nearly right is a slip."""
    units = {
        index: unit for index, key in enumerate(keys) if type(unit := document.get(key)) is dict
    }
    for key in sorted(set().union(*units.values()) - _UNIT_KEYS)[:100]:
        for meant in get_close_matches(key[:100].lower(), _UNIT_KEYS, 1, cutoff=0.85):
            slips = (i for i, unit in units.items() if key in unit and meant not in unit)
            for index in islice(slips, 1):
                draft.error(draft.place(index), f'unknown key "{key}". Write "{meant}".', index)
    unrated = (event for event in draft.events.values() if event[0].rating is None)
    for event, (first, *_) in islice(unrated, 100):
        if hint := did_you_mean(event.name[:100], filter(None, draft.event_ratings)):
            draft.warning(draft.place(first), f"unknown event {event.name!r}.{hint}", first)


def _keyword_file(path: Path, header: _Header) -> Path:
    if not header.video_category:
        raise AnnotationError(
            f'{path}: no "video_category" names its keyword file. Give --keywords.'
        )
    name = f"{header.video_category[:200]}.json"
    if Path(name).name == name and name != path.name and (path.parent / name).is_file():
        return path.parent / name
    for neighbour in sorted(path.parent.iterdir()):
        if fold(neighbour.name) == fold(name) and neighbour.name != path.name:
            return neighbour
    raise AnnotationError(
        f"{path}: its keyword file {name} is not beside it. Put it there, or give --keywords."
    )


def _check_keys(document: dict[str, Any], keys: list[str], draft: Draft) -> None:
    if missing := [key for key in keys if key not in document]:
        message = f"of {len(keys)} units, these are missing: {first_few(missing, 10)}."
        draft.error("num_snippets", f"{message} Annotate them.", int(missing[0]) - 1)
    expected = set(keys)
    if extra := [key for key in document if key.isdigit() and key not in expected]:
        message = f"units run from 1 to {len(keys)}, but the file also has {first_few(extra, 10)}."
        draft.error("num_snippets", f"{message} Correct the count, or remove them.")

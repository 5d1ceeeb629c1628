"""Our own annotation format: one self-contained JSON file that is easy to write by hand."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import Annotation, Unit, fold
from submodsum.errors import SubmodsumError
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.visiocity import declare_keywords
from submodsum.io.files import PathLike, check_format, conform, format_json, write_text
from submodsum.timeline import parse_fps

FORMAT = "submodsum.annotation"
VERSION = 1

# The draft checks these ranges, and reports every fault at once; the schema only states them.
Rating = Annotated[float, Meta(extra_json_schema={"minimum": 0, "maximum": 10})]
Time = Annotated[float, Meta(extra_json_schema={"minimum": 0})]
Length = Annotated[float, Meta(extra_json_schema={"exclusiveMinimum": 0})]


class StoredEvent(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """All units that give this id form one event."""

    id: int | str
    name: str = ""
    rating: Rating | None = None


class StoredUnit(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A shot or snippet. It starts where the one before it ends, unless it has a start."""

    start: Time | None = None
    end: Time | None = None
    seconds: Length | None = None
    concepts: list[str | tuple[str, str]] = []
    event: str | StoredEvent | None = None
    transition: bool = False
    caption: str = ""
    scene: int | None = None
    rating: Rating | None = None


class StoredAnnotation(
    msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True
):
    """The concepts of one video, unit by unit."""

    schema: str | None = msgspec.field(name="$schema", default=None)
    format: Literal["submodsum.annotation"]
    version: Literal[1]
    video: str = ""
    description: str = ""
    domain: str = ""
    fps: float | str | None = None
    unit_seconds: Length | None = None
    concepts: dict[str, Rating | dict[str, Rating | None] | None] | None = None
    units: list[StoredUnit]


def annotation_schema() -> dict[str, Any]:
    """The JSON Schema of the format."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | msgspec.json.schema(StoredAnnotation)


def read_native(document: Any, path: Path, options: ReadOptions) -> Draft:
    check_format(document, FORMAT, VERSION, path)
    stored = conform(document, StoredAnnotation, path)
    default_seconds = options.unit_seconds or stored.unit_seconds
    timed = default_seconds is not None or any(
        (unit.start, unit.end, unit.seconds) != (None, None, None) for unit in stored.units
    )
    draft = Draft(str(path), stored.video or path.stem, timed)
    draft.description, draft.domain = stored.description, stored.domain
    try:
        draft.fps = None if stored.fps is None else parse_fps(stored.fps)
    except SubmodsumError as error:
        draft.error("fps", str(error))
    if options.keywords is not None:
        declare_keywords(options.keywords, draft)
    _declare_concepts(stored, draft)

    run: tuple[Hashable, str] | None = None  # the event that the previous unit gave by name
    for index, unit in enumerate(stored.units):
        place = f"units[{index}]"
        start, end = _times(unit, default_seconds if timed else 1.0, draft, place)
        tags = ((None, tag) if isinstance(tag, str) else tag for tag in unit.concepts)
        content = draft.look_up(tags, place), unit.transition, unit.caption, unit.scene, unit.rating
        draft.add_unit(start, end, Unit(*content), place=place)
        if isinstance(unit.event, str) and (name := fold(unit.event)):
            run = run if run and run[1] == name else (index, name)
            draft.join_event(run, unit.event)
            continue
        run = None
        if isinstance(unit.event, StoredEvent):
            draft.join_event(str(unit.event.id), unit.event.name, unit.event.rating)
    return draft


def _declare_concepts(stored: StoredAnnotation, draft: Draft) -> None:
    for name, entry in (stored.concepts or {}).items():
        if isinstance(entry, dict):
            for keyword, rating in entry.items():
                draft.declare(keyword, name, rating, place=f"concepts.{name}")
        else:
            draft.declare(name, "", entry, place="concepts")
    if stored.concepts is None and not draft.concepts:  # then the units bring their own
        draft.typed_freely = True
        for tag in dict.fromkeys(tag for unit in stored.units for tag in unit.concepts):
            category, name = ("", tag) if isinstance(tag, str) else tag
            draft.declare(name, category, place="units")


def _times(
    unit: StoredUnit, default_seconds: float | None, draft: Draft, place: str
) -> tuple[float, float]:
    start = unit.start if unit.start is not None else draft.ends[-1] if draft.ends else 0.0
    seconds = default_seconds if unit.seconds is None else unit.seconds
    if unit.end is not None and unit.seconds is not None:
        draft.error(place, 'it has both "end" and "seconds". Keep one.', len(draft.units))
    if unit.end is not None:
        return start, unit.end
    if seconds is None:
        message = 'it has no length. Give it "end" or "seconds", or give the file "unit_seconds".'
        draft.error(place, message, len(draft.units))
        seconds = 1e-6
    return start, start + seconds


def annotation_document(annotation: Annotation) -> dict[str, Any]:
    """The annotation as the JSON that `read_native` reads back."""
    vocabulary: dict[str, Any] = {}
    for concept in annotation.concepts:
        vocabulary.setdefault(concept.category, {})[concept.name] = concept.rating
    namesakes = Counter(fold(concept.name) for concept in annotation.concepts)
    tags = [
        concept.name if namesakes[fold(concept.name)] == 1 else (concept.category, concept.name)
        for concept in annotation.concepts
    ]
    events = [StoredEvent(i, event.name, event.rating) for i, event in enumerate(annotation.events)]
    timeline = annotation.timeline
    times = np.column_stack([timeline.starts, timeline.ends]).tolist()
    units = [
        StoredUnit(
            start=start if timeline.timed else None,
            end=end if timeline.timed else None,
            concepts=[tags[concept] for concept in unit.concepts],
            event=events[event] if event >= 0 else None,
            transition=unit.transition,
            caption=unit.caption,
            scene=unit.scene,
            rating=unit.rating,
        )
        for unit, (start, end), event in zip(
            annotation.units, times, annotation.event_of.tolist(), strict=True
        )
    ]
    stored = StoredAnnotation(
        format="submodsum.annotation",
        version=1,
        video=annotation.video,
        description=annotation.description,
        domain=annotation.domain,
        fps=None if timeline.fps is None else str(timeline.fps),
        concepts=vocabulary[""] if list(vocabulary) == [""] else vocabulary,
        units=units,
    )
    return msgspec.to_builtins(stored)


def write_annotation(annotation: Annotation, path: PathLike) -> None:
    write_text(path, format_json(annotation_document(annotation)))

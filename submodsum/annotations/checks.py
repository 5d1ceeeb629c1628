"""The sanity checks of an annotation: what a reader refused, and what only looks wrong."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from submodsum.annotations.draft import Draft, rating_fault
from submodsum.annotations.findings import Finding, Places
from submodsum.annotations.model import MAX_RATING, Annotation, fold

Place = Callable[[int], str]

SPELT_LETTERS = range(4, 41)  # shorter names differ by a letter all the time: cup, cap, cut
TIMES_RARER = 2


def validate(annotation: Annotation | Draft) -> list[Finding]:
    """Every finding at once, errors first. An error makes the annotation unusable.

    >>> from submodsum.annotations.model import Unit
    >>> draft = Draft(source="typed", video="match")
    >>> draft.add_unit(0, 5, Unit((draft.declare("goal", place=""),)), place="line 1")
    >>> draft.join_event(1, "Goal")
    >>> print(*validate(draft))
    line 1: the event 'Goal' has only one unit. Extend it, or remove it.
    """
    findings: list[Finding] = []
    place: Place = "units[{}]".format
    first_use = None
    if isinstance(annotation, Draft):
        draft, annotation = annotation, annotation.assemble()
        findings, place, first_use = list(draft.findings), draft.place, draft.first_use
        if draft.typed_freely:
            findings += _misspellings(annotation, place, first_use)
    else:
        findings += _ratings_out_of_range(annotation)
    was_read = not any(finding.severity == "error" for finding in findings)
    findings += _unrated(annotation, place, first_use)
    findings += _events(annotation, place)
    if was_read:  # else these would only echo what could not be read
        findings += _gaps(annotation, place)
        findings += _nothing_to_choose(annotation)
    return sorted(findings, key=lambda finding: finding.severity)


def _first_units(annotation: Annotation) -> dict[int, int]:
    """The first unit of each concept that occurs, in order of time."""
    unit, concept = annotation.labels
    first = np.sort(np.unique(concept, return_index=True)[1])
    return dict(zip(concept[first].tolist(), unit[first].tolist(), strict=True))


def _misspellings(
    annotation: Annotation, place: Place, first_use: Places | None
) -> Iterator[Finding]:
    """A rare name within a slip of the finger of a commoner one in the same category."""
    counts = [use.occurrences for use in annotation.concept_use()]
    commonest: dict[tuple[str, str], int] = {}
    slips = {}
    for index in sorted(range(len(counts)), key=lambda c: -counts[c]):
        category, name = annotation.concepts[index].key
        if counts[index] and len(name) in SPELT_LETTERS:
            # Names that differ by one letter, or by a swap, agree once a letter is left out.
            shortened = (name[:i] + name[i + 1 :] for i, c in enumerate(name) if not c.isdigit())
            slips[index] = [(category, form) for form in (name, *shortened)]
            for form in slips[index]:
                commonest.setdefault(form, index)
    first = _first_units(annotation)
    for index in sorted(slips, key=first.__getitem__):
        other = max((commonest[form] for form in slips[index]), key=counts.__getitem__)
        rare, common = annotation.concepts[index], annotation.concepts[other]
        numbered_apart = any(
            len(word) == 1 for word in set(rare.key[1].split()) ^ set(common.key[1].split())
        )
        if counts[index] * TIMES_RARER <= counts[other] and not numbered_apart:
            yield Finding(
                "warning",
                first_use[index] if first_use else place(first[index]),
                f"{rare.name!r} may be misspelt. Did you mean {common.name!r}? "
                f"They occur {counts[index]} and {counts[other]} times.",
                first[index],
            )


def _ratings_out_of_range(annotation: Annotation) -> Iterator[Finding]:
    for kind in ("concepts", "units", "events"):
        for index, rated in enumerate(getattr(annotation, kind)):
            if rated.rating is not None and not 0 <= rated.rating <= MAX_RATING:
                unit = index if kind == "units" else None
                yield Finding("error", f"{kind}[{index}]", rating_fault(rated.rating, "it"), unit)


def _unrated(annotation: Annotation, place: Place, first_use: Places | None) -> Iterator[Finding]:
    if annotation.is_rated and (unrated := set(annotation.unrated_concepts)):
        for index, unit in _first_units(annotation).items():
            if (concept := annotation.concepts[index]) in unrated:
                message = f"{concept.label!r} has no rating, but others do. Rate it from 0 to 10."
                yield Finding(
                    "error", first_use[index] if first_use else place(unit), message, unit
                )


def _events(annotation: Annotation, place: Place) -> Iterator[Finding]:
    for event in annotation.events:
        name = f"the event {event.name!r}" if fold(event.name) else "its event"
        if len(event.units) == 1:
            message = f"{name} has only one unit. Extend it, or remove it."
            yield Finding("warning", place(event.units[0]), message, event.units[0])
        for before, after in pairwise(event.units):
            if after != before + 1:
                message = (
                    f"{name} is broken: it stops here, and goes on {after - before} units later "
                    f"({place(after)}). Fill the gap, or make it two events."
                )
                yield Finding("warning", place(before), message, before)


def _gaps(annotation: Annotation, place: Place) -> Iterator[Finding]:
    starts, ends = annotation.timeline.starts, annotation.timeline.ends
    for unit in (np.flatnonzero(starts[1:] - ends[:-1] > 0.1) + 1).tolist():
        message = f"no unit covers {ends[unit - 1]:g} to {starts[unit]:g} s. Is one missing?"
        yield Finding("warning", place(unit), message, unit)


def _nothing_to_choose(annotation: Annotation) -> Iterator[Finding]:
    if not annotation.units:
        yield Finding("error", "", "there are no units. Annotate at least one.")
    elif annotation.is_rated and annotation.unrated_concepts:
        return
    elif not annotation.ratings.any():
        cause = "every unit is rated 0" if len(annotation.labels[0]) else "no unit has a concept"
        yield Finding("error", "", f"{cause}, so there is nothing to put in a summary.")

"""One line of comma-separated tags per unit, as in the UT Egocentric dense annotations."""

import csv
import io
from pathlib import Path

from submodsum.annotations.draft import MAX_UNITS, Draft
from submodsum.annotations.model import Unit
from submodsum.errors import AnnotationError
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import read_text


def read_tag_lines(path: Path, options: ReadOptions, draft: Draft) -> Draft:
    """An empty line is a unit without concepts, except at the end of the file.

    If the draft has a vocabulary already, every tag must be in it.
    """
    text = read_text(path).rstrip()
    if text.count("\n") >= MAX_UNITS:
        raise AnnotationError(f"{path}: more than {MAX_UNITS:,} lines, which is the limit.")
    draft.timed, draft.typed_freely = options.unit_seconds is not None, not draft.concepts
    seconds = options.unit_seconds or 1.0
    separator = max(",;\t|", key=text.count)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    known: dict[str, int] = {}
    try:
        for index, row in enumerate(rows):
            place = f"line {index + 1}"
            if rows.line_num != index + 1:
                raise AnnotationError(f"{path}: {place} opens a quote and does not close it.")
            tags = list(filter(str.strip, row))
            if draft.typed_freely:
                known.update((t, draft.declare(t, place=place)) for t in tags if t not in known)
                concepts = tuple(sorted({known[tag] for tag in tags}))
            else:
                concepts = draft.look_up(((None, tag) for tag in tags), place)
            draft.add_unit(index * seconds, (index + 1) * seconds, Unit(concepts), place=place)
    except csv.Error as error:
        raise AnnotationError(f"{path}: line {rows.line_num}: {error}.") from error
    return draft

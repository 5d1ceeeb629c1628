"""One line of comma-separated tags per unit, as in the UT Egocentric dense annotations."""

import csv
import io
from itertools import chain
from pathlib import Path

from submodsum.annotations.draft import MAX_UNITS, Draft
from submodsum.annotations.model import Unit
from submodsum.errors import AnnotationError
from submodsum.io.annotations.lists import marks_between_names, split_at
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import read_text

_HEADINGS = ("tags", "concepts", "keywords", "labels")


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
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        for row in reader:
            rows.append(row)
            if reader.line_num != len(rows):
                raise AnnotationError(
                    f"{path}: line {len(rows)} opens a quote and does not close it."
                )
    except csv.Error as error:
        raise AnnotationError(f"{path}: line {reader.line_num}: {error}.") from error
    cells = dict.fromkeys(chain.from_iterable(rows))
    others = ",;\t|".replace(separator, "") if separator in text else " "
    marks = marks_between_names(cells, others)
    tags_in = {
        cell: [cell.strip()] if draft.named(cell) else split_at(marks, cell) for cell in cells
    }
    above = int(len(rows) > 1 and "".join(rows[0]).strip().lower() in _HEADINGS)
    known: dict[str, int] = {}
    for index, row in enumerate(rows[above:]):
        place = f"line {above + index + 1}"
        tags = [tag for cell in row for tag in tags_in[cell]]
        if draft.typed_freely:
            known.update((t, draft.declare(t, place=place)) for t in tags if t not in known)
            concepts = tuple(sorted({known[tag] for tag in tags}))
        else:
            concepts = draft.look_up(((None, tag) for tag in tags), place)
        draft.add_unit(index * seconds, (index + 1) * seconds, Unit(concepts), place=place)
    return draft

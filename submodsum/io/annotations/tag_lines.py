"""One line of comma-separated tags per unit, as in the UT Egocentric dense annotations."""

import csv
import io
from pathlib import Path

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import Unit
from submodsum.errors import AnnotationError
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import read_text


def read_tag_lines(path: Path, options: ReadOptions) -> Draft:
    """An empty line is a unit without concepts, except at the end of the file."""
    text = read_text(path).rstrip()
    draft = Draft(str(path), path.stem, timed=options.unit_seconds is not None)
    seconds = options.unit_seconds or 1.0
    separator = max(",;\t", key=text.count)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for index, row in enumerate(rows):
            place = f"line {index + 1}"
            if rows.line_num != index + 1:
                raise AnnotationError(f"{path}: {place} opens a quote and does not close it.")
            concepts = {draft.declare(tag, place=place) for tag in row if tag.strip()}
            unit = Unit(tuple(sorted(concepts)))
            draft.add_unit(index * seconds, (index + 1) * seconds, unit, place=place)
    except csv.Error as error:
        raise AnnotationError(f"{path}: line {rows.line_num}: {error}.") from error
    return draft

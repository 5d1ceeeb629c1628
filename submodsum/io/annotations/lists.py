"""Several names in one cell."""

import re
from collections.abc import Collection

# As Python prints a list, a tuple, a set or an array, which is how a data frame saves them.
_PRINTED = re.compile(r"""\[\]|\(\)|set\(\)|[\[({]['"].*['"],?[\])}]""", re.DOTALL)
_QUOTED = re.compile(r"""(['"])(.*?)\1""")


def split_list(cell: str) -> list[str]:
    """The names in `a, b`, `a; b`, `a|b`, `[a, b]` or `['a', 'b']`."""
    if cell.startswith("[") and cell.endswith("]") and not _PRINTED.fullmatch(cell):
        cell = cell[1:-1]
    return split_at(",;|", cell)


def split_at(marks: str, cell: str) -> list[str]:
    """The names between these marks. A printed list is always taken apart.

    >>> split_at("", "cut, slow"), split_at("", "['cut, slow' 'mix']")
    (['cut, slow'], ['cut, slow', 'mix'])
    """
    if _PRINTED.fullmatch(cell):
        names = [name for _, name in _QUOTED.findall(cell)]
    else:
        names = re.split(f"[{marks}]", cell) if marks else [cell]
    return list(filter(None, map(str.strip, names)))


def marks_between_names(cells: Collection[str], marks: str = ",;|") -> str:
    """Those of the marks that part names: somewhere they join names that also stand alone.

    >>> marks_between_names(["goal", "crowd", "goal; crowd", "cut, slow"])
    ';'
    """
    alone = {cell.strip().casefold() for cell in cells}

    def joins_names(mark: str) -> bool:
        lists = (set(split_at(mark, cell)) for cell in alone if mark in cell)
        return any(len(names) > 1 and names <= alone for names in lists)

    return "".join(filter(joins_names, marks))

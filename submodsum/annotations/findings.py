"""What is wrong, or looks wrong, in an annotation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from submodsum.errors import AnnotationError

ERRORS_SHOWN = 5


class Finding(NamedTuple):
    """`place` is in the file's own terms, such as a line; `unit` is the index it concerns."""

    severity: Literal["error", "warning"]
    place: str
    message: str
    unit: int | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True, eq=False)
class Places:
    """The places of many rows, which are spelt out only when one is needed.

    >>> Places("line {}", np.array([2, 3, 7])).select([2, 0])[0]
    'line 7'
    """

    pattern: str
    keys: np.ndarray

    def __getitem__(self, row: int) -> str:
        return self.pattern.format(self.keys[row])

    def select(self, rows: np.ndarray | list[int]) -> Places:
        return Places(self.pattern, self.keys[rows])


def raise_errors(source: str, findings: Iterable[Finding]) -> None:
    """Stop at findings that make the annotation unusable, and show the first few."""
    errors = [finding for finding in findings if finding.severity == "error"]
    lines = [f"{source}: {error}" for error in errors[:ERRORS_SHOWN]]
    if len(errors) > ERRORS_SHOWN:
        lines.append(f"And {len(errors) - ERRORS_SHOWN} more; `submodsum validate` lists them all.")
    if lines:
        raise AnnotationError("\n".join(lines))

"""What a user can tell a reader that the file itself does not say."""

from collections.abc import Mapping
from dataclasses import dataclass

from submodsum.annotations.draft import MAX_SECONDS
from submodsum.errors import SubmodsumError
from submodsum.io.files import PathLike


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The keywords of `read_annotation`, and the options of every command that reads one.

    `keywords` is a VISIOCITY keyword file. `ratings` is a file, or a mapping from concept to
    rating; it overrides the annotation's own. `unit_seconds` times units that have no durations.
    """

    format: str | None = None
    keywords: PathLike | None = None
    ratings: PathLike | Mapping[str, float] | None = None
    unit_seconds: float | None = None

    def __post_init__(self) -> None:
        if self.unit_seconds is not None and not 0 < self.unit_seconds < MAX_SECONDS:
            raise SubmodsumError(f"--unit-seconds is {self.unit_seconds}. Give a length above 0.")

"""What an earlier run made, and from what, so that the next redoes only what has changed."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import joblib

from submodsum import __version__
from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError
from submodsum.io.files import check_format, conform, format_json, read_json, write_text

FORMAT = "submodsum.stamp"
VERSION = 1
FOLDER = ".submodsum"


@dataclass(frozen=True)
class Stamp:
    """A digest of all that went into some files, and each file's own digest."""

    made_from: str
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stamps:
    """A stamp is written after its files, so a run that is killed leaves no false one."""

    output: Path

    def is_current(self, key: str, made_from: str) -> bool:
        try:
            check_format(document := read_json(self._path(key)), FORMAT, VERSION, key)
            stamp = conform(document, Stamp, key)
            return stamp.made_from == made_from and all(
                file_digest(self.output / name) == digest for name, digest in stamp.files.items()
            )
        except (SubmodsumError, OSError):
            return False

    def record(self, key: str, made_from: str, files: Iterable[Path]) -> None:
        names = {Path(os.path.relpath(path, self.output)).as_posix(): path for path in files}
        stamp = Stamp(made_from, {name: file_digest(path) for name, path in names.items()})
        document = {"format": FORMAT, "version": VERSION, **asdict(stamp)}
        write_text(self._path(key), format_json(document))

    def _path(self, key: str) -> Path:
        name = hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:20]
        return self.output / FOLDER / f"{name}.json"


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(*parts: Any) -> str:
    """Files count by their content, and an annotation by all that an output can show of it."""

    def content(part: Any) -> Any:
        if isinstance(part, Annotation):
            captions = list(part.units.captions)
            facts = part.digest, part.video, part.domain, part.timeline.fps, part.concepts, captions
            return repr((facts, part.events))
        if isinstance(part, dict):
            return {key: content(value) for key, value in part.items()}
        return file_digest(part) if isinstance(part, Path) and part.is_file() else part

    return joblib.hash([__version__, *map(content, parts)], "sha1")

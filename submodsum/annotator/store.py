"""The work, held in step with its two files. What `apply` has returned from is on the disk."""

import hashlib
import secrets
import threading
from pathlib import Path
from typing import NamedTuple

from submodsum.annotations.model import Annotation
from submodsum.annotator.cells import Edit, Work
from submodsum.annotator.summary import with_summary, write_summary
from submodsum.errors import SubmodsumError
from submodsum.io.annotations.native import annotation_document
from submodsum.io.annotations.read import read_annotation
from submodsum.io.files import format_json, read_json, write_text


class Outcome(NamedTuple):
    """`as_expected` says whether a page that has made the edits itself now holds the same."""

    work: Work
    revision: str
    as_expected: bool
    conflicts: list[str]


class Store:
    """The files may also be changed by another program. They are then read again, not replaced."""

    def __init__(self, annotation: Annotation, path: Path, summary_path: Path) -> None:
        self.path, self.summary_path = path, summary_path
        times = annotation.timeline.starts.tobytes() + annotation.timeline.ends.tobytes()
        self.identity = hashlib.sha256(bytes(path.resolve()) + times).hexdigest()[:24]
        self._lock = threading.Lock()
        self._seen = {file: _stamp(file) for file in (path, summary_path)}
        self._adopt(annotation)
        if not _holds(path, annotation):
            self._write_annotation(self.work)

    def apply(self, edits: list[Edit], revision: str) -> Outcome:
        """Save all of the edits or, if any conflicts, none. `revision` is the page's last one."""
        with self._lock:
            self._follow_files()
            was_current, edits = revision == self.revision, self.work.parse(edits)
            if conflicts := self.work.conflicts(edits):
                return Outcome(self.work, self.revision, False, conflicts)
            if edits:
                self._save(self.work.edited(edits))
            as_expected = was_current and all(self.work[e.key] == e.now for e in edits)
            return Outcome(self.work, self.revision, as_expected, [])

    def _adopt(self, annotation: Annotation) -> None:
        work = with_summary(annotation, self.summary_path).tidied()
        schema = read_json(self.path).get("$schema") if self.path.exists() else None
        self._header = {} if schema is None else {"$schema": schema}
        self.work, self.revision = work, secrets.token_hex(8)

    def _follow_files(self) -> None:
        found = {file: _stamp(file) for file in self._seen}
        for file, write in (
            (self.path, self._write_annotation),
            (self.summary_path, self._write_summary),
        ):
            if found[file] is None and self._seen[file] is not None:  # it was moved or deleted
                write(self.work)
                found[file] = self._seen[file]
        if found != self._seen:
            annotation = read_annotation(self.path, format="submodsum")
            if annotation.timeline != self.work.annotation.timeline:
                raise SubmodsumError(
                    f"{self.path}: another program has changed its units' times. "
                    "Undo that, or start the server again."
                )
            self._adopt(annotation)
            self._seen = found

    def _save(self, work: Work) -> None:
        before = self.work
        self.revision = secrets.token_hex(8)
        if work.annotation is not before.annotation:
            self._write_annotation(work)
            self.work = Work(work.annotation, before.picks, before.budget)  # should the next fail
        if (work.picks, work.budget) != (before.picks, before.budget):
            self._write_summary(work)
        self.work = work

    def _write_annotation(self, work: Work) -> None:
        write_text(self.path, format_json(self._header | annotation_document(work.annotation)))
        self._seen[self.path] = _stamp(self.path)

    def _write_summary(self, work: Work) -> None:
        write_summary(work, self.summary_path)
        self._seen[self.summary_path] = _stamp(self.summary_path)


def _holds(path: Path, annotation: Annotation) -> bool:
    try:
        return read_annotation(path, format="submodsum") == annotation
    except SubmodsumError:  # it is new, or could be read only with the help of a keyword file
        return False


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns

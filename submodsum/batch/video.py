"""What a worker does for one file or one video of a dataset."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import Annotation
from submodsum.batch.stamps import Stamps, digest_of
from submodsum.errors import SubmodsumError
from submodsum.io.annotations.folders import AnnotationFile
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.exports.write import SUFFIXES, Export
from submodsum.io.references import read_references, write_references

Video = tuple[str, Draft | Annotation]
"""With its name in the dataset."""


@dataclass(frozen=True)
class Outcome:
    """What became of one video, or of a file that gave none.

    `unchanged` was done by an earlier run. `skipped` is a file that only lies beside annotations.
    """

    name: str
    status: Literal["written", "unchanged", "skipped", "failed"]
    video: str | None = None
    n_references: int | None = None
    output: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Job:
    """All that is the same for every video."""

    output: Path
    reading: ReadOptions
    generating: dict[str, Any]
    export: Export

    def path(self, name: str, to: str = "json") -> Path:
        return self.output / f"{name}.references{SUFFIXES[to][0]}"

    def do_file(self, file: AnnotationFile) -> Outcome | list[Video]:
        """A file of several videos hands them back, to be shared out among the workers."""
        try:
            videos: list[Video] = list(file.read(self.reading).items())
        except Exception as error:
            return _failure(file.name, str(file.path), error)
        if not videos:
            return Outcome(file.name, "skipped")
        return self.do_video(videos[0]) if len(videos) == 1 else videos

    def do_video(self, video: Video) -> Outcome:
        name, read = video
        try:
            return self._make(name, read.build() if isinstance(read, Draft) else read)
        except Exception as error:
            return _failure(name, getattr(read, "source", name), error)

    def _make(self, name: str, annotation: Annotation) -> Outcome:
        stamps, path = Stamps(self.output), self.path(name)
        export = self.export.for_video(name, annotation.video)
        frames = export.frames(annotation)
        status: Literal["written", "unchanged"] = "unchanged"
        made_from = digest_of(annotation, self.generating)
        if stamps.is_current(name, made_from):
            references = read_references(path)
        else:
            from submodsum.references.generate import generate_references

            references, status = generate_references(annotation, **self.generating), "written"
            path.parent.mkdir(parents=True, exist_ok=True)
            write_references(references, path)
            stamps.record(name, made_from, [path])
        if export.to != "json":
            key, path = f"{name}\0{export.to}", self.path(name, export.to)
            if not stamps.is_current(key, made_from := digest_of(made_from, frames)):
                stamps.record(key, made_from, export.write(references, annotation, frames, path))
                status = "written"
        return Outcome(name, status, annotation.video, len(references), str(path))


def _failure(name: str, source: str, error: Exception) -> Outcome:
    """Whatever goes wrong with one video must not stop the others."""
    message = str(error)
    if not isinstance(error, SubmodsumError | OSError):
        message = f"{type(error).__name__}: {message}"
    return Outcome(name, "failed", error=message if source in message else f"{source}: {message}")

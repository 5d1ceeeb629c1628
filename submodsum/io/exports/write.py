"""Choose the writer for a file, and run it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError, require, unknown_choice
from submodsum.io.features import write_array
from submodsum.io.files import PathLike, check_output
from submodsum.io.h5 import write_h5
from submodsum.io.handwork import spare_handwork
from submodsum.io.references import write_references
from submodsum.io.tables import write_table
from submodsum.references.model import References

if TYPE_CHECKING:
    from submodsum.io.exports.frames import Frames

SUFFIXES = {
    "json": (".json",),
    "csv": (".csv", ".tsv", ".xlsx"),
    "npy": (".npy",),
    "h5": (".h5", ".hdf5"),
    "visiocity": ("",),
}
TABLE_HEADER = ("video", "reference", "unit", "start", "end", "concepts")


def format_of(path: PathLike) -> str | None:
    """The format that a file's suffix stands for."""
    suffix = Path(path).suffix.lower()
    return next((name for name, known in SUFFIXES.items() if suffix and suffix in known), None)


@dataclass(frozen=True)
class Export:
    """How to write references. `features` and `stride` are for the h5 layout."""

    to: str = "json"
    features: PathLike | None = None
    stride: int | None = None

    def __post_init__(self) -> None:
        if self.to not in SUFFIXES:
            raise unknown_choice("output format", self.to, SUFFIXES)
        if self.to == "h5":
            require("h5py", "h5py")
        elif self.features is not None or self.stride is not None:
            raise SubmodsumError("--features and --stride are for h5. Name an .h5 file with -o.")
        if self.stride is not None and self.stride < 1:
            raise SubmodsumError(f"--stride is {self.stride}. Give 1 or more.")

    @classmethod
    def for_path(cls, path: PathLike | None, to: str | None = None, **options: Any) -> Export:
        by_suffix = None if path is None else format_of(path)
        if to and by_suffix and to != by_suffix:
            raise SubmodsumError(f"{path} does not go with --to {to}. Change one of them.")
        return cls(to or by_suffix or "json", **options)

    def for_video(self, *names: str) -> Export:
        """With the video's own file of features, if `features` is a folder."""
        if self.features is None or not (folder := Path(self.features)).is_dir():
            return self
        stems = dict.fromkeys((*names, *(Path(name).name for name in names)))
        endings = (".npz", ".features.npz", ".npy", ".h5")
        for path in (folder / f"{stem}{ending}" for stem in stems for ending in endings):
            if path.is_file():
                return replace(self, features=path)
        raise SubmodsumError(f"{folder} has no features for {names[0]}, such as {names[0]}.npz.")

    def check(self, path: Path, inputs: Iterable[Any]) -> None:
        """Refuse an output that cannot be made, or that is a file among the inputs."""
        if self.to != "visiocity":
            check_output(path, (given for given in inputs if isinstance(given, Path)))
            spare_handwork(path)
        elif not (path.is_dir() or (path.parent.is_dir() and not path.exists())):
            raise SubmodsumError(f"Cannot make the folder {path} for VISIOCITY's summary files.")

    def frames(self, annotation: Annotation) -> Frames | None:
        """What a format by frame needs. Ask before generating, to learn early what is missing."""
        if self.to in ("json", "csv"):
            return None
        from submodsum.io.exports.frames import lay_on_frames

        return lay_on_frames(annotation, self.features, self.stride)

    def write(
        self, references: References, annotation: Annotation, frames: Frames | None, path: Path
    ) -> list[Path]:
        """Return the files that were written."""
        if self.to == "json":
            write_references(references, path)
        elif frames is None:
            write_table(path, TABLE_HEADER, _rows(references, annotation))
        elif self.to == "h5":
            write_h5([frames.record(references)], path)
        elif self.to == "npy":
            write_array(frames.masks(references), path)
        else:
            from submodsum.io.exports.visiocity import write_summary_files

            return write_summary_files(references, annotation, frames, path)
        return [path]


def export_references(
    references: References,
    annotation: Annotation,
    path: PathLike,
    to: str | None = None,
    *,
    features: PathLike | None = None,
    stride: int | None = None,
) -> None:
    """Write references as `json`, `csv`, `npy`, `h5` or `visiocity`; by default as the suffix says.

    The formats by frame need the annotation to have a frame rate: read it with `fps=`.
    """
    if references.n_units != len(annotation):
        raise SubmodsumError(
            f"The references are of {references.n_units} units, but {annotation.video} has "
            f"{len(annotation)}. Give the annotation that they were made from."
        )
    export = Export.for_path(path, to, features=features, stride=stride)
    export.write(references, annotation, export.frames(annotation), Path(path))


def _rows(references: References, annotation: Annotation) -> Iterator[tuple[Any, ...]]:
    starts, ends = annotation.timeline.starts.tolist(), annotation.timeline.ends.tolist()
    for number, reference in enumerate(references):
        for unit in reference.units:
            names = "; ".join(annotation.concepts[c].name for c in annotation.concept_sets[unit])
            yield references.video, number, unit, starts[unit], ends[unit], names

"""Many annotations: the files of a folder, and a name for each video that is safe in a path."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import Annotation
from submodsum.errors import AnnotationError, warn
from submodsum.io.annotations.detect import SUFFIXES, NotAnAnnotationError
from submodsum.io.annotations.epic import companion
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.read import Source, read_drafts
from submodsum.io.files import PathLike
from submodsum.io.folders import names_within, visible_files

_PASSED_OVER = re.compile(r"~|(readme|licen[cs]e)\b|.*\.references(\.|$)", re.IGNORECASE)
_UNSAFE = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]|^[.~ -]|[. ]$')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class AnnotationFile(NamedTuple):
    """`name` is its path within the dataset, less the suffix if that is not needed to tell it
    from another. A lone file has none.
    """

    path: Source
    name: str = ""

    def read(self, options: ReadOptions) -> dict[str, Draft]:
        """Its videos by their names in the dataset; none if it only lies beside annotations."""
        try:
            drafts = read_drafts(self.path, options)
        except NotAnAnnotationError:
            if self.name:
                return {}
            is_info = "video_info" in getattr(self.path, "name", "")
            if not is_info or not (actions := companion(self.path)):
                raise
            warn(f"{self.path} only lists videos, so their actions come from {actions.name}.")
            drafts = read_drafts(actions, options)
        if self.name and len(drafts) == 1:
            return {self.name: drafts[0]}
        return {f"{self.name}/{file_name(draft.video)}".lstrip("/"): draft for draft in drafts}


def file_name(video: str) -> str:
    """The name itself if any system allows it; else a likeness of it that no other name has."""
    if 0 < len(video.encode(errors="replace")) <= 150 and not (
        _UNSAFE.search(video) or _RESERVED.match(video)
    ):
        return video
    digest = hashlib.sha256(video.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"{_UNSAFE.sub('_', video)[:35].replace('.', '_')}-{digest}"


def find_annotations(source: Source, options: ReadOptions) -> list[AnnotationFile]:
    """A file itself, or what may be annotations in a folder and below it, in natural order."""
    if not isinstance(source, str | os.PathLike):
        return [AnnotationFile(source)]
    if not (folder := Path(source)).is_dir():
        return [AnnotationFile(folder)]
    if options.video is not None:
        raise AnnotationError(f"--video chooses within one file, but {source} is a folder.")
    others = {path.resolve() for path in options.files}
    paths = [
        path
        for path in visible_files(folder, SUFFIXES, below=True)
        if not any(map(_PASSED_OVER.match, path.relative_to(folder).parts))
        and path.resolve() not in others
    ]
    if not paths:
        raise no_annotations(source)
    named = names_within(folder, paths, ".annotation")
    return [AnnotationFile(path, name) for name, path in named.items()]


def no_annotations(folder: PathLike) -> AnnotationError:
    return AnnotationError(f"{folder}: no annotations in it. They end in {', '.join(SUFFIXES)}.")


def read_annotations(source: Source, **options: Any) -> dict[str, Annotation]:
    """Every video of a folder or a file, by the name under which `gen-gt` stores its references."""
    reading = ReadOptions(**options)
    files = find_annotations(source, reading)
    dataset = {name: draft.build() for f in files for name, draft in f.read(reading).items()}
    if not dataset:
        raise no_annotations(source)
    return dataset

"""The videos or images in a folder. Finding them needs no decoder."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from submodsum.io.files import PathLike, natural_key

SUFFIXES = (  # what counts as a video in a folder
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m", ".h264"),
)


def visible_files(folder: PathLike, suffixes: Collection[str]) -> list[Path]:
    """The files of these kinds in a folder, with clip2 before clip10."""
    paths = (path for path in Path(folder).iterdir() if not path.name.startswith("."))
    chosen = [path for path in paths if path.suffix.lower() in suffixes and not path.is_dir()]
    return sorted(chosen, key=lambda path: natural_key(path.name))


def named_videos(source: Path) -> dict[str, Path]:
    """A video, or those of a folder, by their stems where these tell them apart."""
    paths = visible_files(source, SUFFIXES) if source.is_dir() else [source]
    stems = Counter(path.stem.casefold() for path in paths)
    return {path.stem if stems[path.stem.casefold()] == 1 else path.name: path for path in paths}

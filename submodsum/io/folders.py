"""The files of some kinds in a folder, and the videos among them by name."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from submodsum.io.files import PathLike, natural_key

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m", ".h264"),
)


def visible_files(folder: PathLike, suffixes: Collection[str], below: bool = False) -> list[Path]:
    """With clip2 before clip10, and without hidden files or an office program's lock files."""
    root = Path(folder)
    chosen = [
        path
        for path in (root.rglob("*") if below else root.iterdir())
        if path.suffix.lower() in suffixes
        and not any(part.startswith((".", "~$")) for part in path.relative_to(root).parts)
        and not path.is_dir()
    ]
    return sorted(chosen, key=lambda path: natural_key(str(path)))


def named_videos(source: Path) -> dict[str, Path]:
    """A video, or those in a folder, or else those below it.

    Each is named by its path within the folder, less the suffix if that tells no two apart.
    """
    if not source.is_dir():
        return {source.stem: source}
    paths = visible_files(source, VIDEO_SUFFIXES) or visible_files(source, VIDEO_SUFFIXES, True)
    inner = [path.relative_to(source) for path in paths]
    stems = [path.with_suffix("").as_posix() for path in inner]
    taken = Counter(stem.casefold() for stem in stems)
    return {
        stem if taken[stem.casefold()] == 1 else whole.as_posix(): source / whole
        for whole, stem in zip(inner, stems, strict=True)
    }

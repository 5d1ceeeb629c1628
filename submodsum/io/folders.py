"""The files of some kinds in a folder, and the videos among them by name."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from submodsum.annotations.model import fold
from submodsum.io.files import PathLike, natural_key

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m", ".h264"),
)


def visible_files(folder: PathLike, suffixes: Collection[str], below: bool = False) -> list[Path]:
    """With clip2 before clip10, and without what systems and office programs leave in folders."""

    def walk(inner: Path) -> Iterator[Path]:
        seen.add(inner.resolve())
        for path in sorted(inner.iterdir()):
            if path.name.startswith((".", "~$", "__MACOSX")):
                continue
            if not path.is_dir():
                if path.suffix.lower() in suffixes and (path.is_file() or path.is_symlink()):
                    yield path
            elif below and path.resolve() not in seen:  # links may lead in a circle
                yield from walk(path)

    seen: set[Path] = set()
    return sorted(walk(Path(folder)), key=lambda path: natural_key(str(path)))


def names_within(folder: Path, paths: Sequence[Path], ending: str = "") -> dict[str, Path]:
    """Each file by its path within the folder, less its suffix and this ending of its stem.

    It keeps them if another file, or a folder, would have the same name.
    """
    inner = [path.relative_to(folder) for path in paths]
    stems = [path.with_suffix("").as_posix().removesuffix(ending) for path in inner]
    taken = Counter(map(fold, stems))
    taken.update({fold(above.as_posix()) for path in inner for above in path.parents})
    return {
        stem if taken[fold(stem)] == 1 else whole.as_posix(): folder / whole
        for whole, stem in zip(inner, stems, strict=True)
    }


def named_videos(source: Path) -> dict[str, Path]:
    """A video, or those in a folder, or else those below it."""
    if not source.is_dir():
        return {source.stem: source}
    paths = visible_files(source, VIDEO_SUFFIXES) or visible_files(source, VIDEO_SUFFIXES, True)
    return names_within(source, paths)

"""Find a data set's files from its own folder, or from a folder or two above it."""

from pathlib import Path

from submodsum.errors import SubmodsumError
from submodsum.io.files import PathLike, natural_key


def find(folder: PathLike, pattern: str, depth: int = 2) -> list[Path]:
    """What fits the pattern at the least depth at which anything does, in natural order."""
    root = Path(folder)
    if not root.exists():
        raise SubmodsumError(f"{folder}: there is no such file or folder.")
    if root.resolve().match(pattern):
        return [root]
    for level in range(depth + 1):
        if found := [p for p in root.glob("*/" * level + pattern) if not p.name.startswith(".")]:
            return sorted(found, key=lambda path: natural_key(str(path)))
    return []


def need(folder: PathLike, pattern: str, dataset: str, depth: int = 2) -> list[Path]:
    if not (found := find(folder, pattern, depth)):
        raise SubmodsumError(f"{folder}: found no {pattern}. Name the folder that holds {dataset}.")
    return found

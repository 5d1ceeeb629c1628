"""Choose the reader for a file, and run it."""

from pathlib import Path
from typing import Any

from submodsum.annotations.draft import Draft
from submodsum.annotations.model import Annotation
from submodsum.errors import AnnotationError, unknown_choice
from submodsum.io.annotations.native import FORMAT, read_native
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.ratings import apply_ratings
from submodsum.io.annotations.tag_lines import read_tag_lines
from submodsum.io.annotations.visiocity import read_visiocity
from submodsum.io.files import PathLike, read_json

JSON_READERS = {"submodsum": read_native, "visiocity": read_visiocity}
TEXT_READERS = {"tags": read_tag_lines}


def read_annotation(path: PathLike, **options: Any) -> Annotation:
    """Read an annotation in any format that we know. `options` are those of `ReadOptions`."""
    return read_draft(Path(path), ReadOptions(**options)).build()


def read_draft(path: Path, options: ReadOptions) -> Draft:
    """Read as much as can be read, with a finding for each fault."""
    name = options.format
    if name is not None and name not in JSON_READERS | TEXT_READERS:
        raise unknown_choice("format", name, JSON_READERS | TEXT_READERS)
    if name in JSON_READERS or (name is None and path.suffix.lower() == ".json"):
        document = read_json(path)
        draft = JSON_READERS[name or _json_format(document, path)](document, path, options)
    else:
        draft = TEXT_READERS[name or "tags"](path, options)
    if options.ratings is not None:
        apply_ratings(options.ratings, draft)
    return draft


def _json_format(document: Any, path: Path) -> str:
    keys = document if isinstance(document, dict) else {}
    if "format" in keys or "units" in keys:
        return "submodsum"
    if "num_snippets" in keys:
        return "visiocity"
    if "categories" in keys:
        raise AnnotationError(f"{path} is a keyword file. Name a video's annotation instead.")
    raise AnnotationError(
        f'{path}: not an annotation. Ours has "format": "{FORMAT}"; VISIOCITY\'s has num_snippets.'
    )

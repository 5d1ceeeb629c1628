"""Which format a file has. Tag lines fit almost any text, so they must show that they are tags."""

import mimetypes
import re
from pathlib import Path
from typing import Any

from submodsum.errors import AnnotationError
from submodsum.io.annotations.native import FORMAT
from submodsum.io.files import read_text
from submodsum.io.tables import TABLE_SUFFIXES

SUFFIXES = (".json", ".eaf", ".vtt", ".srt", ".txt", *TABLE_SUFFIXES)
LINES_SAMPLED = 200
WORDS_PER_TAG = 6

_CELL_BREAK = re.compile(r"\s*[,;\t|]\s*")
_NUMBER = re.compile(r"[-+(\[\"']*\d[\d:.]*(?:\s?m?s)?[)\]\"']*")
_TIME_IN_TEXT = re.compile(r"\d:\d\d|^\d[\d.]*\s+(?:-\s+)?\d|\d\.\d+\s+\d+\.\d|^\d+\.\d+\s")
_HEADER = re.compile(r"(?i)^\W*(start|begin|onset)\w*\W+(.*\W)?(end|stop|offset|duration)")
_SYNTAX = re.compile(r"[{}<>=\x00-\x08]|^\s*(?:#|- |\[.*\]\s*$)|:\s*$|^\w+: [\d.]+$")


class NotAnAnnotationError(AnnotationError):
    """The file is of a kind that lies beside annotations. A run over a folder passes it by."""


def container(path: Path) -> str:
    """`json`, `elan`, `captions`, `table` or `tags`."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise AnnotationError(f"{path}: {suffix} is not read. Save it as .xlsx or as CSV.")
    if suffix in TABLE_SUFFIXES:
        return "table"
    if kind := {".json": "json", ".eaf": "elan", ".vtt": "captions", ".srt": "captions"}.get(
        suffix
    ):
        return kind
    if (mimetypes.guess_type(path)[0] or "").startswith(("video/", "audio/", "image/")):
        raise AnnotationError(
            f"{path} is no annotation. To make one for a video, run: submodsum annotate"
        )
    text = read_text(path).strip()
    head = text[:100_000]
    if re.match(r"\{\s*[\"}]|\[\s*[\[{\"\d]", head):
        return "json"
    if re.match(r"<\?xml|<ANNOTATION_DOCUMENT", head):
        return "elan"
    if head.startswith("WEBVTT") or ("-->" in head and re.search(r"(?m)^[\d:.,]+ *--> *\d", head)):
        return "captions"
    lines = [line[:2000] for line in text[-100_000:].splitlines() if line.strip()][-LINES_SAMPLED:]
    return _table_or_tags(lines, path)


def _table_or_tags(lines: list[str], path: Path) -> str:
    def many(found: int, share: float) -> bool:
        return found > share * len(lines)

    def refuse(what: str, error: type[AnnotationError] = NotAnAnnotationError) -> AnnotationError:
        return error(
            f"{path}: this looks like {what}, not an annotation. "
            "If each line does hold the tags of one unit, give --format tags."
        )

    rows = [_CELL_BREAK.split(line.strip()) for line in lines]
    numbered = [row for row in rows if any(map(_NUMBER.fullmatch, row))]
    if many(sum(len(row) == 1 for row in numbered), 0.5):
        raise refuse("a list of numbers")
    if many(len(numbered), 0.3) or any(map(_HEADER.match, lines[:1])):
        return "table"
    if many(sum(bool(_TIME_IN_TEXT.search(line)) for line in lines), 0.3):
        raise refuse("times without commas or tabs between the columns", AnnotationError)
    if many(sum(bool(_SYNTAX.search(line)) for line in lines), 0.2):
        raise refuse("markup or settings")
    wordy = (max(len(cell.split()) for cell in row) > WORDS_PER_TAG for row in rows)
    if many(
        sum(long or line.rstrip()[-1] in ".!?" for long, line in zip(wordy, lines, strict=True)),
        0.3,
    ):
        raise refuse("prose")
    tags = [cell for row in rows for cell in row if cell]
    if len(set(tags)) == len(tags) and (len(tags) > 20 or len(lines) == 1):
        raise refuse("a list of names, none of which comes twice")
    return "tags"


def json_format(document: Any, path: Path) -> str:
    """`submodsum`, `visiocity` or `soccernet`."""
    keys = document if isinstance(document, dict) else {}
    stated = str(keys.get("format"))
    if stated.startswith("submodsum.") and stated != FORMAT and "units" not in keys:
        raise NotAnAnnotationError(f"{path} is a {stated} file. Name an annotation instead.")
    if "summary" in keys and "summary_num_frames" in keys:
        raise NotAnAnnotationError(f"{path} is a summary. Name the video's annotation instead.")
    if stated == FORMAT or "units" in keys:
        return "submodsum"
    if "num_snippets" in keys or ("video_category" in keys and "1" in keys):
        return "visiocity"
    if "categories" in keys and "annotations" not in keys:
        raise NotAnAnnotationError(f"{path} is a keyword file. Name a video's annotation instead.")

    from submodsum.io.annotations.soccernet import is_soccernet

    if is_soccernet(keys):
        return "soccernet"
    raise AnnotationError(
        f'{path}: not an annotation. Ours has "format": "{FORMAT}"; VISIOCITY\'s has num_snippets; '
        "SoccerNet's has events. Save a list of intervals as CSV, with start,end,concept."
    )

"""Reading within limits, and writing so that nothing is ever lost or left half done."""

import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from submodsum.errors import SubmodsumError

PathLike = str | os.PathLike[str]
Schema = TypeVar("Schema")

MAX_TEXT_BYTES = 256 * 2**20


def natural_key(name: str) -> tuple[list[Any], str]:
    """Sorts `video_2` before `video_11`."""
    parts = re.split(r"([0-9]{1,30})", name)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], name


def read_bytes(path: PathLike) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise SubmodsumError(f"{path}: cannot read it: {error.strerror}.") from error
    if len(content) > MAX_TEXT_BYTES:
        raise SubmodsumError(f"{path}: larger than {MAX_TEXT_BYTES >> 20} MiB, which is the limit.")
    if not content or content.isspace():
        raise SubmodsumError(f"{path}: the file is empty.")
    return content


def read_text(path: PathLike) -> str:
    """Python's csv module doubles the carriage returns on Windows. They make no empty lines."""
    try:
        text = read_bytes(path).decode("utf-8-sig")
        return text.replace("\r\r\n", "\r\n") if "\r" in text else text
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SubmodsumError(f"{path}: line {line} is not UTF-8 text. Save it as UTF-8.") from error


def read_json(path: PathLike) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(result := dict(pairs)) < len(pairs):
            repeated = next(key for key, _ in pairs if result.pop(key, result) is result)
            raise SubmodsumError(f"{path}: the key {repeated!r} stands twice in one object.")
        return result

    text = read_text(path)
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise SubmodsumError(
            f"{path}: line {error.lineno}, column {error.colno}: broken JSON: {error.msg}. "
            "Look for a missing or extra comma, quote or bracket."
        ) from error
    except RecursionError as error:
        raise SubmodsumError(f"{path}: the JSON is nested too deeply.") from error
    except SubmodsumError:
        raise
    except ValueError as error:
        raise SubmodsumError(f"{path}: it holds a number with too many digits.") from error


def conform(document: Any, schema: type[Schema], place: PathLike) -> Schema:
    """Check parsed JSON against a schema. Numbers in quotes pass as numbers."""
    try:
        return msgspec.convert(document, schema, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise SubmodsumError(f"{place}: {error}.") from error


def check_format(document: Any, name: str, version: int, path: PathLike) -> None:
    """Require a document of ours, of this kind, that is not from a later release."""
    found = document.get("format") if isinstance(document, dict) else None
    if found != name:
        way_out = f' If it is one, start it with that and "version": {version}.' * (found is None)
        raise SubmodsumError(
            f'{path}: expected "format": "{name}", but found {found!r:.80}.{way_out}'
        )
    if (stated := document.get("version")) not in range(1, version + 1):
        raise SubmodsumError(
            f'{path}: "version" is {stated!r:.80}, but this release reads up to '
            f"version {version}. Correct it to a bare number, or upgrade submodsum."
        )


def check_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse, before the work is done, an output that would replace an input or cannot be made."""
    path = Path(path)
    if str(path) == "-":
        raise SubmodsumError("Name a file to write. For standard output, give --json.")
    if path.exists() and not path.is_file():
        raise SubmodsumError(f"{path} is not a plain file. Name a file to write.")
    if not path.parent.is_dir():
        raise SubmodsumError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    if not os.access(path.resolve().parent, os.W_OK) or (path.exists() and _is_read_only(path)):
        raise SubmodsumError(f"{path}: it or its folder is read-only. Name another output.")
    for source in inputs:
        if source is not None and path.exists() and Path(source).exists() and path.samefile(source):
            raise SubmodsumError(f"{path} is an input, and stays as it is. Name another output.")


def _is_read_only(path: Path) -> bool:
    """Renaming would replace even a file that its owner has protected."""
    return not path.stat().st_mode & 0o222


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` only on success."""
    check_output(path)
    target = Path(path).resolve()
    scratch = target.with_name(f".{target.stem[:100]}.{secrets.token_hex(4)}.part{target.suffix}")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        raise SubmodsumError(f"{path}: cannot write it: {error.strerror or error}.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def remove_scratch(folder: Path, stem: str = "*") -> None:
    """Clear away the scratch files of a program that was killed. `stem` is a glob pattern."""
    for path in folder.glob(f".{stem}.{'[0-9a-f]' * 8}.part*"):
        path.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, "utf-8", errors="backslashreplace", newline="")


def format_json(document: dict[str, Any]) -> str:
    """JSON with a line for each key, and for each record below it: easy to read and to diff."""
    line = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

    def block(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {line(record)}" for record in value) + "\n  ]"
        if isinstance(value, dict) and value and all(isinstance(v, dict) for v in value.values()):
            return (
                "{\n" + ",\n".join(f"    {line(k)}: {line(v)}" for k, v in value.items()) + "\n  }"
            )
        return line(value)

    return "{\n" + ",\n".join(f"  {line(k)}: {block(v)}" for k, v in document.items()) + "\n}\n"

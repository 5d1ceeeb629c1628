"""A hidden folder beside the annotation, which lets one server at a time work on it."""

import glob
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from submodsum.errors import SubmodsumError, require
from submodsum.io.files import remove_scratch, replacing, write_text

_PORTS = range(20_000, 30_000)  # below those that systems hand out for outgoing connections


class Workspace(NamedTuple):
    """The `key` and the `usual_port` outlive a server, so that an open page finds the next one.

    Only this user can read the `folder`.
    """

    folder: Path
    key: str
    usual_port: int


@contextmanager
def claimed(annotation: Path) -> Iterator[Workspace]:
    """The system releases the claim when the process ends, however it ends."""
    filelock = require("filelock", "video")
    annotation = annotation.resolve()
    folder = annotation.with_name(f".{annotation.name}.annotator")
    folder.mkdir(exist_ok=True)
    lock = filelock.FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise SubmodsumError(
            f"{annotation} is open in another `submodsum annotate`. "
            "Use that one's page, or stop it first."
        ) from None
    try:
        (folder / ".gitignore").write_text("*\n")
        own = folder / f"user-{os.getuid() if hasattr(os, 'getuid') else 0}"
        own.mkdir(0o700, exist_ok=True)  # every user of a machine can reach loopback
        remove_scratch(annotation.parent, glob.escape(annotation.stem))
        remove_scratch(own)
        if annotation.exists():
            with replacing(own / "as-opened.json") as scratch:
                shutil.copyfile(annotation, scratch)
        if not (key := own / "key").exists():
            write_text(key, secrets.token_hex(16))
        number = int.from_bytes(hashlib.sha256(bytes(annotation)).digest())
        yield Workspace(own, key.read_text(), _PORTS[number % len(_PORTS)])
    finally:
        lock.release()

"""How large a container says that its file is. FFmpeg plays a shorter one without an error."""

from pathlib import Path
from typing import Any

_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"


def stated_size(file: Path, container: Any) -> int:
    """In bytes, or 0 if it does not say, as when it was written live."""
    kind = container.format.name.partition(",")[0]
    if kind == "mov":
        lasts = [s.index_entries[-1] for s in container.streams if len(s.index_entries)]
        return max((entry.pos + entry.size for entry in lasts), default=0)
    with file.open("rb") as source:
        head = source.read(1024)
    if kind == "avi" and head[4:8] != b"\xff" * 4:
        return 8 + int.from_bytes(head[4:8], "little")
    if kind == "matroska" and (field := head.partition(_MATROSKA_SEGMENT)[2]):
        # The first set bit gives the width of the size, and all ones mean that it is not known.
        width = 9 - field[0].bit_length()
        unknown = 2 ** (7 * width) - 1
        size = int.from_bytes(field[:width]) & unknown
        return 0 if size == unknown else len(head) - len(field) + width + size
    return 0

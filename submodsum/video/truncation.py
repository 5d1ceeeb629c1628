"""Whether a video file is cut short. FFmpeg plays such a file without an error, as a shorter one.

Some containers state their size. Of the others, the last packet tells whether it is whole.
"""

import re
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from submodsum.errors import SubmodsumError

_WINDOW = 2**17  # bytes at each end of the file: room for the largest packet
_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


def check_whole(path: Path, container: Any) -> None:
    kind, size = container.format.name.partition(",")[0], path.stat().st_size
    with path.open("rb") as file:
        head = file.read(_WINDOW)
        file.seek(max(size - _WINDOW, 0))
        tail = file.read()
    stated = _indexed_size(container) if kind == "mov" else _SIZES.get(kind, lambda _: 0)(head)
    if stated > size:
        raise SubmodsumError(
            f"{path}: the file is cut short, at {size:,} of {stated:,.0f} bytes. "
            "Copy or download it again."
        )
    if kind in _ENDINGS and not _ENDINGS[kind](tail):
        raise ends_early(path)


def ends_early(path: object) -> SubmodsumError:
    return SubmodsumError(
        f"{path}: the file is cut short, within a packet. Copy or download it again. "
        "If the recording really stopped there, convert it to MP4 or MKV first."
    )


def _indexed_size(container: Any) -> int:
    lasts = [s.index_entries[-1] for s in container.streams if len(s.index_entries)]
    return max((entry.pos + entry.size for entry in lasts), default=0)


def _number_after(head: bytes, mark: bytes, layout: str) -> float:
    field = head.partition(mark)[2]
    return struct.unpack_from(layout, field)[0] if len(field) >= struct.calcsize(layout) else 0


def _matroska_size(head: bytes) -> int:
    if not (field := head.partition(b"\x18\x53\x80\x67")[2]):
        return 0
    # The first set bit gives the width of the size, and all ones mean that it is not known.
    width = 9 - field[0].bit_length()
    unknown = 2 ** (7 * width) - 1
    size = int.from_bytes(field[:width]) & unknown
    return 0 if size == unknown else len(head) - len(field) + width + size


def _asf_size(head: bytes) -> float:
    is_live = _number_after(head, _ASF_PROPERTIES, "<72xI") % 2
    return 0 if is_live else _number_after(head, _ASF_PROPERTIES, "<24xQ")


def _mxf_size(head: bytes) -> int:
    """The first record, after its key and its length, says where the footer starts."""
    at = 17 + (head[16] - 128 if head[16] > 128 else 0) + 24
    return int.from_bytes(head[at : at + 8]) if head.startswith(b"\x06\x0e\x2b\x34") else 0


def _ends_transport_stream(tail: bytes) -> bool:
    """Packets have 188 bytes and start with G. Some have 4 more before them, or 16 after."""
    return any(
        set(tail[-last::-step][:4]) == set(b"G")
        for last, step in ((188, 188), (188, 192), (204, 204))
    )


def _ends_program_stream(tail: bytes) -> bool:
    """Only zeros and the end code may follow the last packet."""
    starts = re.finditer(rb"\0\0\x01[\xbb-\xff](..)", tail, re.DOTALL)
    ends = (start.end() + int.from_bytes(start[1]) for start in starts)
    return any(end <= len(tail) and tail[end:].strip(b"\0") in (b"", b"\x01\xb9") for end in ends)


def _ends_ogg(tail: bytes) -> bool:
    """A page's header ends with a count, and then the lengths of so many pieces."""
    page = tail[tail.rfind(b"OggS") :]
    return len(page) > 26 and len(page) >= 27 + page[26] + sum(page[27 : 27 + page[26]])


_SIZES: dict[str, Callable[[bytes], float]] = {  # 0 if not known, as in a file written live
    "matroska": _matroska_size,
    "avi": lambda head: 0 if head[4:8] == b"\xff" * 4 else 8 + _number_after(head, b"RIFF", "<I"),
    "flv": lambda head: _number_after(head, b"\x08filesize\0", ">d"),
    "mxf": _mxf_size,
    "asf": _asf_size,
}
_ENDINGS: dict[str, Callable[[bytes], bool]] = {
    "mpegts": _ends_transport_stream,
    "mpeg": _ends_program_stream,
    "ogg": _ends_ogg,
    "gif": lambda tail: tail.rstrip(b"\0\r\n").endswith(b"\0;"),
}

"""Frames as a player shows them: turned upright, mirrored if the file says so, in square pixels."""

from typing import Any

import numpy as np

from submodsum.video.decode import av


def _turns(frame: Any) -> list[tuple[str, str | None]]:
    """The filters that apply a frame's display matrix, to the nearest quarter turn."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return []
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    turns: list[tuple[str, str | None]] = []
    if abs(b) > abs(a):
        turns, a, d = [("transpose", "cclock_flip")], c, b
    return turns + [(flip, None) for flip, sign in (("hflip", a), ("vflip", d)) if sign < 0]


def _is_sideways(turns: list[tuple[str, str | None]]) -> bool:
    return any(name == "transpose" for name, _ in turns)


def shown_size(frame: Any, stream: Any) -> tuple[int, int]:
    size = max(round(frame.width * (stream.sample_aspect_ratio or 1)), 1), frame.height
    return size[::-1] if _is_sideways(_turns(frame)) else size


class Upright:
    """Converts the frames of one stream to a shown size and a pixel format."""

    def __init__(self, first: Any, width: int, height: int, format: str, **options: Any) -> None:
        turns = _turns(first)
        if _is_sideways(turns):
            width, height = height, width
        self._reformat = av.video.reformatter.VideoReformatter().reformat
        self._options = {
            "width": width,
            "height": height,
            "format": format,
            "threads": 1,
            **options,
        }
        self._graph = None
        if turns:
            self._graph = av.filter.Graph()
            source = self._graph.add_buffer(width=width, height=height, format=format, time_base=1)
            filters = [self._graph.add(*turn) for turn in [*turns, ("copy",), ("buffersink",)]]
            self._graph.link_nodes(source, *filters).configure()

    def __call__(self, frame: Any) -> Any:
        frame = self._reformat(frame, **self._options)
        if self._graph is None:
            return frame
        self._graph.push(frame)
        return self._graph.pull()

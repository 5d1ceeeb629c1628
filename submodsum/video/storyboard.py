"""A summary as one image: a grid of frames, each with its time."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from submodsum.errors import SubmodsumError, require, unknown_choice
from submodsum.io.files import PathLike, check_output, replacing
from submodsum.timeline import format_clock
from submodsum.video.frames import grab_frames
from submodsum.video.probe import Video

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
MAX_PICTURES = 2500
_TILE, _PAGE = 320, 6000  # the longest side of a picture, and of all in a row or column
_GAP, _CAPTION = 6, 18


def write_storyboard(video: Video, frames: Sequence[int], path: PathLike) -> None:
    """Lay out the frames, which must be in rising order, from left to right."""
    image, draw = (require(f"PIL.{name}", "video") for name in ("Image", "ImageDraw"))
    check_output(path, [video.path])
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise unknown_choice("kind of image file", suffix, SUFFIXES)
    if not 0 < len(frames) <= MAX_PICTURES:
        raise SubmodsumError(f"A storyboard holds 1 to {MAX_PICTURES} pictures, not {len(frames)}.")
    columns = math.ceil(math.sqrt(len(frames)))
    scale = min(_TILE, _PAGE // columns) / max(video.width, video.height)
    width = max(round(video.width * scale), 1)
    across, down = width + _GAP, round(video.height * width / video.width) + _CAPTION + _GAP
    size = columns * across + _GAP, math.ceil(len(frames) / columns) * down + _GAP
    page = image.new("RGB", size, "white")
    pen = draw.Draw(page)
    for i, picture in enumerate(grab_frames(video, frames, width)):
        left, top = _GAP + i % columns * across, _GAP + i // columns * down
        page.paste(image.fromarray(picture), (left, top))
        caption = format_clock(float(video.clock.seconds(frames[i])))
        pen.text((left, top + len(picture) + 2), caption, "black", font_size=12)
    content = io.BytesIO()  # given a file, Pillow overlooks that the disk took only part of a JPEG
    page.save(content, image.registered_extensions()[suffix], quality=90)
    with replacing(path) as scratch:
        scratch.write_bytes(content.getbuffer())

"""WebVTT and SRT captions. A cue's concepts are its speaker, its sounds and its telling words."""

import html
import re
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Places
from submodsum.annotations.intervals import Intervals, Tag, Video
from submodsum.errors import AnnotationError
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import read_text
from submodsum.io.numbers import parse_times

# In any language, a word that stands in this share of many cues says nothing about one of them.
COMMON_SHARE, MANY_CUES = 0.2, 50
_FUNCTION_WORDS = """
about after again all also and any are because been before being but can could did does doing for
from get going gonna got had has have her here hers him his how into its just let like more much
not now off okay one only our out over really she should some such than that the their them then
there these they this those too very was well were what when where which while who why will with
would yeah yes you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_TIMING = re.compile(r"\s*(\S+?)\s*[-\N{EN DASH}\N{EM DASH}]+ ?>\s*(\S*)")
_TWO_TIMES = re.compile(r"\s*\d+:\d[\d:]*[.,]\d+\W+\d+:\d")
_MARKUP = re.compile(r"<[^<>]*>|\{\\[^{}]*\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]+)>")
_SOUND = re.compile(r"\[([^\[\]]+)\]")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")  # Thai, Japanese, Chinese


def read_captions(path: Path, options: ReadOptions) -> Intervals:
    lines = re.split(r"\r\n?|\n", read_text(path))
    cues = [at for at, line in enumerate(lines) if _is_timing(line, lines[at - 1])]
    if not cues:
        raise AnnotationError(f"{path}: it has no cue, such as 00:00:01.000 --> 00:00:04.000.")
    timings = [_TIMING.match(lines[at][:200]) for at in cues]
    cells = [timing[k] if timing else "" for k in (1, 2) for timing in timings]
    times, bare = parse_times(cells, str(path), ";", options.frame_rate)
    starts, ends = np.where(bare, np.nan, times).reshape(2, -1)
    video, places = Video(path.stem), Places("line {}", np.add(cues, 1))
    for cue in np.flatnonzero(np.isnan(starts + ends)).tolist():
        starts[cue] = np.nan
        message = "cannot read the times. Write them like 00:00:01.000 --> 00:00:04.000."
        video.error(places[cue], message)

    payloads = [_payload(lines[a + 1 : b]) for a, b in zip(cues, [*cues[1:], None], strict=True)]
    texts = [" ".join(html.unescape(_MARKUP.sub("", payload)).split()) for payload in payloads]
    tags = list(map(_tags, payloads, texts))
    counts = Counter(tag for some in tags for tag in some if tag[0] == "word")
    common = {
        t for t, n in counts.items() if len(cues) >= MANY_CUES and n > COMMON_SHARE * len(cues)
    }
    telling = Coded.of(tuple(sorted(some - common or some)) for some in tags)
    videos = Coded.constant(video, len(cues))
    return Intervals(str(path), videos, starts, ends, telling, places, captions=Coded.of(texts))


def _is_timing(line: str, before: str) -> bool:
    """Also where it is mistyped, so that no cue is lost. An arrow in a cue's text is text."""
    if "-->" not in line:
        return bool(_TWO_TIMES.match(line))
    return line.lstrip()[0].isdigit() or before.strip().isdigit() or bool(re.search(r":\d\d", line))


def _payload(lines: list[str]) -> str:
    """The text of a cue, without what stands between it and the next one's times."""
    if "" in lines:
        return " ".join(lines[: lines.index("")])
    return " ".join(lines[:-1] if len(lines) > 1 and lines[-1].strip().isdigit() else lines)


def _tags(payload: str, text: str) -> set[Tag]:
    tags = {("speaker", name.strip()) for name in _VOICE.findall(payload)}
    tags |= {("sound", sound.strip().lower()) for sound in _SOUND.findall(text)}
    speech = _SOUND.sub(" ", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for run in _UNSPACED.findall(speech):
        tags |= {("word", run[i : i + 2]) for i in range(max(len(run) - 1, 1))}
    letters = (c if c == "'" or unicodedata.category(c)[0] in "LMN" else " " for c in speech)
    for word in _UNSPACED.sub(" ", "".join(letters)).split():
        stem = max(word.split("'"), key=len)  # of "cat's" and of "l'homme"
        long_enough = len(stem) > (2 if stem.isascii() else 1)
        if long_enough and stem not in FUNCTION_WORDS and not word.endswith("n't"):
            tags.add(("word", stem))
    return {tag for tag in tags if tag[1]}

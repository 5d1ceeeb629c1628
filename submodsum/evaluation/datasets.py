"""The videos of a benchmark, with what people said about them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError, did_you_mean, first_few
from submodsum.evaluation.selection import segment_lengths
from submodsum.evaluation.summary import Summary
from submodsum.features import Clock, Features, even_picks


@dataclass(frozen=True, eq=False)
class LabelledVideo:
    """A video with labels per frame, as in TVSum, SumMe and the h5 layout.

    `user_summaries` (masks) and `user_scores` have a row per person and a column per frame; the
    scores may be one row, for all people together. `lengths` are those of its segments, and `rows`
    has the features of each of `picks`. `key` is its name in h5 and split files, such as `video_7`.
    Its summaries are judged at `budget`, unless another is given.
    """

    name: str
    n_frames: int
    key: str = ""
    fps: Fraction | None = None
    category: str = ""
    user_summaries: np.ndarray | None = field(default=None, repr=False)
    user_scores: np.ndarray | None = field(default=None, repr=False)
    lengths: np.ndarray | None = field(default=None, repr=False)
    picks: np.ndarray | None = field(default=None, repr=False)
    rows: np.ndarray | None = field(default=None, repr=False)
    budget: str = SUMMARY_BUDGET
    by_people: bool = True

    def __post_init__(self) -> None:
        for labels in (self.user_summaries, self.user_scores):
            if labels is not None and (labels.shape[1:] != (self.n_frames,) or not len(labels)):
                raise SubmodsumError(
                    f"{self.name} has {self.n_frames} frames, but labels of shape {labels.shape}. "
                    "Give a row for each person and a column for each frame."
                )
        if self.lengths is not None:
            segment_lengths(self.lengths, self.n_frames)

    @property
    def clock(self) -> Clock:
        return Clock(self.n_frames, self.fps)

    @property
    def annotators(self) -> np.ndarray:
        """What scores are correlated with: each person's scores, or else their summary."""
        labels = self.user_summaries if self.user_scores is None else self.user_scores
        if labels is None:
            raise SubmodsumError(
                f"{self.name} has no user_summary and no user scores, so there is nothing to "
                "evaluate against. Use a file with people's labels."
            )
        return labels

    @property
    def importance(self) -> np.ndarray:
        """A training target per frame: the mean score, or the share of people who chose it."""
        return self.annotators.mean(axis=0)

    @property
    def features(self) -> Features:
        """Without picks, the rows are taken as evenly spaced."""
        if self.rows is None:
            raise SubmodsumError(
                f"{self.name} has no features. Give an h5 file or a folder of shots that has them, "
                "or make them with: submodsum features"
            )
        picks = even_picks(len(self.rows), self.n_frames) if self.picks is None else self.picks
        return Features(Features.of(self.rows).rows, picks, self.clock, self.cuts, self.name)

    @property
    def cuts(self) -> np.ndarray | None:
        return None if self.lengths is None else np.cumsum(self.lengths)[:-1]


@dataclass(frozen=True, eq=False)
class AnnotatedVideo:
    """An annotation with summaries to compare with, made by people or else generated.

    `oracle` is a data set's own merger of the people's summaries, and `query` what they were asked.
    """

    name: str
    annotation: Annotation
    references: Sequence[Summary] = field(default=(), repr=False)
    by_people: bool = False
    oracle: Summary | None = field(default=None, repr=False)
    query: tuple[str, ...] = ()
    key: str = ""


@dataclass(frozen=True, eq=False)
class HighlightQuery:
    """A query of QVHighlights: its true windows in seconds, and a row of ratings per rater."""

    name: str
    query: str
    video: str
    duration: float
    windows: np.ndarray = field(repr=False)
    ratings: np.ndarray = field(repr=False)
    key: str = ""


class HighlightPrediction(NamedTuple):
    """Rows of (start, end, confidence), a score for each clip, or both."""

    windows: np.ndarray | None = None
    clip_scores: np.ndarray | None = None


Video = TypeVar("Video", LabelledVideo, AnnotatedVideo, HighlightQuery)


def name_key(name: str) -> str:
    """The form in which copies of a data set agree on a name: its letters and numbers.

    >>> name_key("St Maarten_Landing"), name_key("P1-11"), name_key("P11_1")
    ('stmaartenlanding', 'p1_11', 'p11_1')
    """
    words = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r"(?<!\d)_|_(?!\d)", "", words)


class Dataset(Generic[Video]):
    """Videos in order. Look one up by its name or key, and never by its position.

    `usual_f_score` says which F-score papers report for it, where that is known.
    """

    def __init__(self, name: str, videos: Iterable[Video], usual_f_score: str = "") -> None:
        self.name, self.usual_f_score = name, usual_f_score
        self.videos: tuple[Video, ...] = tuple(videos)
        if len({video.name for video in self.videos}) < len(self.videos):
            names = sorted(video.name for video in self.videos)
            twice = next(a for a, b in pairwise(names) if a == b)
            raise SubmodsumError(f"{name} has two videos named {twice!r}. Rename one.")

    def __len__(self) -> int:
        return len(self.videos)

    def __iter__(self) -> Iterator[Video]:
        return iter(self.videos)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self)} videos>"

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def __getitem__(self, name: str) -> Video:
        if (video := self._find(str(name))) is None:
            raise SubmodsumError(self.describe_unknown(str(name)))
        return video

    def describe_unknown(self, name: str) -> str:
        names = [video.name for video in self.videos]
        listed = first_few(names, 3)
        hint = did_you_mean(name, names)
        return f"There is no video {name[:80]!r} in {self.name}, which has {listed}.{hint}"

    def _find(self, name: str) -> Video | None:
        exact, loose = self._index
        return exact.get(name) or loose.get(name_key(name))

    @cached_property
    def _index(self) -> tuple[dict[str, Video], dict[str, Video | None]]:
        exact = {v.key: v for v in self.videos if v.key} | {v.name: v for v in self.videos}
        loose: dict[str, Video | None] = {}
        for name, video in exact.items():  # a loose name that fits two videos finds neither
            loose[name_key(name)] = video if loose.get(name_key(name), video) is video else None
        return exact, loose

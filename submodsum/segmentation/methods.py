"""Every way to segment a video, by name, in frames and seconds."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.features import Clock, Features
from submodsum.parallel import Progress, no_progress
from submodsum.segmentation.lasso import group_lasso
from submodsum.segmentation.lengths import merge_short, split_long, uniform
from submodsum.segmentation.motion import superframes

_PENALTY = ("vmax", "desc_rate", "max_cuts")
METHODS = {  # with the settings that each takes
    "cuts": (),
    "uniform": ("length",),
    "kts": ("length", "n_cuts", *_PENALTY),
    "superframes": ("length",),
    "group-lasso": ("length", "n_cuts"),
}
DEFAULT_SECONDS, DEFAULT_FRAMES = 2.0, 60


class Scanned(Protocol):
    """A `Features` record, or the `Scan` of a video."""

    @property
    def video(self) -> str: ...
    @property
    def clock(self) -> Clock: ...
    @property
    def cuts(self) -> Any: ...
    @property
    def motion(self) -> np.ndarray | None: ...


@dataclass(frozen=True)
class Segmenter:
    """A method and its settings. Lengths are in seconds, or in frames where there is no rate.

    The method is a name, or your own function from a video to its cuts. `cuts` keeps the cuts
    that came with the video. `length` is the usual length of a segment.
    Afterwards, segments below `shortest` are merged, and then those above `longest` are split.

    >>> Segmenter("kts", n_cuts=1, longest=3)(Features.of([0, 0, 5, 5, 5, 5]))
    [2, 4]
    """

    method: str | Callable[[Scanned], list[int]] = "cuts"
    length: float | None = None
    n_cuts: int | None = None
    vmax: float | None = None
    desc_rate: float | None = None
    max_cuts: int | None = None
    shortest: float | None = None
    longest: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.method, str) and self.method not in METHODS:
            raise unknown_choice("segmentation", self.method, METHODS)
        given = [name for name in self.settings if name not in ("method", "shortest", "longest")]
        if unused := [name for name in given if name not in METHODS.get(str(self.method), ())]:
            users = " or ".join(method for method, names in METHODS.items() if unused[0] in names)
            raise SubmodsumError(
                f"{_flag(unused[0])} does not go with {self.method}. Give --segments {users}."
            )
        if len(given) > 1 and given[0] not in _PENALTY:
            both = " and ".join(map(_flag, given[:2]))
            raise SubmodsumError(f"{both} both set the count. Give one of them.")
        if (self.shortest or 0) > (self.longest or np.inf):
            raise SubmodsumError("The shortest length is above the longest. Swap them.")

    @property
    def settings(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["method"] = getattr(self.method, "__name__", str(self.method))
        return {name: value for name, value in values.items() if value is not None}

    @property
    def needs_features(self) -> bool:
        return self.method in ("kts", "group-lasso")

    def __call__(self, video: Scanned, progress: Progress = no_progress) -> list[int]:
        """The first frame of each segment after the first."""
        cuts = self._find(video, progress)
        if self.shortest is not None:
            cuts = merge_short(cuts, video.clock, self.shortest)
        return cuts if self.longest is None else split_long(cuts, video.clock, self.longest)

    def _find(self, video: Scanned, progress: Progress) -> list[int]:
        clock, length = video.clock, self.length
        if length is None:
            length = DEFAULT_SECONDS if clock.fps else DEFAULT_FRAMES
        if callable(self.method):
            return self.method(video)
        if self.method == "cuts":
            if video.cuts is None:
                raise SubmodsumError(
                    "These features came without cuts. Choose a way to segment them, such as kts."
                )
            return list(map(int, video.cuts))
        if self.method == "uniform":
            return uniform(clock, length)
        if self.method == "superframes" and video.motion is not None:
            return superframes(video.motion, length * float(clock.fps or 1))
        if not isinstance(video, Features):
            raise SubmodsumError(f"{self.method} needs the video's features. Extract them first.")

        rows_long = length * len(video) / clock.duration
        mean_length = rows_long if self.n_cuts is None else None
        if self.method == "superframes":
            cuts = superframes(video.steps, rows_long)
        elif self.method == "group-lasso":
            # Without a least length, the cuts crowd into each gradual change.
            least = 1 if mean_length is None else int(np.clip(mean_length / 2, 1, len(video)))
            cuts = group_lasso(video.rows, self.n_cuts, least, mean_length=mean_length)
        else:
            from submodsum.segmentation.kernel import kts  # the only one that needs numba

            penalty = {name: value for name, value in self.settings.items() if name in _PENALTY}
            mean_length = None if self.length is None else rows_long
            cuts = kts(
                video.rows, self.n_cuts, mean_length=mean_length, progress=progress, **penalty
            )
        return video.picks[cuts].tolist()


def _flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")

"""References frame by frame: as an array, and as a record of the community's h5 layout."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError
from submodsum.evaluation.conversions import keyshots_to_scores, training_summary
from submodsum.evaluation.summary import unannotated_tail
from submodsum.features import Clock
from submodsum.io import h5
from submodsum.io.features import read_features
from submodsum.io.files import PathLike
from submodsum.references.model import References

USUAL_STRIDE = 15  # of the public h5 files


@dataclass(frozen=True, eq=False)
class Frames:
    """How an annotation's units lie on the video's frames, and which frames are sampled."""

    clock: Clock
    units: np.ndarray  # a half-open range of frames for each
    picks: np.ndarray
    features: np.ndarray | None = None

    def masks(self, references: References) -> np.ndarray:
        """A row of 0s and 1s for each reference, with a column for each frame."""
        shape = len(references), self.clock.n_frames
        if shape[0] * shape[1] > h5.MAX_BYTES:
            raise SubmodsumError(
                f"{references.video}: {shape[0]} references of {shape[1]:,} frames are more than "
                f"{h5.MAX_BYTES:,} values, which is the limit. Ask for fewer, or lower --fps."
            )
        masks = np.zeros(shape, np.uint8)
        for mask, reference in zip(masks, references, strict=True):
            for first, last in self.units[list(reference.units)].tolist():
                mask[first:last] = 1
        if not masks.any(axis=1).all():
            raise SubmodsumError(f"{references.video}: a reference holds no frame. Check --fps.")
        return masks

    def record(self, references: References) -> h5.VideoRecord:
        """The references are its users, and the units are its segments."""
        users = self.masks(references)
        sampled = users[:, self.picks]
        return h5.VideoRecord(
            self.clock.n_frames,
            references.video,
            self.clock.fps,
            self.picks,
            self.features,
            h5.segments_between(self.units.ravel(), self.clock.n_frames),
            gtscore=keyshots_to_scores(sampled),
            gtsummary=training_summary(sampled),
            user_summary=users,
        )


def lay_on_frames(
    annotation: Annotation, features: PathLike | None = None, stride: int | None = None
) -> Frames:
    """A file of features brings its own frames and picks, which must fit the annotation."""
    timeline = annotation.timeline
    if not timeline.timed:
        raise SubmodsumError(
            f"{annotation.video}: frames need times, but the units have none. "
            "Give --unit-seconds and --fps."
        )
    rows, picks, stated = (None, None, None) if features is None else _read(features, annotation)
    clock = _clock(annotation, stated, features)
    if picks is None:
        picks = np.arange(0, clock.n_frames, min(stride or USUAL_STRIDE, clock.n_frames))
        if rows is not None:
            picks = _bare_picks(len(rows), clock.n_frames, stride, str(features))
    elif stride is not None and (np.diff(picks) != stride).any():
        raise SubmodsumError(f"{features} has its own picks, which differ. Leave out --stride.")
    units = clock.frames(np.column_stack([timeline.starts, timeline.ends]))
    return Frames(clock, units, picks, rows)


def _read(
    path: PathLike, annotation: Annotation
) -> tuple[np.ndarray, np.ndarray | None, Clock | None]:
    """The rows, with their picks and their video's clock if the file has those."""
    if Path(path).suffix.lower() in h5.SUFFIXES:
        names = h5.h5_names(path)
        is_unnamed = list(names.values()) == ["video_1"]
        record = h5.read_h5_video(path, None if is_unnamed else annotation.video)
        if record.features is None:
            raise SubmodsumError(f"{path}: {record.name} has no features.")
        if record.picks is None:
            return record.features, None, None
        return record.features, record.picks, Clock(record.n_frames, record.fps)
    features = read_features(path)
    if features.fps is None and len(features) == features.n_frames:
        return features.rows, None, None
    return features.rows, features.picks, features.clock


def _clock(annotation: Annotation, stated: Clock | None, source: PathLike | None) -> Clock:
    timeline = annotation.timeline
    length = float(timeline.ends[-1])
    rates = [fps for fps in (stated and stated.fps, timeline.fps) if fps]
    if not rates:
        raise SubmodsumError(f"{annotation.video}: frames need a frame rate. Give --fps.")
    if stated is None:
        return Clock(max(round(length * rates[0]), 1), rates[0])
    # VISIOCITY rounds its rates, and leaves out or fills up a last part of a unit.
    fps = min(rates, key=lambda rate: abs(length * rate - stated.n_frames))
    slack = 2 + fps * unannotated_tail(timeline)
    if abs(length * fps - stated.n_frames) > slack:
        raise SubmodsumError(
            f"{source} is of a video of {stated.n_frames} frames, but {annotation.video} has "
            f"{round(length * fps)}. Check that they belong together. If the video runs on after "
            "the last interval, read or convert its table with --duration or --video-info."
        )
    return stated if fps == stated.fps else replace(stated, fps=fps, edges=None)


def _bare_picks(n_rows: int, n_frames: int, stride: int | None, source: str) -> np.ndarray:
    """A bare table has a row for every stride-th frame, or else for every frame."""
    for step in [stride] if stride else [USUAL_STRIDE, 1]:
        if n_frames // step <= n_rows <= -(-n_frames // step):
            return np.arange(n_rows) * step
    step = stride or USUAL_STRIDE
    raise SubmodsumError(
        f"{source} has {n_rows} rows, but {n_frames} frames sampled every {step} are "
        f"{-(-n_frames // step)}. Check that it is this video's, and give its --stride."
    )

"""Feature files: our `.npz`, which keeps the whole record, and a bare table in `.npy`."""

import json
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import Clock, Features, even_picks
from submodsum.io.files import PathLike, check_format, conform, replacing
from submodsum.io.h5 import VideoRecord, segments_between
from submodsum.timeline import parse_fps

FORMAT = "submodsum.features"
VERSION = 1
SUFFIXES = (".npz", ".npy")
MAX_BYTES = 8 * 2**30
_CUE = "cue_"


@dataclass
class _Header:
    n_frames: int
    fps: str | None = None
    video: str = ""
    kind: str = ""
    settings: dict[str, Any] = field(default_factory=dict)


def write_features(features: Features, path: PathLike) -> None:
    """Write the whole record to `.npz`, or the rows alone to `.npy`."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise SubmodsumError(f"{path}: a feature file ends in .npz or .npy.")
    if suffix == ".npy":
        write_array(features.rows, path)
        return
    fps = str(features.fps) if features.fps else None
    header = _Header(features.n_frames, fps, features.video, features.kind, features.settings)
    arrays: dict[str, Any] = {
        "header": json.dumps({"format": FORMAT, "version": VERSION, **vars(header)}),
        "features": features.rows,
        "picks": features.picks,
        "times": features.times,  # for other programs; we work them out from the clock
        "cuts": features.cuts,
        "frame_motion": features.motion,
        "frame_edges": features.clock.edges,
        **{_CUE + name: values for name, values in features.cues.items()},
    }
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **{name: a for name, a in arrays.items() if a is not None})


def write_array(array: np.ndarray, path: PathLike) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        # Given the file itself, NumPy overlooks that the disk has no room for the last bytes.
        np.save(SimpleNamespace(write=file.write), array)


def read_features(path: PathLike, fps: str | float | Fraction | None = None) -> Features:
    """Read a feature file. `fps` gives the rows per second of a bare table, which has no times."""
    arrays = read_arrays(path)
    header = _header(arrays.pop("header"), path) if "header" in arrays else None
    if "features" not in arrays and (header or len(arrays) != 1):
        raise SubmodsumError(f"{path}: expected an array 'features', but found {list(arrays)}.")
    try:
        if header is None:
            rows = arrays.get("features", next(iter(arrays.values())))
            return Features.of(rows, None if fps is None else parse_fps(fps), Path(path).stem)
        rate = Fraction(header.fps) if header.fps and parse_fps(header.fps) else None
        return Features(
            arrays["features"],
            arrays.get("picks", np.empty(0)),
            Clock(header.n_frames, rate, arrays.get("frame_edges")),
            arrays.get("cuts"),
            header.video,
            header.kind,
            {name.removeprefix(_CUE): a for name, a in arrays.items() if name.startswith(_CUE)},
            header.settings,
            arrays.get("frame_motion"),
        )
    except SubmodsumError as error:
        raise SubmodsumError(f"{path}: {error}") from error


def features_of_record(record: VideoRecord) -> Features:
    """The features of a video of an h5 file. Without picks, its rows are taken as evenly spaced."""
    if (rows := record.features) is None:
        raise SubmodsumError(f"{record.name} has no features. Make them with: submodsum features")
    picks = record.picks
    if picks is None:
        picks = even_picks(len(rows), record.n_frames)
    cuts, settings = record.cuts, {}
    if cuts is not None and (record.user_summary is not None or record.gtscore is not None):
        settings = {"segments": {"method": "own"}}  # a data set's protocol, not shots to split
    clock = Clock(record.n_frames, record.fps)
    return Features(Features.of(rows).rows, picks, clock, cuts, record.name, settings=settings)


def record_of_features(features: Features) -> VideoRecord:
    """The features in the h5 layout, which has no place for cues or for a rate that varies."""
    cuts, n_frames = features.cuts, features.n_frames
    segments = None if cuts is None else segments_between(cuts, n_frames)
    fps = features.fps if features.clock.edges is None else None
    return VideoRecord(n_frames, features.video, fps, features.picks, features.rows, segments)


def _header(text: np.ndarray, path: PathLike) -> _Header:
    try:
        document = json.loads(str(text))
    except (ValueError, RecursionError) as error:
        raise SubmodsumError(f"{path}: its header is not JSON. Make the file again.") from error
    check_format(document, FORMAT, VERSION, path)
    return conform(document, _Header, path)


def read_arrays(path: PathLike) -> dict[str, np.ndarray]:
    try:
        with Path(path).open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                return {"features": loaded}
            if sum(member.file_size for member in loaded.zip.infolist()) <= MAX_BYTES:
                return {name: np.asarray(loaded[name]) for name in loaded.files}
    except OSError as error:
        raise SubmodsumError(f"{path}: cannot read it: {error.strerror or error}.") from error
    except Exception as error:  # zipfile and NumPy raise a dozen kinds for damaged bytes
        raise SubmodsumError(
            f"{path}: not a whole NumPy file of plain numbers. It may be cut short, or hold "
            "pickled objects, which are never loaded. Save a table of numbers with numpy.save."
        ) from error
    raise SubmodsumError(f"{path}: it unpacks to over {MAX_BYTES >> 30} GiB, which is the limit.")

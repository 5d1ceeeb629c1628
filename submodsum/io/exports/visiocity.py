"""VISIOCITY's summary files: a folder with one JSON file for each reference."""

import json
import re
from pathlib import Path

import numpy as np

from submodsum import __version__
from submodsum.annotations.model import Annotation
from submodsum.io.exports.frames import Frames
from submodsum.io.files import write_text
from submodsum.references.model import References

_OURS = re.compile(r"reference_\d+\.json")


def write_summary_files(
    references: References, annotation: Annotation, frames: Frames, folder: Path
) -> list[Path]:
    """Files of an earlier run that this one does not replace are removed, so as not to mix."""
    folder.mkdir(exist_ok=True)
    paths = [folder / f"reference_{number:03}.json" for number in range(1, len(references) + 1)]
    for path, reference, mask in zip(paths, references, frames.masks(references), strict=True):
        document = {
            "submodsum_version": __version__,
            "video_name": f"{annotation.video}.mp4",
            "video_category": annotation.domain,
            "video_fps": float(frames.clock.fps or 0),
            "video_num_frames": len(mask),
            "num_snippets": len(annotation),
            "snippet_size": float(np.median(annotation.timeline.durations)),
            "summary_num_frames": int(np.count_nonzero(mask)),
            "summary_num_snippets": len(reference.units),
            "budget_seconds": reference.budget_seconds or reference.length,
            "terms": list(reference.weights),
            "lambdas": list(reference.weights.values()),
            **{str(unit + 1): {} for unit in reference.units},
        }
        listed = np.full(2 * len(mask) - 1, ord(","), np.uint8)
        listed[::2] = mask + ord("0")
        write_text(
            path, f'{json.dumps(document)[:-1]}, "summary": [{listed.tobytes().decode()}]}}\n'
        )
    for path in set(folder.iterdir()).difference(paths):
        if _OURS.fullmatch(path.name) and path.read_bytes().startswith(b'{"submodsum_version"'):
            path.unlink()
    return paths

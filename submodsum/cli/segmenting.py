"""The options of the commands that sample and segment a video."""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import bundle

_POSITIVE = click.FloatRange(min=0, min_open=True)
_SEGMENTING: dict[str, tuple[Any, str]] = {
    "length": (_POSITIVE, "The usual length of a segment, in seconds.  [default: 2]"),
    "n_cuts": (click.IntRange(min=0), "How many cuts kts or group-lasso makes."),
    "vmax": (_POSITIVE, "The weight of the penalty by which kts chooses the count.  [default: 1]"),
    "desc_rate": (_POSITIVE, "The frames per row that this penalty assumes.  [default: 1]"),
    "max_cuts": (click.IntRange(min=0), "The most cuts that this penalty may choose."),
    "shortest": (_POSITIVE, "Merge segments of fewer seconds than this."),
    "longest": (_POSITIVE, "Split segments of more seconds than this."),
}


def _segmenter(values: dict[str, Any], _: dict[str, Any]) -> Any:
    from submodsum.io.segments import choose_segmenter

    settings = {name: value for name, value in values.items() if value is not None}
    return choose_segmenter(**settings) if settings else None


_SEGMENTS = click.option(
    "--segments",
    metavar="METHOD|FILE",
    help="cuts, uniform, kts, superframes, group-lasso, or a file such as `segment -o` writes.  "
    "[default: cuts, which are the hard cuts, or those in a feature file]",
)
_SETTINGS = {
    name: click.option("--" + name.replace("_", "-"), type=kind, help=text)
    for name, (kind, text) in _SEGMENTING.items()
}
segmenting_options = bundle("segmenter", {"segments": _SEGMENTS, **_SETTINGS}, _segmenter)
"""Hands over `segmenter`, which is `None` if none of these options is given."""


def segment_file(segmenter: Any) -> Path | None:
    """The file or folder that `--segments` names, if it names one."""
    return getattr(segmenter and segmenter.method, "path", None)


def _sampling(values: dict[str, Any], _: dict[str, Any]) -> dict[str, Any]:
    if values["rate"] and values["stride"]:
        raise click.UsageError("Give --rate or --stride, not both.")
    return {name: value for name, value in values.items() if value}


_SAMPLING = {
    "rate": click.option(
        "--rate", type=_POSITIVE, help="Frames to describe per second.  [default: 2]"
    ),
    "stride": click.option(
        "--stride", type=click.IntRange(min=1), help="Or describe every N-th frame."
    ),
    "network": click.option(
        "--network",
        metavar="NAME",
        help="Describe frames by a pretrained network, such as timm/resnet18.a1_in1k.  "
        "[default: histograms and motion]",
    ),
}
sampling_options = bundle("sampling", _SAMPLING, _sampling)
"""Hands over `sampling`: keywords for `extract_features`."""

"""The options of the commands that sample and segment a video."""

import functools
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., None]

_POSITIVE = click.FloatRange(min=0, min_open=True)
_METHODS = click.Choice(["cuts", "uniform", "kts", "superframes", "group-lasso"], False)
_SEGMENTING: dict[str, tuple[Any, str]] = {
    "length": (_POSITIVE, "The usual length of a segment, in seconds.  [default: 2]"),
    "n_cuts": (click.IntRange(min=0), "How many cuts kts or group-lasso makes."),
    "vmax": (_POSITIVE, "The weight of the penalty by which kts chooses the count.  [default: 1]"),
    "desc_rate": (_POSITIVE, "The frames per row that this penalty assumes.  [default: 1]"),
    "max_cuts": (click.IntRange(min=0), "The most cuts that this penalty may choose."),
    "shortest": (_POSITIVE, "Merge segments of fewer seconds than this."),
    "longest": (_POSITIVE, "Split segments of more seconds than this."),
}


def segmenting_options(flag: str) -> Callable[[Command], Command]:
    """Add `flag` for the method, and its settings. Hands over `segmenter`, or None for none."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_segmenter(**arguments: Any) -> None:
            from submodsum.segmentation.methods import Segmenter

            given = {name: arguments.pop(name) for name in _SEGMENTING}
            given["method"] = arguments.pop("segmentation")
            settings = {name: value for name, value in given.items() if value is not None}
            command(segmenter=Segmenter(**settings) if settings else None, **arguments)

        for name, (kind, text) in reversed(_SEGMENTING.items()):
            click.option("--" + name.replace("_", "-"), type=kind, help=text)(with_segmenter)
        text = "How to segment.  [default: cuts, which are hard cuts or those in the file]"
        return click.option(flag, "segmentation", type=_METHODS, help=text)(with_segmenter)

    return decorate


def sampling_options(command: Command) -> Command:
    """Add the options, and hand them over as `sampling`: keywords for `extract_features`."""

    @click.option("--rate", type=_POSITIVE, help="Frames to describe per second.  [default: 2]")
    @click.option("--stride", type=click.IntRange(min=1), help="Or describe one frame in so many.")
    @click.option(
        "--network",
        metavar="NAME",
        help="Describe frames by a pretrained network, such as timm/resnet18.a1_in1k.  "
        "[default: histograms and motion]",
    )
    @functools.wraps(command)
    def with_sampling(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in ("rate", "stride", "network")}
        if given["rate"] and given["stride"]:
            raise click.UsageError("Give --rate or --stride, not both.")
        command(sampling={name: value for name, value in given.items() if value}, **arguments)

    return with_sampling

"""`submodsum summarize`"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.generating import avoid_option, model_option, parse_weights, query_option
from submodsum.cli.options import FILE, json_option, seed_option
from submodsum.cli.reading import reading_files, reading_options_but_segments
from submodsum.cli.segmenting import sampling_options, segment_file, segmenting_options
from submodsum.cli.sources import find_many, is_annotation, load_one
from submodsum.cli.terminal import note, print_json, print_table, progress_bar
from submodsum.cli.videos import (
    RENDERED,
    check_outputs,
    is_feature_file,
    load_features,
    write_rendered,
)

if TYPE_CHECKING:
    from submodsum.annotations.model import Annotation
    from submodsum.cli.sources import Loader
    from submodsum.features import Features
    from submodsum.references.model import References
    from submodsum.summarizers.interface import Summarizer

PATH = click.Path(path_type=Path)
METHODS = (
    *("mixture", "uniform", "random", "k-means", "k-medoids", "vsumm1", "vsumm2"),
    *("interestingness", "co-archetypes", "dr-dsn", "dpp"),
)
_METHOD_OF = {
    "weights": "mixture",
    "query": "mixture",
    "avoid": "mixture",
    "topic": "co-archetypes",
    "example": "interestingness",
}


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="The summary (.json), a video (.mp4, .mov, .mkv, .webm), a storyboard (.png, .jpg) or "
    "a timeline (.otio, .edl). May be repeated. For several videos: a folder.  "
    "[default: NAME.summary.json, or summaries/METHOD]",
)
@click.option("--method", type=click.Choice(METHODS, False), help="[default: mixture]")
@click.option(
    "--budget", help="The length: 15%, 90s, 2:30 or 10units.  [default: 15%, or the model's]"
)
@model_option
@click.option(
    "--scores",
    type=PATH,
    help="For a mixture model: your own score for each row or frame, or a trained network.",
)
@query_option
@avoid_option
@click.option(
    "--weights",
    callback=parse_weights,
    help="For mixture: pairs like interest=2,representativeness=1,uniformity=1.",
)
@click.option(
    "--topic",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="For co-archetypes: a folder of images of the topic.",
)
@click.option(
    "--example",
    type=(FILE, FILE),
    multiple=True,
    metavar="VIDEO SUMMARIES",
    help="For interestingness: a video and people's summaries of it, to learn from. Repeat it.",
)
@segmenting_options
@sampling_options
@seed_option
@json_option
@reading_options_but_segments
def command(
    source: Path,
    outputs: tuple[Path, ...],
    method: str | None,
    budget: str | None,
    model: Path | None,
    scores: Path | None,
    segmenter: Any,
    sampling: dict[str, Any],
    seed: int,
    as_json: bool,
    reading: dict[str, Any],
    **for_method: Any,
) -> None:
    """Summarize a video, a feature file or an annotation; or all those of a folder or an h5 file.

    With --json, files are written only if -o is given.
    """
    from submodsum.io.references import references_document, write_references
    from submodsum.summarizers.methods import summarize
    from submodsum.timeline import Budget

    trained = _trained(model, scores, method, for_method)
    length = Budget.parse(budget or getattr(trained, "budget", "15%"))
    method = _method(method, for_method) if trained is None else trained.name
    examples = [path for pair in for_method["example"] for path in pair]
    reading["segments"] = segment_file(segmenter)
    inputs = [source, model, scores, *examples, *reading_files(reading)]
    load = partial(load_one, sampling=sampling, implied=_sampling(trained))
    own_scores = None if scores is None else _own_scores(scores)

    def summary_of(content: Features | Annotation) -> References:
        if own_scores is not None:
            content = own_scores(content)
        summarizer = _summarizer(method, trained, content, sampling, **for_method)
        is_cut = reading["segments"] and not hasattr(content, "picks")  # an annotation, as read
        segments = None if is_cut else segmenter
        summary = summarize(content, summarizer, length, segments=segments, seed=seed)
        summary.settings.update(method=method, **_recorded(for_method))
        if trained is not None:
            summary.settings["model"] = getattr(trained, "identity", {"name": method})
            summary.settings["in_training"] = trained.has_seen(content)
        return summary

    by_concepts = hasattr(trained, "focused") or bool(for_method["query"] or for_method["avoid"])
    if many := find_many(source, load, reading, by_concepts):
        name = method if model is None else model.stem.removesuffix(".model")
        folder = _folder(outputs or (() if as_json else (Path("summaries", name),)), source)
        _summarize_many(many, summary_of, folder, inputs, as_json)
        return

    check_outputs(outputs, (".json", *RENDERED), inputs)
    rendered = [output for output in outputs if output.suffix.lower() in RENDERED]
    if rendered and (is_annotation(source, reading) or is_feature_file(source)):
        raise click.UsageError(
            f"{source} has no pictures. Write a .json summary, and then run: submodsum render"
        )
    content = load(source, reading)
    if not outputs and not as_json:
        outputs = (_default_output(source, reading["video"] and content.video),)
        check_outputs(outputs, (".json",), inputs)
    summary = summary_of(content)

    if rendered:
        from submodsum.video.probe import probe_video

        video, settings = probe_video(source), summary.settings
        for output in rendered:
            write_rendered(video, settings["frames"], output, settings.get("keyframes", ()))
    for output in outputs:
        if output not in rendered:
            write_references(summary, output)
            note(f"Wrote {output}.")
    if as_json:
        print_json(references_document(summary))
    else:
        _show(summary)


def _default_output(source: Path, chosen_video: str | None) -> Path:
    from submodsum.io.annotations.folders import file_name

    name = file_name(chosen_video) if chosen_video else source.stem.removesuffix(".annotation")
    return Path(f"{name}.summary.json")


def _folder(outputs: tuple[Path, ...], source: Path) -> Path | None:
    if outputs[1:] or any(o.is_file() or o.suffix.lower() in (".json", *RENDERED) for o in outputs):
        raise click.UsageError(
            f"{source} holds several videos. Give -o one folder, or choose one video: "
            f"{'name its file' if source.is_dir() else 'add --video NAME'}."
        )
    return next(iter(outputs), None)


def _summarize_many(
    loaders: dict[str, Loader],
    summary_of: Callable[[Any], References],
    folder: Path | None,
    inputs: list[Path | None],
    as_json: bool,
) -> None:
    """Nothing is written until all are made, so that a fault leaves no mix of two runs."""
    from submodsum.io.references import references_document, write_references

    paths = {name: folder / f"{name}.summary.json" for name in loaders} if folder else {}
    check_outputs([path for path in paths.values() if path.exists()], (".json",), inputs)
    summaries: dict[str, References] = {}
    with progress_bar("Summarizing") as progress:
        for name, load in loaders.items():
            summaries[name] = summary_of(load())
            progress(len(summaries), len(loaders))
    for name, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_references(summaries[name], path)
    if folder is not None:
        note(f"Wrote {len(paths)} summaries to {folder}.")
    if as_json:
        print_json({name: references_document(summary) for name, summary in summaries.items()})


def _own_scores(source: Path) -> Callable[[Any], Features]:
    from submodsum.features import Features
    from submodsum.io.models import OwnScores

    scores = OwnScores(source)
    return lambda video: scores.attach(video, video.video) if isinstance(video, Features) else video


def _trained(
    model: Path | None, scores: Path | None, method: str | None, for_method: dict[str, Any]
) -> Any:
    """The model, if one is given and the other options go with it."""
    trained = None
    if model is not None:
        from submodsum.io.models import read_model

        trained = read_model(model)
        allowed = ("query", "avoid") if hasattr(trained, "focused") else ()
        for option, value in ({"method": method} | for_method).items():
            if value and option not in allowed:
                raise click.UsageError(f"--{option} does not go with a {trained.name} model.")
    if scores is not None and not hasattr(trained, "regressor"):
        raise click.UsageError("--scores needs a --model that is visiocity-sum or gygli.")
    return trained


def _sampling(trained: Any) -> dict[str, Any]:
    """Describe a video's frames as those were that the model was trained on."""
    from submodsum.features import HISTOGRAMS

    kind = getattr(getattr(trained, "description", trained), "feature_kind", "")
    return {} if kind in ("", HISTOGRAMS) else {"network": kind}


def _method(method: str | None, for_method: dict[str, Any]) -> str:
    """The method that was named, or that the options imply."""
    for option, owner in _METHOD_OF.items():
        if for_method[option]:
            if method not in (None, owner):
                raise click.UsageError(f"--{option} is for the method {owner}, not {method}.")
            method = owner
    if method == "co-archetypes" and not for_method["topic"]:
        raise click.UsageError("co-archetypes needs images of the topic: give --topic FOLDER.")
    if isinstance(for_method["weights"], list):
        raise click.UsageError("Name each term in --weights, as in interest=2,uniformity=1.")
    return method or "mixture"


def _summarizer(
    method: str,
    trained: Any,
    content: Features | Annotation,
    sampling: dict[str, Any],
    weights: dict[str, float] | None,
    topic: Path | None,
    example: tuple[tuple[Path, Path], ...],
    query: list[str] | None,
    avoid: list[str] | None,
) -> str | Summarizer:
    from submodsum import summarizers

    if trained is not None:
        return trained.focused(query, avoid) if query or avoid else trained
    if weights or query or avoid:
        return summarizers.WeightedTerms(weights, query=query, avoid=avoid)
    if topic:
        from submodsum.features import HISTOGRAMS
        from submodsum.video import Network, describe_images

        kind = getattr(content, "kind", "") or sampling.get("network", HISTOGRAMS)
        return summarizers.CoArchetypes(
            describe_images(topic, None if kind == HISTOGRAMS else Network(kind))
        )
    if example:
        return summarizers.Interestingness.fit(_labelled(*pair, sampling) for pair in example)
    return method


def _labelled(video: Path, summaries: Path, sampling: dict[str, Any]) -> tuple[Features, Any]:
    """The video's features, and the mean of the summaries' marks or scores at each row."""
    import numpy as np

    from submodsum.io.summaries import read_summaries

    features = load_features(video, {} if is_feature_file(video) else sampling)
    marks = [
        summary.frame_scores(features.n_frames, picks=features.picks)
        if summary.form == "scores"
        else summary.keyshots(features.clock, picks=features.picks)
        for summary in read_summaries(summaries)
    ]
    return features, np.mean(marks, axis=0)[features.picks]


def _recorded(for_method: dict[str, Any]) -> dict[str, Any]:
    given = for_method | {
        "topic": for_method["topic"] and str(for_method["topic"]),
        "example": [list(map(str, pair)) for pair in for_method["example"]],
    }
    return {name: value for name, value in given.items() if value}


def _show(summary: References) -> None:
    from submodsum.timeline import format_clock

    [chosen], unit = summary, summary.time_unit
    spell = format_clock if unit == "seconds" else "{:.0f}".format
    title = f"{summary.video}: {chosen.length:.6g} of {summary.duration:.6g} {unit}"
    print_table(("start", "end"), [(spell(a), spell(b)) for a, b in chosen.segments], title)

"""The options of `submodsum summarize` that choose a method or a model, and what they make."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.generating import avoid_option, model_option, parse_weights, query_option
from submodsum.cli.options import FILE, PATH, bundle
from submodsum.cli.videos import is_feature_file, load_features

if TYPE_CHECKING:
    from submodsum.annotations.model import Annotation
    from submodsum.features import Features
    from submodsum.references.model import References
    from submodsum.summarizers.interface import Summarizer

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
_OPTIONS = {
    "method": click.option(
        "--method", type=click.Choice(METHODS, False), help="[default: mixture]"
    ),
    "model": model_option,
    "scores": click.option(
        "--scores",
        type=PATH,
        help="For a mixture model: your own score for each row or frame, or a trained network.",
    ),
    "query": query_option,
    "avoid": avoid_option,
    "weights": click.option(
        "--weights",
        callback=parse_weights,
        help="For mixture: pairs like interest=2,representativeness=1,uniformity=1.",
    ),
    "topic": click.option(
        "--topic",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="For co-archetypes: a folder of images of the topic.",
    ),
    "example": click.option(
        "--example",
        type=(FILE, FILE),
        multiple=True,
        metavar="VIDEO SUMMARIES",
        help="For interestingness: a video and people's summaries of it, to learn from. Repeat it.",
    ),
}


@dataclass(eq=False)
class Choice:
    """What the options ask for. Models, images and examples are read once for all videos."""

    method: str | None
    model: Path | None
    scores: Path | None
    query: list[str] | None
    avoid: list[str] | None
    weights: dict[str, float] | None
    topic: Path | None
    example: tuple[tuple[Path, Path], ...]
    sampling: dict[str, Any]

    def __post_init__(self) -> None:
        self.trained: Any = None
        if self.model is not None:
            from submodsum.io.models import read_model

            self.trained = read_model(self.model)
        if self.scores is not None and not hasattr(self.trained, "regressor"):
            raise click.UsageError("--scores needs a --model that is visiocity-sum or gygli.")
        self.name = self._implied_method() if self.trained is None else self._model_name()

    @property
    def files(self) -> list[Path | None]:
        return [self.model, self.scores, *(path for pair in self.example for path in pair)]

    @property
    def needs_concepts(self) -> bool:
        return hasattr(self.trained, "focused") or bool(self.query or self.avoid)

    @property
    def model_sampling(self) -> dict[str, Any]:
        """Describe a video's frames as those were that the model was trained on."""
        from submodsum.features import HISTOGRAMS

        kind = getattr(getattr(self.trained, "description", self.trained), "feature_kind", "")
        return {} if kind in ("", HISTOGRAMS) else {"network": kind}

    def summarize(self, video: Features | Annotation, **settings: Any) -> References:
        from submodsum.features import Features
        from submodsum.summarizers.methods import summarize

        if self.scores is not None and isinstance(video, Features):
            video = self._own_scores.attach(video, video.video)
        summary = summarize(video, self._summarizer(video), **settings)
        recorded = {name: getattr(self, name) for name in _METHOD_OF} | {
            "topic": self.topic and str(self.topic),
            "example": [list(map(str, pair)) for pair in self.example],
        }
        summary.settings.update({k: v for k, v in recorded.items() if v}, method=self.name)
        if self.trained is not None:
            summary.settings["model"] = getattr(self.trained, "identity", {"name": self.name})
            summary.settings["in_training"] = self.trained.has_seen(video)
        return summary

    def _model_name(self) -> str:
        allowed = ("query", "avoid") if hasattr(self.trained, "focused") else ()
        for option in ("method", *_METHOD_OF):
            if getattr(self, option) and option not in allowed:
                raise click.UsageError(f"--{option} does not go with a {self.trained.name} model.")
        return self.trained.name

    def _implied_method(self) -> str:
        method = self.method
        for option, owner in _METHOD_OF.items():
            if getattr(self, option):
                if method not in (None, owner):
                    raise click.UsageError(f"--{option} is for the method {owner}, not {method}.")
                method = owner
        if method == "co-archetypes" and not self.topic:
            raise click.UsageError("co-archetypes needs images of the topic: give --topic FOLDER.")
        if isinstance(self.weights, list):
            raise click.UsageError("Name each term in --weights, as in interest=2,uniformity=1.")
        return method or "mixture"

    def _summarizer(self, video: Features | Annotation) -> str | Summarizer:
        from submodsum import summarizers

        if self.trained is not None:
            is_steered = self.query or self.avoid
            return self.trained.focused(self.query, self.avoid) if is_steered else self.trained
        if self.weights or self.query or self.avoid:
            return summarizers.WeightedTerms(self.weights, query=self.query, avoid=self.avoid)
        if self.topic:
            kind = getattr(video, "kind", "") or self.sampling.get("network")
            return summarizers.CoArchetypes(self._topic_rows(kind))
        return self._fitted if self.example else self.name

    @cached_property
    def _own_scores(self) -> Any:
        from submodsum.io.models import OwnScores

        return self.scores and OwnScores(self.scores)

    @cached_property
    def _topic_rows(self) -> Any:
        """A function of the kind of features."""
        from submodsum.features import HISTOGRAMS
        from submodsum.video.extract import describe_images

        folder = Path(self.topic or "")
        return cache(lambda kind: describe_images(folder, None if kind == HISTOGRAMS else kind))

    @cached_property
    def _fitted(self) -> Summarizer:
        from submodsum.summarizers import Interestingness

        return Interestingness.fit(_labelled(*pair, self.sampling) for pair in self.example)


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


method_options = bundle(
    "choice", _OPTIONS, lambda values, others: Choice(**values, sampling=others["sampling"])
)
"""Hands over `choice`. It goes below `sampling_options`, whose result it needs."""

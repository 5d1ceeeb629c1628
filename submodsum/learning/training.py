"""Train a mixture on videos: on their features, or on their annotations."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.evaluation.by_annotation import Measurer
from submodsum.evaluation.datasets import AnnotatedVideo
from submodsum.evaluation.judging import Settings
from submodsum.evaluation.units import unit_intervals
from submodsum.functions.base import SetFunction
from submodsum.learning.appeal import Appeal, Picks
from submodsum.learning.brevity import learn_brevity
from submodsum.learning.examples import Example
from submodsum.learning.folds import Videos
from submodsum.learning.losses import loss_weights
from submodsum.learning.model import (
    FEATURE_TERMS,
    AnnotationMixture,
    FeatureMixture,
    MixtureModel,
    check_features,
    terms_of_features,
)
from submodsum.learning.ratings import learn_ratings, with_ratings
from submodsum.learning.regression import FOLDS, OWN_SCORES, fit_regressor
from submodsum.learning.videos import TrainingVideo, usual_budget
from submodsum.learning.weights import learn_weights
from submodsum.objectives.query import units_with
from submodsum.objectives.terms import RATED_DEFAULT, Terms
from submodsum.parallel import Progress, no_progress
from submodsum.summarizers.interface import Task

ON_FEATURES = {"visiocity-sum": FEATURE_TERMS[:2], "gygli": FEATURE_TERMS}
ON_ANNOTATIONS = ("ratings", "matching")
MIXTURES = ("mixture", *ON_FEATURES, *ON_ANNOTATIONS)
RATINGS_TERMS = (*RATED_DEFAULT, "representativeness")
LEAST_VALIDATION = 3  # fewer videos would choose among the passes by chance
MOST_RIVALS = 16  # for each video, which is plenty for a handful of weights
MATCHED = 20  # references of a video, since each takes an assignment


def train_mixture(
    videos: Videos,
    model: str = "mixture",
    validation: Videos = (),
    *,
    terms: Sequence[str] | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> MixtureModel:
    """Learn to summarize as the videos' references do. `options` are those of `learn_weights`.

    - "visiocity-sum" and "gygli" mix a scorer of features with other terms. The scores are those
      attached by `with_scores`, or else a regressor's.
    - "ratings" learns the concepts' ratings and the generator's weights from annotations.
    - "matching" learns which units people pick, and matches those picks by concept.
    - "mixture" is "visiocity-sum" where there are features. Else it is the one of the last two that
      agrees better with these videos' references.
    """
    model = check_videos([*videos, *validation], model, terms, options)
    if len(validation) < LEAST_VALIDATION:
        videos, validation = [*videos, *validation], ()
    lesson = _Lesson(videos, validation, seed=seed, workers=workers, progress=progress, **options)
    if model in ON_FEATURES:
        return _on_features(lesson, model, terms or ON_FEATURES[model])
    candidates = [] if model == "matching" else _by_ratings(lesson, terms or RATINGS_TERMS)
    if model != "ratings":
        candidates.append(_by_matching(lesson))
    return max(candidates, key=lesson.agreement) if candidates[1:] else candidates[0]


def check_videos(
    videos: Videos, model: str, terms: Sequence[str] | None, options: Mapping[str, Any]
) -> str:
    """Refuse videos that do not fit the model. Returns what "mixture" stands for, if known."""
    if model not in MIXTURES:
        raise unknown_choice("model", model, MIXTURES)
    if not videos:
        raise SubmodsumError("There is no video to train on.")
    loss_weights(options.get("loss", "f1"))
    has_weight_options = bool(terms or options)
    if model == "mixture" and any(video.features is not None for video in videos):
        model = "visiocity-sum"
    elif model == "mixture" and has_weight_options:
        model = "ratings"
    elif model == "matching" and has_weight_options:
        raise SubmodsumError(
            "The matching model has one term, and no weights to learn. "
            "Leave out --terms, --loss, --against and --epochs."
        )
    for video in videos:
        if not any(map(len, video.reference_units)):
            raise SubmodsumError(
                f"{video.name} has no references to learn from, or only empty ones. Make them with "
                "`submodsum gen-gt` and give --references, or add people's summaries, as "
                f"{video.name}.references.json or as user_summary in an h5 file."
            )
        if model in ON_FEATURES:
            first, features = videos[0].need_features(), video.need_features()
            named = replace(features, video=video.name)
            check_features(named, first.rows.shape[1], first.kind, f"{videos[0].name} has")
            if (OWN_SCORES in features.cues) != (OWN_SCORES in first.cues):
                raise SubmodsumError(f"Of {videos[0].name} and {video.name}, only one has scores.")
        elif not any(_annotation(video).concept_sets):
            raise SubmodsumError(f"No unit of {video.name} has a concept. Tag it, or leave it out.")
    for name in terms or ():
        if model in ON_FEATURES and name not in FEATURE_TERMS:
            raise unknown_choice("term for features", name, FEATURE_TERMS)
    return model


class _Lesson:
    """The videos, of which the last may be set aside for validation, and how to learn weights."""

    def __init__(self, videos: Videos, validation: Videos, **options: Any) -> None:
        self.videos, self.n_training, self.options = [*videos, *validation], len(videos), options

    def weights(
        self, functions: Callable[[int, Task], Mapping[str, SetFunction]], loss: str
    ) -> dict[str, Any]:
        """What a model's constructor takes, given each video's normalized terms."""
        examples = []
        for number, video in enumerate(self.videos):
            task, references = video.task(), filter(len, video.reference_units)
            terms = functions(number, task)
            examples.append(Example(terms, references, task.budget, task.costs, video.annotation))
        options: dict[str, Any] = {"loss": loss, "against": "each", "most_rivals": MOST_RIVALS}
        options |= self.options
        learned = learn_weights(
            examples[: self.n_training], validation=examples[self.n_training :], **options
        )
        losses = loss_weights(options["loss"])
        record = {
            "loss": {getattr(part, "__name__", str(part)): w for part, w in losses.items()},
            "against": options["against"],
            "validation": [video.name for video in self.videos[self.n_training :]],
            "kept_pass": learned.best + 1,
            "history": [_rounded(step._asdict()) for step in learned.history],
        }
        return {"weights": _rounded(learned.weights), **self.description(record)}

    def description(self, record: dict[str, Any]) -> dict[str, Any]:
        return {
            "budget": usual_budget(self.videos),
            "seen": tuple(digest for video in self.videos for digest in video.digests),
            "training": {
                "videos": [video.name for video in self.videos],
                "references": sum(len(video.references) for video in self.videos),
                "seed": self.options["seed"],
                **record,
            },
        }

    def agreement(self, model: MixtureModel) -> float:
        """By units and by concepts together, since people may agree in either way."""
        total = 0.0
        for video in self.videos:
            few = replace(video, features=None, references=video.references[:MATCHED], labels=None)
            assert isinstance(few.judged_by, AnnotatedVideo)
            summary = unit_intervals(model(few.task(seed=self.options["seed"])), few.timeline)
            scores = Measurer(few.judged_by, Settings(concept_matching=True)).agreement([summary])
            total += (scores["AF1"] + scores["CM"]).item()
        return total


def _on_features(lesson: _Lesson, name: str, terms: Sequence[str]) -> MixtureModel:
    features = [video.need_features() for video in lesson.videos]
    if OWN_SCORES in features[0].cues:
        regressor, scores = None, [video.cues[OWN_SCORES] for video in features]
    else:
        regressor, scores = fit_regressor(features, [v.importance for v in lesson.videos])
    brevity = learn_brevity(lesson.videos, scores)
    is_annotated = all(video.annotation is not None for video in lesson.videos)
    learned = lesson.weights(
        lambda number, task: terms_of_features(task, scores[number], terms, brevity),
        "combined" if is_annotated and name == "visiocity-sum" else "f1",
    )
    columns, kind = features[0].rows.shape[1], features[0].kind
    return FeatureMixture(
        name=name,
        columns=columns,
        brevity=brevity,
        feature_kind=kind,
        regressor=regressor,
        **learned,
    )


def _by_ratings(lesson: _Lesson, names: Sequence[str]) -> list[MixtureModel]:
    """With learned ratings; and before that with the annotations' own, if they have any."""
    picks = [(_annotation(video), video.unit_shares.mean(axis=0)) for video in lesson.videos]
    ratings = learn_ratings(picks)
    out_of_fold = [
        learn_ratings([p for k, p in enumerate(picks) if k % FOLDS != part] or picks)
        for part in range(min(FOLDS, len(picks)))
    ]
    own = [annotation for annotation, _ in picks]
    relearned = [with_ratings(a, out_of_fold[k % FOLDS]) for k, a in enumerate(own)]

    def model(annotations: list[Annotation]) -> MixtureModel:
        def functions(number: int, task: Task) -> dict[str, SetFunction]:
            terms = Terms(annotations[number], task.costs).of_mixture(names)
            return {name: f.normalized(task.budget, task.costs) for name, f in terms.items()}

        learned = lesson.weights(functions, "f1")
        return AnnotationMixture(
            name="ratings", ratings=ratings, keeps_own_ratings=annotations is own, **learned
        )

    return list(map(model, [own, relearned] if all(a.is_rated for a in own) else [relearned]))


def _by_matching(lesson: _Lesson) -> MixtureModel:
    general = [Picks(_annotation(v), v.unit_shares.sum(axis=0)[None]) for v in lesson.videos]
    focused = [
        Picks(
            _annotation(video),
            np.array([asked.unit_shares.sum(axis=0) for asked in video.by_query.values()]),
            [units_with(query, _annotation(video)) for query in video.by_query],
        )
        for video in lesson.videos
        if video.by_query
    ]
    return AnnotationMixture(
        name="matching",
        weights={"matching": 1.0},
        appeal=Appeal.fit(general),
        query_appeal=Appeal.fit(focused) if focused else None,
        **lesson.description({"queries": sum(len(video.by_query) for video in lesson.videos)}),
    )


def _annotation(video: TrainingVideo) -> Annotation:
    if video.annotation is None:
        raise SubmodsumError(
            f"{video.name} has no annotation, which this model learns from. "
            "For features, use --model visiocity-sum or gygli."
        )
    return video.annotation


def _rounded(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _rounded(value) if isinstance(value, dict) else value and round(value, 6)
        for name, value in values.items()
    }

"""VISIOCITY-SUM as in the paper: a mixture whose importance term is a network's scores."""

from dataclasses import replace
from typing import Any

from submodsum.errors import SubmodsumError
from submodsum.learning.folds import Videos
from submodsum.learning.model import FeatureMixture
from submodsum.learning.regression import with_scores
from submodsum.learning.training import train_mixture
from submodsum.neural.scorer import NeuralScorer


def train_mixture_on(
    scorer: NeuralScorer, videos: Videos, model: str = "visiocity-sum", **options: Any
) -> NeuralScorer:
    """The same network, with a mixture that chooses its summaries. See `train_mixture`.

    Give videos that the network did not train on, such as its validation videos: on the others
    its scores look better than they are.
    """
    scored = [
        replace(v, features=with_scores(v.need_features(), scorer.score(v.need_features())))
        for v in videos
    ]
    mixture = train_mixture(scored, model, **options)
    if not isinstance(mixture, FeatureMixture):
        raise SubmodsumError(f"The {model} model takes no scores. Use visiocity-sum or gygli.")
    description = replace(scorer.description, mixture=mixture, budget=mixture.budget)
    return NeuralScorer(scorer.network, description)

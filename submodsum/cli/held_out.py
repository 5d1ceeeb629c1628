"""The result of cross-validation, as JSON and as a table."""

from collections.abc import Sequence
from typing import Any

from submodsum.cli.terminal import print_table
from submodsum.learning.folds import Fold, Videos
from submodsum.learning.held_out import HeldOut

_RANKS = {"kendall_tau": "Kendall tau", "spearman_rho": "Spearman rho"}


def held_out_document(
    held_out: HeldOut, folds: Sequence[Fold], videos: Videos, budget: str | None
) -> dict[str, Any]:
    means = {who: held_out.means(who) for who in ("model", "random", "references")}
    budgets = sorted({budget or video.budget for video in videos}, key=lambda b: (len(b), b))
    return {
        "n_videos": len(videos),
        "n_tested": len({video for fold in folds for video in fold.test}),
        "budget": "-".join(dict.fromkeys([budgets[0], budgets[-1]])),
        **{name: means["model"].get(name) for name in _RANKS},
        "held_out": means,
        "folds": [
            {part: [video.name for video in members] for part, members in fold._asdict().items()}
            for fold in folds
        ],
        "tests": held_out.tests,
    }


def print_held_out(document: dict[str, Any]) -> None:
    means, folds = document["held_out"], len(document["folds"])
    if not (names := list(means["model"])):
        return
    labels = {"model": document["model"], "random": "random", "references": "references"}
    rows = [
        [labels[who], *(_cell(name, measures.get(name)) for name in names)]
        for who, measures in means.items()
        if measures
    ]
    title = (
        f"Means over {len(document['tests'])} tests of {document['n_tested']} of the "
        f"{document['n_videos']} videos, in {folds} fold{'s' * (folds != 1)} "
        f"({document['setting']}), at a budget of {document['budget']}:"
    )
    print_table(["", *(_RANKS.get(name, name) for name in names)], rows, title)


def _cell(name: str, value: float | None) -> str:
    return "" if value is None else f"{value:z.{3 if name in _RANKS else 1}f}"

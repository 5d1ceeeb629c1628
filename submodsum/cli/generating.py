"""The options that say which references to generate."""

import functools
from collections.abc import Callable
from typing import Any

import click

from submodsum.cli.options import seed_option


def _names(_: click.Context, __: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [_term(name) for name in text.replace(",", " ").split()]


def parse_weights(
    _: click.Context, __: click.Parameter, text: str | None
) -> list[float] | dict[str, float] | None:
    if text is None:
        return None
    pairs = [entry.rpartition("=") for entry in text.split(",")]
    try:
        weights = [float(weight) for _, _, weight in pairs]
    except ValueError:
        weights = []
    named = {
        _term(name): weight for (name, _, _), weight in zip(pairs, weights, strict=False) if name
    }
    if not weights or len(named) not in (0, len(weights)):
        raise click.BadParameter("Write it like 0.7,0.3 or importance=0.7,time_diversity=0.3.")
    return named or weights


def _term(name: str) -> str:
    return name.strip().lower().replace("-", "_")


_OPTIONS = {
    "n": click.option("-n", type=int, default=100, show_default=True, help="How many references."),
    "budget": click.option(
        "--budget",
        default="1%-5%",
        show_default=True,
        help="A summary's length: 5%, 90s, 2:30, 40units, or a range.",
    ),
    "strategy": click.option(
        "--strategy",
        type=click.Choice(["pareto", "nash"], case_sensitive=False),
        default="pareto",
        show_default=True,
        help="Spread over the Pareto front, or stay around the best compromise.",
    ),
    "terms": click.option(
        "--terms",
        callback=_names,
        help="The terms to mix, with commas between: mega_event, importance, time_diversity, "
        "concept_diversity, scene_diversity, similarity_diversity, representativeness.",
    ),
    "weights": click.option(
        "--weights",
        callback=parse_weights,
        help="Fix the mixture: a number for each term, or pairs like importance=0.7.",
    ),
    "max_overlap": click.option(
        "--max-overlap",
        type=float,
        default=0.7,
        show_default=True,
        help="The highest F1 between two references; 1 forbids only duplicates.",
    ),
    "min_quality": click.option(
        "--min-quality",
        type=float,
        default=0.91,
        show_default=True,
        help="The least share of the best value found that a reference must reach.",
    ),
    "events_by_name": click.option(
        "--events-by-name", is_flag=True, help="Rate an event by its name, not by its best unit."
    ),
    "certify": click.option(
        "--certify", is_flag=True, help="Prove each reference's share of the optimum (slower)."
    ),
    "seed": seed_option,
}


def generating_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them over as `generating`: keywords for `generate_references`."""

    @functools.wraps(command)
    def with_generating(**arguments: Any) -> None:
        command(generating={name: arguments.pop(name) for name in _OPTIONS}, **arguments)

    for option in reversed(_OPTIONS.values()):
        option(with_generating)
    return with_generating

"""The options that say which references to generate."""

import csv
from pathlib import Path
from typing import Any

import click

from submodsum import defaults
from submodsum.cli.options import FILE, bundle, seed_option


def parse_names(_: click.Context, __: click.Parameter, text: str | None) -> list[str] | None:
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


def _words(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[str] | None:
    rows = csv.reader((" ".join(text.splitlines()) for text in texts), skipinitialspace=True)
    words = [word.strip() for row in rows for word in row if word.strip()]
    if texts and not words:
        raise click.BadParameter("Name at least one concept or category.")
    return words or None


query_option = click.option(
    "--query",
    multiple=True,
    callback=_words,
    metavar="WORDS",
    help="Concepts or categories to show, with commas between. They get half of the budget.",
)
avoid_option = click.option(
    "--avoid",
    multiple=True,
    callback=_words,
    metavar="WORDS",
    help="Concepts or categories that no chosen unit may have.",
)
model_option = click.option("--model", type=FILE, help="A model that `submodsum train` wrote.")


def _term(name: str) -> str:
    return name.strip().lower().replace("-", "_")


_OPTIONS = {
    "n": click.option(
        "-n",
        type=int,
        default=defaults.N_REFERENCES,
        show_default=True,
        help="How many references.",
    ),
    "budget": click.option(
        "--budget",
        default=defaults.REFERENCE_BUDGET,
        show_default=True,
        help="A summary's length: 5%, 90s, 2:30, 40units, or a range.",
    ),
    "strategy": click.option(
        "--strategy",
        type=click.Choice(["pareto", "nash"], case_sensitive=False),
        default=defaults.STRATEGY,
        show_default=True,
        help="Spread over the Pareto front, or stay around the best compromise.",
    ),
    "terms": click.option(
        "--terms",
        callback=parse_names,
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
        default=defaults.MAX_OVERLAP,
        show_default=True,
        help="The highest F1 between two references; 1 forbids only duplicates.",
    ),
    "min_quality": click.option(
        "--min-quality",
        type=float,
        default=defaults.MIN_QUALITY,
        show_default=True,
        help="The least share of the best value found that a reference must reach.",
    ),
    "events_by_name": click.option(
        "--events-by-name", is_flag=True, help="Rate an event by its name, not by its best unit."
    ),
    "certify": click.option(
        "--certify", is_flag=True, help="Prove each reference's share of the optimum (slower)."
    ),
    "model": model_option,
    "query": query_option,
    "avoid": avoid_option,
    "seed": seed_option,
}


def _with_model_read(values: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    return values | {"model": values["model"] and _taste(values["model"], others.get("output"))}


generating_options = bundle("generating", _OPTIONS, _with_model_read)
"""Hands over `generating`: keywords for `generate_references`."""


def _taste(path: Path, output: str | None) -> Any:
    from submodsum.io.files import check_output
    from submodsum.io.models import is_network, read_model
    from submodsum.learning.model import AnnotationMixture

    if Path(output or "references.json").is_file():
        check_output(output or "references.json", [path])
    if is_network(path) or not isinstance(model := read_model(path), AnnotationMixture):
        raise click.UsageError(
            f"{path} scores features, so it is for `submodsum summarize`. "
            "For gen-gt, train with --model ratings or --model matching."
        )
    return model

"""`submodsum train`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.generating import parse_names, parse_weights
from submodsum.cli.options import FILE, json_option, seed_option, workers_option
from submodsum.cli.reading import reading_files, reading_options_but_segments
from submodsum.cli.terminal import note, print_json, progress_bar
from submodsum.errors import SubmodsumError, unknown_choice

if TYPE_CHECKING:
    from submodsum.cli.trainers import Trainer
    from submodsum.learning.folds import Fold, Videos

PATH = click.Path(path_type=Path)
FOLDS = 5
_OF_MIXTURES = ("loss", "terms", "scores")
_OF_NETWORKS = ("width", "learning_rate", "device")


def _loss(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    if text is None or "=" in text:
        return parse_weights(context, option, text)
    return dict.fromkeys(parse_names(context, option, text) or (), 1.0)


@click.command("train")
@click.argument("dataset", type=PATH)
@click.option(
    "--model",
    default="mixture",
    show_default=True,
    metavar="NAME",
    help="mixture, which picks from visiocity-sum (for features), ratings and matching (for "
    "annotations); one of those; gygli; or a network: vslstm, dpplstm, vasnet, dr-dsn, "
    "dr-dsn-sup, sum-gan, sum-gan-dpp or sum-gan-sup.",
)
@click.option("-o", "--output", type=FILE, help="The model's file.  [default: DATASET-MODEL, here]")
@click.option("--features", type=PATH, help="The feature file, or a folder with one per video.")
@click.option("--references", type=PATH, help="What gen-gt wrote, or people's summaries.")
@click.option(
    "--segments", type=PATH, help="Shots or an h5 file, with features for TVSum or SumMe."
)
@click.option(
    "--against",
    type=click.Choice(["each", "nearest", "merged"], case_sensitive=False),
    help="Learn from each reference, from the nearest, or from one merged.  [default: each]",
)
@click.option("--epochs", type=click.IntRange(1, 10**5), help="Passes over the videos.")
@click.option(
    "--loss",
    callback=_loss,
    help="Of a mixture: f1, importance, continuity, diversity, combined, or pairs like "
    "f1=2,diversity=1.  [default: combined for visiocity-sum with annotations, else f1]",
)
@click.option("--terms", callback=parse_names, help="Of a mixture, with commas between.")
@click.option(
    "--scores",
    type=PATH,
    help="For a mixture, in place of its regressor: a folder with your own scores of each video, "
    "a network's name, to train it in each fold, or a trained network.",
)
@click.option("--width", type=int, help="Of a network's layers.  [default: 64 to 256]")
@click.option("--learning-rate", type=float, help="Of a network.  [default: by its size]")
@click.option("--device", metavar="NAME", help="cpu or cuda.  [default: a GPU where there is one]")
@click.option(
    "--folds",
    type=click.IntRange(min=0),
    help=f"Test each video once, in this many folds; 0 tests nothing.  [default: {FOLDS}]",
)
@click.option("--splits", type=FILE, help="A published split file, in place of true folds.")
@click.option("--extra", type=PATH, multiple=True, help="Another data set, only to train on.")
@click.option(
    "--setting",
    type=click.Choice(["canonical", "augmented", "transfer"], case_sensitive=False),
    help="Train on DATASET, on it and --extra, or on --extra alone.  [default: on all given]",
)
@click.option(
    "--budget",
    help="The length of the tested summaries.  [default: 15%, or that of the references]",
)
@seed_option
@workers_option
@reading_options_but_segments
@json_option
def command(
    dataset: Path,
    model: str,
    output: Path | None,
    features: Path | None,
    references: Path | None,
    segments: Path | None,
    folds: int | None,
    splits: Path | None,
    extra: tuple[Path, ...],
    setting: str | None,
    budget: str | None,
    seed: int,
    reading: dict[str, Any],
    as_json: bool,
    **options: Any,
) -> None:
    """Train a model, and test it on videos that it never saw.

    DATASET is an h5 file, or a folder of annotations or feature files with their references.
    After an interruption, the same command goes on from where a network had got to.
    """
    from submodsum.cli.held_out import held_out_document, print_held_out
    from submodsum.io.files import check_output
    from submodsum.io.models import is_model
    from submodsum.io.training import read_training_videos
    from submodsum.learning.folds import choose_setting, make_fold
    from submodsum.learning.held_out import cross_validate
    from submodsum.timeline import Budget

    if budget is not None:
        Budget.parse(budget)
    given = {name: value for name, value in options.items() if value is not None}
    trainer = _trainer(model, seed=seed, **given)
    output = output or Path(f"{dataset.resolve().stem}-{trainer.name}{trainer.suffix}")
    check_output(
        output, [dataset, segments, splits, options["scores"], *extra, *reading_files(reading)]
    )
    if output.exists() and output.stat().st_size and not is_model(output):
        raise SubmodsumError(f"{output} is not a model, and stays as it is. Name another output.")

    videos = read_training_videos(
        dataset, features=features, references=references, segments=segments, **reading
    )
    videos = list(trainer.adapt(videos))
    datasets = {dataset.resolve().stem: videos}
    for path in extra:
        name = path.resolve().stem
        datasets[str(path) if name in datasets else name] = list(
            trainer.adapt(read_training_videos(path, **reading))
        )
    others = [video for more in list(datasets.values())[1:] for video in more]
    setting = choose_setting(setting or "", others)
    plan = _plan(datasets, others, folds, splits, setting, seed)
    if any(trainer.has_seen(video) for fold in plan for video in fold.test):
        note(
            "The network of --scores has learned from these videos, so the model is not tested. "
            "For a test, give the network's name, as in --scores vasnet."
        )
        plan = []
    if plan and set(videos).isdisjoint(plan[0].train):  # as a split file may have it
        setting = "transfer"
    trainer.prepare(videos + others, output)

    def learn(fold: Fold, title: str) -> Any:
        with progress_bar(title) as progress:
            learned = trainer.learn(fold, progress)
        note(f"{title}: {trainer.outcome(learned)}")
        return learned

    titles = (f"Fold {number} of {len(plan)}" for number in range(1, len(plan) + 1))
    held_out = cross_validate(lambda fold, _: learn(fold, next(titles)), plan, budget, seed)
    if len(plan) == 1:  # whoever fixes the test videos wants the model that has not seen them
        final = held_out.models[0]
    else:
        final = learn(make_fold(videos, (), others, setting, seed), "Final model")
    trainer.write(final, output)

    document: dict[str, Any] = {"model": trainer.name, "output": str(output), "setting": setting}
    document |= held_out_document(held_out, plan, videos, budget) | trainer.document(final)
    if as_json:
        print_json(document)
    else:
        print_held_out(document)
        click.echo(f"Wrote {trainer.name} to {output}.")


def _trainer(model: str, workers: int | None = None, **options: Any) -> Trainer:
    from submodsum.cli.mixture_trainer import MixtureTrainer
    from submodsum.cli.trainers import NetworkMixtureTrainer, NetworkTrainer
    from submodsum.learning.training import MIXTURES
    from submodsum.neural.settings import NETWORKS, network_name

    network, name = network_name(model), model.lower().replace("_", "-")
    if not network and name not in MIXTURES:
        raise unknown_choice("model", model, [*MIXTURES, *NETWORKS])
    scores = options.get("scores")
    if not network and scores and not scores.exists() and (scorer := network_name(str(scores))):
        del options["scores"]
        return NetworkMixtureTrainer(name, scorer, workers, **options)
    for option in options.keys() & (_OF_MIXTURES if network else _OF_NETWORKS):
        raise click.UsageError(f"--{option.replace('_', '-')} does not go with --model {model}.")
    if network:
        return NetworkTrainer(network, **options)
    return MixtureTrainer(name, workers=workers, **options)


def _plan(
    datasets: dict[str, Any],
    others: Videos,
    folds: int | None,
    splits: Path | None,
    setting: str,
    seed: int,
) -> list[Fold]:
    from submodsum.io.datasets.splits import read_splits
    from submodsum.learning.folds import folds_of_splits, plan_folds

    videos = next(iter(datasets.values()))
    if splits is not None:
        if folds is not None:
            raise SubmodsumError("Give --folds or --splits, but not both.")
        return folds_of_splits(read_splits(splits), datasets, setting, seed)
    if folds == 1:
        raise SubmodsumError(
            "One fold leaves nothing to train on. Give 2 or more, or 0 for no test."
        )
    if folds == 0:
        return []
    if not any(len(video.references) or video.annotation for video in videos):
        note("The videos have no references or annotations, so the model is not tested.")
        return []
    if len(videos) == 1 and setting != "transfer":
        note("There is only one video, so the model is not tested.")
        return []
    return plan_folds(videos, folds or FOLDS, extra=others, setting=setting, seed=seed)

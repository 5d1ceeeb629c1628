"""`submodsum train`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.generating import parse_names, parse_weights
from submodsum.cli.judging import print_evaluation
from submodsum.cli.options import FILE, PATH, json_option, seed_option, workers_option
from submodsum.cli.reading import reading_files, reading_options_but_segments
from submodsum.cli.terminal import note, print_json, progress_bar
from submodsum.defaults import AGAINST, FOLDS
from submodsum.errors import SubmodsumError

if TYPE_CHECKING:
    from submodsum.evaluation.result import Evaluation
    from submodsum.learning.folds import Fold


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
    "--segments",
    metavar="METHOD|FILE",
    help="A method of `segment`, or a file or folder of segments. TVSum and SumMe need an h5 file "
    "or a folder of shots, which have features too.  [default: the videos' own]",
)
@click.option(
    "--against",
    type=click.Choice(AGAINST, case_sensitive=False),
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
    segments: str | None,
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
    from submodsum.cli.trainers import choose_trainer
    from submodsum.io.datasets.splits import read_splits
    from submodsum.io.files import check_output
    from submodsum.io.models import is_model
    from submodsum.io.training import read_training_videos
    from submodsum.learning.folds import plan_training
    from submodsum.learning.held_out import check_budget, evaluate_models, evaluate_queries
    from submodsum.timeline import Budget

    if budget is not None:
        Budget.parse(budget)
    given = {name: value for name, value in options.items() if value is not None}
    trainer = choose_trainer(model, seed=seed, **given)
    output = output or Path(f"{dataset.resolve().stem}-{trainer.name}{trainer.suffix}")
    check_output(
        output, [dataset, segments, splits, options["scores"], *extra, *reading_files(reading)]
    )
    if output.exists() and output.stat().st_size and not is_model(output):
        raise SubmodsumError(f"{output} is not a model, and stays as it is. Name another output.")

    parts: dict[str, Any] = {"features": features, "references": references, "segments": segments}
    videos = trainer.adapt(read_training_videos(dataset, **parts, **reading))
    datasets = {dataset.resolve().stem: videos}
    for path in extra:
        name = str(path) if path.resolve().stem in datasets else path.resolve().stem
        datasets[name] = trainer.adapt(read_training_videos(path, **reading))
    listed = None if splits is None else read_splits(splits)
    tests, final, setting = plan_training(datasets, folds, listed, setting or "", seed)
    if any(trainer.has_seen(video) for fold in tests for video in fold.test):
        note(
            "The network of --scores has learned from these videos, so the model is not tested. "
            "For a test, give the network's name, as in --scores vasnet."
        )
        tests = []
    trainer.prepare([video for videos in datasets.values() for video in videos], output)
    tested = [fold.test for fold in tests]
    check_budget(tested, budget)

    def learn(fold: Fold, title: str) -> Any:
        with progress_bar(title) as progress:
            learned = trainer.learn(fold, progress)
        note(f"{title}: {trainer.outcome(learned)}")
        return learned

    models = [learn(fold, f"Fold {k} of {len(tests)}") for k, fold in enumerate(tests, 1)]
    general = for_queries = None
    if tests:
        with progress_bar("Testing") as progress:
            arguments = {trainer.name: models}, tested, budget, seed
            general = evaluate_models(*arguments, progress=progress, workers=options["workers"])
            for_queries = evaluate_queries(*arguments, progress=progress, workers=1)
    # Whoever fixes the test videos wants the model that has not seen them.
    kept = models[0] if len(models) == 1 else learn(final, "Final model")
    trainer.write(kept, output)

    document: dict[str, Any] = {"model": trainer.name, "output": str(output), "setting": setting}
    document |= {"n_videos": len(videos)} | _tests_document(tests, general, for_queries)
    if as_json:
        print_json(document | trainer.document(kept))
        return
    if general:
        click.echo(
            f"Tested {document['n_tested']} of the {len(videos)} videos, in {len(tests)} "
            f"fold{'s' * (len(tests) != 1)} ({setting}):"
        )
        print_evaluation(general)
        if for_queries:
            click.echo("\nFor queries:")
            print_evaluation(for_queries)
    click.echo(f"Wrote {trainer.name} to {output}.")


def _tests_document(
    folds: list[Fold], general: Evaluation | None, for_queries: Evaluation | None
) -> dict[str, Any]:
    measures = general.rows[0].measures if general else {}
    return {
        "n_tested": len(general.videos) if general else 0,
        "kendall_tau": measures.get("tau"),
        "spearman_rho": measures.get("rho"),
        "held_out": general and general.to_dict(per_video=True),
        "held_out_queries": for_queries and for_queries.to_dict(per_video=True),
        "folds": [
            {part: [video.name for video in members] for part, members in fold._asdict().items()}
            for fold in folds
        ],
    }

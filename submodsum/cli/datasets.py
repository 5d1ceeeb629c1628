"""How `gen-gt` ends for many videos."""

from collections import Counter
from dataclasses import asdict

import click

from submodsum.batch.dataset import DatasetRun
from submodsum.cli.terminal import note, print_json, print_table
from submodsum.errors import first_few


def report_dataset(run: DatasetRun, as_json: bool) -> None:
    """Name every failure, and exit with status 1 if there is one."""
    counts = Counter(outcome.status for outcome in run.outcomes)
    done = [outcome for outcome in run.outcomes if outcome.output]
    if skipped := [outcome.name for outcome in run.outcomes if outcome.status == "skipped"]:
        note(f"Passed over, as they are no annotations: {first_few(skipped, 10)}.")
    if as_json:
        joined = run.joined and str(run.joined)
        videos = list(map(asdict, run.outcomes))
        print_json({"folder": str(run.folder), "joined": joined, "videos": videos})
    elif done:
        rows = ([outcome.name, str(outcome.n_references), outcome.status] for outcome in done)
        print_table(["video", "references", "status"], rows)
        click.echo(
            f"{counts['written']} written, {counts['unchanged']} unchanged, {counts['failed']} "
            f"failed. The references are in {run.joined or run.folder}."
        )
    for failure in run.failures:
        note(f"Error: {failure.error}")
    if run.failures:
        raise click.exceptions.Exit(1)

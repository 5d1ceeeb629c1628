"""`submodsum report`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.judging import EXISTING, check_new_output, judging_options
from submodsum.cli.options import FILE
from submodsum.cli.reading import reading_files, reading_options
from submodsum.cli.terminal import note, progress_bar

_OURS = b'<meta name="generator" content="submodsum '


@click.command()
@click.argument("files", metavar="[ANNOTATION] [SUMMARY]...", nargs=-1, type=EXISTING)
@click.option(
    "--annotation", type=EXISTING, help="The annotation, if it is not the first argument."
)
@click.option(
    "--references",
    type=EXISTING,
    help="A file or a folder.  [default: a SUMMARY file that holds several, or else new ones]",
)
@click.option(
    "-o", "--output", type=FILE, default="report.html", show_default=True, help="The page."
)
@click.option(
    "--plots",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also save the plots in this folder, as PDF.",
)
@reading_options
@judging_options
def command(
    files: tuple[Path, ...],
    annotation: Path | None,
    references: Path | None,
    output: Path,
    plots: Path | None,
    reading: dict[str, Any],
    parsing: dict[str, Any],
    judging: dict[str, Any],
) -> None:
    """Write one HTML page about a video's references and summaries. It works offline."""
    from submodsum.errors import require
    from submodsum.io.handwork import spare_others
    from submodsum.io.methods import read_annotated, read_methods
    from submodsum.report.content import Report
    from submodsum.report.page import write_report

    if annotation is None:
        if not files:
            raise click.UsageError("Name the video's annotation.")
        annotation, files = files[0], files[1:]
    check_new_output(output, [annotation, references, *files, *reading_files(reading)])
    spare_others(output, _OURS, "a report")
    if output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"{output}: a report's name ends in .html. For PDF, add --plots.")
    if plots is not None:
        require("matplotlib", "plot")

    dataset = read_annotated(annotation, references, **reading)
    if len(dataset) > 1:
        raise click.ClickException(
            f"{annotation} holds {len(dataset)} videos, and a report is of one. "
            "Name its file, or choose it with --video."
        )
    [video] = dataset
    methods = {name: m[video.name] for name, m in read_methods(files, dataset, **parsing).items()}
    several = [name for name, summaries in methods.items() if len(summaries) > 1]
    theirs = methods.pop(several[0]) if several and references is None else video.references
    if not theirs:
        from submodsum.references.generate import generate_references

        note("There are no --references, so they are generated with the default settings.")
        with progress_bar("Generating references") as progress:
            theirs = generate_references(video.annotation, seed=judging["seed"], progress=progress)

    report = Report.of(video.annotation, theirs, methods, **judging)
    write_report(report, output)
    note(f"Wrote {output}. Open it in a browser.")
    if plots is not None:
        _save_plots(report, plots)


def _save_plots(report: Any, folder: Path) -> None:
    from submodsum.io.files import replacing
    from submodsum.report import plots

    folder.mkdir(parents=True, exist_ok=True)
    figures = {
        "timeline": plots.plot_timeline(report),
        "front": plots.plot_front(report),
        "agreement": plots.plot_agreement(report),
        "measures": plots.plot_measures(report.evaluation),
    }
    for name, figure in figures.items():
        with replacing(folder / f"{name}.pdf") as scratch:
            figure.savefig(scratch, metadata={"CreationDate": None})
    note(f"Wrote {len(figures)} plots to {folder}.")

"""`submodsum validate`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import PATH, json_option
from submodsum.cli.reading import reading_options
from submodsum.cli.terminal import print_json, progress_bar


@click.command()
@click.argument("annotations", nargs=-1, required=True, type=PATH)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@json_option
@reading_options
def command(
    annotations: tuple[Path, ...], strict: bool, as_json: bool, reading: dict[str, Any]
) -> None:
    """Check annotations, or folders of them, and list every fault with its place.

    The exit status is 1 if there is an error, which makes an annotation unusable.
    """
    from submodsum.io.annotations.folders import find_annotations, no_annotations
    from submodsum.io.annotations.options import ReadOptions

    options = ReadOptions(**reading)
    files = [file for source in annotations for file in find_annotations(source, options)]
    reports = []
    with progress_bar("Checking") as progress:
        for done, file in enumerate(files, 1):
            reports += _check(file, options)
            progress(done, len(files))
    if not reports:
        raise no_annotations(annotations[0])
    severities = {finding["severity"] for report in reports for finding in report["findings"]}
    valid = not (severities if strict else "error" in severities)
    if as_json:
        print_json({"valid": valid, "videos": reports})
    else:
        click.echo("\n".join(line for report in reports for line in _lines(report)))
    raise click.exceptions.Exit(0 if valid else 1)


def _check(file: Any, options: Any) -> list[dict[str, Any]]:
    from submodsum.annotations.checks import validate
    from submodsum.annotations.findings import Finding
    from submodsum.errors import SubmodsumError

    try:
        drafts = file.read(options).values()
    except SubmodsumError as error:
        message = str(error).removeprefix(str(file.path)).removeprefix(":").strip()
        return [{"source": str(file.path), "findings": [Finding("error", "", message)._asdict()]}]
    return [
        {
            "source": str(file.path),
            "video": draft.video,
            "intervals": draft.n_intervals,
            "units": len(draft.units),
            "seconds": round(draft.ends[-1], 6) if draft.timed and draft.ends else None,
            "concepts": len(draft.concepts),
            "rated": draft.assemble().is_rated,
            "events": len(draft.events),
            "findings": [finding._asdict() for finding in validate(draft)],
        }
        for draft in drafts
    ]


def _lines(report: dict[str, Any]) -> list[str]:
    from submodsum.timeline import format_clock

    def counted(n: int, noun: str) -> str:
        return f"{n} {noun}{'s' * (n != 1)}"

    findings = report["findings"]
    lines = [
        ": ".join(filter(None, (report["source"], f["place"], f["severity"], f["message"])))
        for f in findings
    ]
    if "video" in report:
        n_errors = sum(finding["severity"] == "error" for finding in findings)
        facts = [
            report["intervals"] and counted(report["intervals"], "interval"),
            counted(report["units"], "unit"),
            report["seconds"] and format_clock(report["seconds"]),
            counted(report["concepts"], "rated concept" if report["rated"] else "unrated concept"),
            counted(report["events"], "event"),
        ]
        verdict = f"{counted(n_errors, 'error')}, {counted(len(findings) - n_errors, 'warning')}"
        lines.append(f"{report['video']}: {', '.join(filter(None, facts))}: {verdict}.")
    return lines

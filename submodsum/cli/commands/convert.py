"""`submodsum convert`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import PATH, json_option
from submodsum.cli.reading import reading_files, reading_options
from submodsum.cli.terminal import note, print_json


@click.command()
@click.argument("annotation", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="A file, or a folder for several videos.  [default: NAME.annotation.json or annotations]",
)
@json_option
@reading_options
def command(annotation: Path, output: Path | None, as_json: bool, reading: dict[str, Any]) -> None:
    """Write an annotation, or a folder of them, as submodsum's own JSON.

    With --json, files are written only if -o is given.
    """
    from submodsum.io.annotations.folders import read_annotations
    from submodsum.io.annotations.native import annotation_document, write_annotation

    dataset = read_annotations(annotation, **reading)
    alone = len(dataset) == 1 and not annotation.is_dir()
    if output is not None or not as_json:
        paths = _paths(list(dataset), output, alone)
        _check(paths, annotation, reading, chosen=output is not None)
        for path, converted in zip(paths, dataset.values(), strict=True):
            write_annotation(converted, path)
            note(f"Wrote {path}: {len(converted)} units, {len(converted.concepts)} concepts.")
    if as_json:
        documents = list(map(annotation_document, dataset.values()))
        print_json(documents[0] if alone else documents)


def _paths(names: list[str], output: Path | None, alone: bool) -> list[Path]:
    if alone and output is not None and output.suffix and not output.is_dir():
        if output.suffix.lower() != ".json":
            raise click.ClickException(f"convert writes JSON. Give {output} the suffix .json.")
        return [output]
    if not alone and output is not None and output.suffix.lower() == ".json":
        raise click.ClickException(
            f"There are {len(names)} videos. Name a folder with -o, or choose one with --video."
        )
    folder = output or Path("." if alone else "annotations")
    paths = [folder / f"{name.removesuffix('.annotation')}.annotation.json" for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    return paths


def _check(paths: list[Path], source: Path, reading: dict[str, Any], chosen: bool) -> None:
    from submodsum.io.annotations.native import FORMAT
    from submodsum.io.files import check_output
    from submodsum.io.handwork import spare_handwork

    for path in paths:
        check_output(path, [source, *reading_files(reading)])
        among_inputs = path.resolve().is_relative_to(source.resolve())
        if path.exists() and (among_inputs or not chosen):
            way_out = "Name another -o." if among_inputs else "Give -o, to replace it or keep both."
            raise click.ClickException(f"{path} exists, and may hold your edits. {way_out}")
        spare_handwork(path, but=FORMAT)

"""`submodsum example`"""

from pathlib import Path

import click

from submodsum.cli.options import FILE


@click.command("example")
@click.option(
    "-o", "--output", type=FILE, default="picnic.json", show_default=True, help="The file to write."
)
def command(output: Path) -> None:
    """Write a made-up annotation to try the other commands on."""
    from submodsum.cli.terminal import note
    from submodsum.errors import SubmodsumError
    from submodsum.io.example import EXAMPLE
    from submodsum.io.files import read_text, write_text

    text = read_text(EXAMPLE)
    if output.is_file() and output.read_bytes() != text.encode():
        raise SubmodsumError(f"{output} exists, and is not the example. Name another with -o.")
    write_text(output, text)
    note(f"Wrote {output}. Try: submodsum gen-gt {output} -n 100")

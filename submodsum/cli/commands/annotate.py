"""`submodsum annotate`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import FILE
from submodsum.cli.reading import reading_options


@click.command()
@click.argument("path", metavar="VIDEO", type=FILE)
@click.option("--annotation", type=FILE, help="Start from this annotation, in any format.")
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="The annotation to save. If it exists, work goes on in it.  "
    "[default: NAME.annotation.json, or --annotation if that is in submodsum's own format]",
)
@click.option(
    "--summary",
    type=FILE,
    help="The file for the summary you mark.  [default: human-summaries/NAME.references.json]",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="The port on 127.0.0.1.  [default: a free one, and the same each time for one file]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@reading_options
def command(
    path: Path,
    annotation: Path | None,
    output: Path | None,
    summary: Path | None,
    port: int | None,
    no_browser: bool,
    reading: dict[str, Any],
) -> None:
    """Annotate a video in the browser, mark a summary, and preview references.

    The units are the video's shots, unless --unit-seconds or --segments says otherwise. Every
    change is saved at once. Run the same command again to go on.
    """
    import contextlib
    import threading
    import webbrowser

    from submodsum.cli.terminal import note, progress_bar
    from submodsum.errors import require

    require("flask", "video")
    from submodsum.annotator.server import annotator
    from submodsum.io.annotations.options import ReadOptions

    files = {"source": annotation, "output": output, "summary": summary}
    with contextlib.ExitStack() as stack:
        with progress_bar("Finding shots") as progress:
            server, store, address, single_use = stack.enter_context(
                annotator(path, ReadOptions(**reading), **files, port=port, progress=progress)
            )
        note(f"Saving {len(store.work.annotation)} units to {store.path}. Stop with Ctrl+C.")
        click.echo(address)
        if not no_browser:  # some browsers keep their caller waiting
            threading.Thread(target=webbrowser.open, args=[single_use], daemon=True).start()
        server.serve_forever()

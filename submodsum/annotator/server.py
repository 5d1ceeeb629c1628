"""From a video and its files to a server that listens on loopback."""

import errno
import logging
import os
import socket
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from werkzeug.serving import BaseWSGIServer, make_server

from submodsum.annotator.app import create_app
from submodsum.annotator.guard import guard
from submodsum.annotator.media import Media
from submodsum.annotator.opening import open_annotation
from submodsum.annotator.store import Store
from submodsum.annotator.workspace import claimed
from submodsum.errors import SubmodsumError, SubmodsumWarning
from submodsum.io.annotations.native import FORMAT, VERSION
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import check_format, check_output, read_json
from submodsum.parallel import Progress, no_progress
from submodsum.video.probe import probe_video

HOST = "127.0.0.1"
SUMMARY_FOLDER = "human-summaries"  # apart from generated references, which may replace each other


class Annotator(NamedTuple):
    server: BaseWSGIServer
    store: Store
    address: str
    single_use_address: str


@contextmanager
def annotator(
    video: Path,
    options: ReadOptions,
    *,
    source: Path | None = None,
    output: Path | None = None,
    summary: Path | None = None,
    port: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Annotator]:
    """A server that is ready for `serve_forever`. `source` is an annotation to start from."""
    output, summary = _files(video, source, output, summary)
    probed = probe_video(video)
    with claimed(output) as workspace, _listen(port, workspace.usual_port) as listener:
        annotation, event_ratings = open_annotation(probed, source, output, options, progress)
        store = Store(annotation, output, summary)
        media = Media(probed, annotation.timeline, workspace.folder)
        app = create_app(store, media, event_ratings)
        ticket = guard(app, workspace.key, public={"asset"})
        port = listener.getsockname()[1]
        logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would show the key
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        with server, warnings.catch_warnings():
            warnings.simplefilter("ignore", SubmodsumWarning)  # a preview may well fall short
            origin = f"http://{HOST}:{port}"
            yield Annotator(server, store, f"{origin}/?key={workspace.key}", origin + ticket)


def _files(
    video: Path, source: Path | None, output: Path | None, summary: Path | None
) -> tuple[Path, Path]:
    if source is not None and not source.is_file():
        raise SubmodsumError(
            f"{source}: there is no such file. To start a new one, name it with -o."
        )
    if output is None:
        in_place = source is not None and _is_ours(source)
        output = source if source and in_place else Path(f"{video.stem}.annotation.json")
    check_output(output, [video])
    if output.exists():
        try:
            check_format(read_json(output), FORMAT, VERSION, output)
        except SubmodsumError as error:
            raise SubmodsumError(
                f"{error}\nIt stays as it is: only an annotation in submodsum's own format is "
                "saved over. Give another -o, and name a file to start from with --annotation."
            ) from error
    elif output.suffix.lower() != ".json":
        raise SubmodsumError(f"{output}: annotations are saved as JSON. End its name with .json.")
    if summary is None:
        name = output.stem.removesuffix(".annotation")
        return output, output.parent / SUMMARY_FOLDER / f"{name}.references.json"
    check_output(summary, [video])
    if summary.resolve() == output.resolve() or summary.suffix.lower() != ".json":
        raise SubmodsumError(f"{summary}: the summary needs a .json file of its own.")
    return output, summary


def _is_ours(path: Path) -> bool:
    try:
        document = read_json(path)
    except SubmodsumError:
        return False
    return isinstance(document, dict) and document.get("format") == FORMAT


def _listen(port: int | None, usual_port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, usual_port if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        cause = os.strerror(error.errno or errno.EADDRINUSE)
        raise SubmodsumError(f"Cannot use port {port}: {cause}. Give another --port.") from error

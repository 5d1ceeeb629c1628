import contextlib
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest

from submodsum.io.annotations.options import ReadOptions

if not all(map(find_spec, ("av", "filelock", "flask", "PIL"))):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Ten shots of one second."""
    from tests.video.clips import shots, write_clip

    return write_clip(tmp_path_factory.mktemp("video") / "clip.mp4", shots([10] * 10))


@pytest.fixture
def opened(clip, tmp_path, monkeypatch):
    """Start the annotator in this process, in an empty folder."""
    from submodsum.annotator.server import annotator

    monkeypatch.chdir(tmp_path)

    def start(video=clip, source=None, output=None, **options):
        files = {"source": source and Path(source), "output": output and Path(output)}
        return annotator(video, ReadOptions(**options), **files, port=0)

    return start


@pytest.fixture
def serve(opened):
    """Start it, and answer requests until the test ends."""
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            running = stack.enter_context(opened(*arguments, **options))
            threading.Thread(target=running.server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(running.server.shutdown)
            return running

        yield start

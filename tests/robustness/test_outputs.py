"""Whatever goes wrong, and whatever -o names, the user's files stay whole."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

resource = pytest.importorskip("resource")
h5py = pytest.importorskip("h5py")
clips = pytest.importorskip("tests.video.clips")

TABLE = "start,end,concept\n0,20.5,pass\n20.5,30,goal\n30,100,crowd\n"
KEYWORDS = {"categories": {"Action": {"keywords": ["pass"], "ratings": [2]}}}
REFERENCES = "gen-gt match.csv -n 2 --fps 25 -o out"
WRITERS = [
    *(f"{REFERENCES}.{suffix}" for suffix in ("json", "csv", "xlsx", "npy", "h5")),
    "convert match.csv -o out.json",
    *(f"features clip.mp4 -o out.{suffix}" for suffix in ("npz", "npy", "h5")),
    *(f"summarize clip.mp4 -o out.{suffix}" for suffix in ("mp4", "mkv", "png", "jpg", "edl")),
]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("match.csv").write_text(TABLE)
    clips.write_clip("clip.mp4", clips.shots([10, 10]))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", WRITERS)
def test_a_disk_that_fills_up_at_any_point(run, command):
    assert run(*command.split()).exit_code == 0
    before, limits = files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    size = Path(command.split()[-1]).stat().st_size
    for room in (0, size // 2, size - 20):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            result = run(*command.split())
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert result.exit_code == 1
        assert "cannot write it" in result.stderr
        assert files() == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("other.csv", TABLE),
        ("ratings.csv", "concept,rating\ngoal,10\n"),
        ("soccer.json", json.dumps(KEYWORDS)),
        ("other.json", '{"format": "submodsum.annotation", "version": 1, "units": []}'),
        ("people.json", '{"format": "submodsum.references", "version": 1, "references": []}'),
    ],
)
@pytest.mark.parametrize("command", ["gen-gt match.csv", "segment clip.mp4"])
def test_no_output_replaces_what_a_person_made(run, command, name, content):
    Path(name).write_text(content)
    assert "stays as it is" in run(*command.split(), "-o", name).stderr
    assert Path(name).read_text() == content


def test_no_output_replaces_data_from_elsewhere(run):
    with h5py.File("public.h5", "w") as file:
        file["video_1/user_summary"] = [[0, 1]]
    np.savez("clip.npz", features=[[1.0]])
    Path("soccer.json").write_text(json.dumps(KEYWORDS))
    before = files()
    assert "stays as it is" in run("features", "clip.mp4", "-o", "public.h5").stderr
    assert "stays as it is" in run("features", "clip.mp4").stderr
    assert "stays as it is" in run("convert", "match.csv", "-o", "soccer.json").stderr
    assert files() == before


@pytest.mark.parametrize("command", [*WRITERS[:5], "segment clip.mp4 -o out.csv"])
def test_an_earlier_output_is_replaced_unless_it_is_protected(run, command):
    assert [run(*command.split()).exit_code for _ in range(2)] == [0, 0]
    Path(command.split()[-1]).chmod(0o444)
    assert "read-only" in run(*command.split()).stderr


@pytest.mark.parametrize(
    "command", ["gen-gt match.csv -o r.npz", "gen-gt match.csv -o -", "ratings match.csv -o r.json"]
)
def test_a_name_that_promises_another_format_is_refused(run, command):
    before = files()
    assert run(*command.split()).exit_code != 0
    assert files() == before


def test_odd_but_clear_requests(run):
    assert run("convert", "match.csv", "-o", "new/").exit_code == 0
    assert Path("new/match.annotation.json").is_file()
    assert run(*f"{REFERENCES}.h5 --stride {10**20}".split()).exit_code == 0


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_nothing_behind(sent):
    os.mkfifo("ready")
    script = """
import time
from submodsum.cli.main import main
from submodsum.io import files

def stall(descriptor):
    open("ready", "w").close()
    time.sleep(60)

files.os.fsync = stall
main(["convert", "match.csv"])
"""
    before = files()
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stderr=subprocess.PIPE,
        text=True,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        Path("ready").read_text()
        process.send_signal(sent)
        assert process.communicate()[1].strip() == "Aborted!"
    assert process.returncode != 0
    assert files() == before

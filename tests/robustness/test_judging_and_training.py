"""Damaged summaries, splits and models give a message, and no output costs the user a file."""

import json
import random
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from tests.learning.planted import write_planted
from tests.robustness.test_damaged_input import damaged, save

resource = pytest.importorskip("resource")
h5py = pytest.importorskip("h5py")

ROUNDS = 20
TABLE = "start,end,concept,rating\n0,20.5,pass,2\n20.5,30,goal,10\n30,100,crowd,1\n"
EVALUATE = "evaluate units.json --annotation match.csv --trials 20"
REPORT = "report match.csv --references references.json --trials 20"
TRAIN = "train set.h5 --folds 0 --epochs 1 --workers 1"
MIXTURE = {"format": "submodsum.mixture", "version": 1, "budget": "15%"}
OURS = {"format": "submodsum.references", "version": 1, "video": "match", "n_units": 50}
CHOSEN = {"units": [1], "segments": [[2, 4]], "weights": {"importance": 1}}
JUDGE = "evaluate {} --annotation match.csv --trials 20 --unit-seconds 2"
JUDGE_SET = "evaluate {} --dataset set.h5 --trials 20 --workers 1"
SAMPLES = {
    "record.json": (JUDGE, {"video": "match", "fps": 2, "n_frames": 200, "frames": [[4, 9]]}),
    "ours.json": (
        "report match.csv --references {} --trials 20 --unit-seconds 2",
        OURS | {"duration": 100, "references": [CHOSEN, CHOSEN]},
    ),
    "of_video.json": (
        JUDGE,
        OURS
        | {"settings": {"frames": [[4, 8]], "n_frames": 200, "fps": "2"}, "references": [CHOSEN]},
    ),
    "theirs.json": (
        JUDGE,
        {"video_name": "match", "num_snippets": 50, "video_fps": 1, "summary": [1, 1, 0], "1": 1},
    ),
    "times.csv": (JUDGE, "video,user,start,end\nmatch,a,0:02,0:09.5\nmatch,b,4,8\n"),
    "ranges.txt": (JUDGE, "0:10-0:20\n0:50 - 0:55\n"),
    "picks.json": (JUDGE_SET, {"video_1": {"scores": [0.5, 0.2], "picks": [0, 150]}}),
    "scores.csv": (JUDGE_SET, "video,frame,score\nvideo_1,0,0.5\nvideo_1,150,0.2\n"),
    "splits.json": (
        JUDGE_SET.format("masks.json") + " --splits {}",
        [{"train_keys": ["video_2"], "test_keys": ["video_1"]}],
    ),
    "splits.yml": (
        JUDGE_SET.format("masks.json") + " --splits {}",
        "- train_keys: [video_2]\n  test_keys:\n  - video_1\n",
    ),
    "features.model.json": (
        "summarize set.h5 --video video_1 --json --model {}",
        MIXTURE
        | {"input": "features", "name": "gygli", "weights": {"importance": 1}, "columns": 2}
        | {"regressor": {"coefficients": [0.5, -1], "intercept": 0.5}, "seen": ["0f"]},
    ),
    "ratings.model.json": (
        "summarize match.csv --json --model {}",
        MIXTURE
        | {"input": "annotation", "name": "ratings", "weights": {"importance": 1}}
        | {"ratings": {"pass": 9, "goal": 1, "crowd": 0}},
    ),
}
NETWORK = pytest.mark.skipif(not find_spec("torch"), reason="needs torch")


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("match.csv").write_text(TABLE)
    Path("units.json").write_text("[1, 3]")
    Path("masks.json").write_text('{"video_1": {"frames": [[0, 30]]}}')
    write_planted("set.h5", n_videos=3, n_steps=20, n_features=2)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file(run, name):
    command, sample = SAMPLES[name]
    arguments, draw = command.format(name).split(), random.Random(name)
    save(Path(name), sample)
    assert (result := run(*arguments)).exit_code == 0, result.stderr
    hopeless = ["", "[" * 1100, '{"a":' * 900 + "1" + "}" * 900, "x" * 10**5]
    for content in [*hopeless, *(damaged(sample, draw) for _ in range(ROUNDS))]:
        save(Path(name), content)
        result = run(*arguments)
        assert result.exit_code != 0 or content not in hopeless
        assert len(result.stderr) < 2000
        assert "nan" not in result.stdout.lower().split()


@NETWORK
def test_a_damaged_network(run):
    run(*TRAIN.split(), "--model", "vasnet", "--width", 4, "-o", "net")
    whole, draw = Path("net").read_bytes(), random.Random(0)
    size = int.from_bytes(whole[:8], "little")
    header = json.loads(whole[8 : 8 + size])
    description = json.loads(header["__metadata__"]["submodsum"])
    arguments = ["summarize", "set.h5", "--video", "video_1", "--json", "--model", "net"]
    for end in (0, 8, size, len(whole) - 1):
        Path("net").write_bytes(whole[:end])
        assert "Error: net" in run(*arguments).stderr
    for _ in range(ROUNDS):
        text = json.dumps(header | {"__metadata__": {"submodsum": damaged(description, draw)}})
        Path("net").write_bytes(len(text).to_bytes(8, "little") + text.encode() + whole[8 + size :])
        result = run(*arguments)
        assert "Error: " in result.stderr or json.loads(result.stdout)["references"]


@pytest.mark.parametrize(
    "command",
    [
        *(f"{EVALUATE} -o out.{suffix}" for suffix in ("json", "csv", "xlsx", "tex")),
        f"{REPORT} -o out.html",
        f"{TRAIN} -o out.json",
        pytest.param(f"{TRAIN} --model vasnet --width 4 -o out.safetensors", marks=NETWORK),
    ],
)
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_output(run, command, monkeypatch):
    run("gen-gt", "match.csv", "-n", 2)
    assert [run(*command.split()).exit_code for _ in range(2)] == [0, 0]
    before, limits = files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    size = Path(command.split()[-1]).stat().st_size
    for room in (0, size - 20):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            result = run(*command.split())
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert "cannot write it" in result.stderr
        assert files() == before

    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupt)
    assert "Aborted!" in run(*command.split()).stderr
    assert files() == before


@pytest.mark.parametrize("command", [EVALUATE, REPORT, TRAIN])
@pytest.mark.parametrize("name", ["other.csv", "other.json", "paper.tex", "index.html"])
def test_no_output_replaces_a_file_of_another_kind(run, command, name):
    Path("references.json").write_text(json.dumps(OURS | {"settings": {}, "references": [CHOSEN]}))
    shutil.copy("references.json" if name == "other.json" else "match.csv", name)
    before = files()
    assert run(*command.split(), "-o", name).exit_code != 0
    assert files() == before


@pytest.mark.parametrize("missing", ["user_summary", "user_summary gtscore"])
def test_an_h5_file_without_people(run, missing):
    with h5py.File("set.h5", "r+") as file:
        scores = {key: group["gtscore"][()] for key, group in file.items()}
        for key, group in file.items():
            group["gtsummary"] = scores[key] == scores[key].max()  # one keyframe
            for name in missing.split():
                del group[name]
    np.savez("scores.npz", **scores)
    method = json.loads(run(*JUDGE_SET.format("scores.npz").split(), "--json").stdout)["rows"][0]
    assert method["measures"]["tau"] > (0.3 if "gtscore" in missing else 0.999)
    assert run(*TRAIN.split()).exit_code == 0


def test_one_video_of_a_data_set_is_chosen_by_name(run):
    np.save("mine.npy", np.linspace(0, 1, 20))
    result = run(*JUDGE_SET.format("mine.npy").split(), "--video", "video_2", "--json")
    assert json.loads(result.stdout)["videos"] == ["video_2"]


def test_a_binary_file_is_not_taken_for_a_model(run):
    assert "`submodsum train` wrote" in run("summarize", "match.csv", "--model", "set.h5").stderr


def test_ranks_are_not_taken_for_all_the_units(run):
    np.save("ranks.npy", np.random.default_rng(0).permutation(50))
    assert "--form scores" in run(*JUDGE.format("ranks.npy").split()).stderr
    assert run(*JUDGE.format("ranks.npy").split(), "--form", "scores").exit_code == 0

import json

import pytest

from recipes.simulation import simulate_videos, write_videos
from submodsum import read_references
from submodsum.io.networks import read_network
from submodsum.summarizers.interface import Task
from tests.learning.planted import write_planted


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["vslstm", "vasnet"])
def test_default_settings_rank_held_out_videos(run, name, tmp_path):
    pytest.importorskip("h5py")
    result = run("train", write_planted("smooth.h5"), "--model", name, "--epochs", 20, "--json")
    document = json.loads(result.stdout)
    assert document["kendall_tau"] >= 0.5
    ours, random, *_ = document["held_out"]["rows"]
    assert ours["measures"]["tau"] == document["kendall_tau"]
    assert abs(random["measures"]["tau"]) < 0.05
    assert len(ours["per_video"]) == document["n_tested"] == 15
    assert {path.name for path in tmp_path.iterdir()} == {"smooth.h5", document["output"]}


def test_with_one_split_the_saved_model_has_not_seen_its_test_videos(run, small_h5, tmp_path):
    split = {"train_keys": ["video_1", "video_2", "video_3"], "test_keys": ["video_5"]}
    (tmp_path / "s.json").write_text(json.dumps([split]))
    result = run(
        "train", small_h5, "--model", "VASNet", "--epochs", 1, "--splits", "s.json", "-o", "m"
    )
    assert "Tested 1 of the 5 videos" in result.stdout and "random" in result.stdout
    record = read_network("m").description
    assert sorted(record.trained_on + record.validated_on) == split["train_keys"]


@pytest.mark.parametrize(("setting", "seen"), [("augmented", 8), ("transfer", 3)])
def test_other_data_sets_add_to_the_training_or_replace_it(run, small_h5, setting, seen):
    extra = write_planted("more.h5", n_videos=3, n_steps=24, n_features=6, seed=1)
    options = ["--extra", extra, "--setting", setting, "--epochs", 1, "--json"]
    document = json.loads(run("train", small_h5, "--model", "vasnet", *options).stdout)
    assert document["n_tested"] == 5
    assert len(document["training"]["trained_on"] + document["training"]["validated_on"]) == seen


def test_the_same_command_goes_on_after_an_interruption(run, small_h5, tmp_path, monkeypatch):
    from submodsum.io import networks

    def interrupt(*_):
        raise KeyboardInterrupt

    command = ["train", small_h5, "--model", "vasnet", "--epochs", 2, "--folds", 2, "-o", "m"]
    with monkeypatch.context() as patch:
        patch.setattr(networks, "write_network", interrupt)
        assert run(*command).exit_code == 1
    assert run(*command).stderr.count("Resuming") == 3
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "vslstn"], "Did you mean 'vslstm'?"),
        (["--model", "vslstm", "--folds", 1], "2 or more"),
        (["--model", "vslstm", "--width", 10**9], "width"),
        (["--model", "vslstm", "--learning-rate", "nan"], "learning rate"),
        (["--model", "vslstm", "--budget", "1%"], "fits"),
        (["--model", "vslstm", "-o", "notes.txt"], "stays as it is"),
    ],
)
def test_bad_requests_end_before_any_training(run, small_h5, tmp_path, options, message):
    (tmp_path / "notes.txt").write_text("keep")
    result = run("train", small_h5, *options)
    assert result.exit_code == 1 and message in result.stderr and "Fold" not in result.stderr
    assert (tmp_path / "notes.txt").read_text() == "keep"


@pytest.mark.parametrize("options", [["--model", "dr-dsn"], ["--scores", "vasnet"]])
def test_a_model_trains_on_generated_references_and_summarizes_a_new_video(run, tmp_path, options):
    *known, new = simulate_videos(4, minutes=5, dimensions=8)
    write_videos(known, tmp_path / "known")
    write_videos([new], tmp_path / "new")
    assert run("gen-gt", "known", "-n", 3, "--budget", "10%", "--workers", 1).exit_code == 0
    options = [*options, "--references", "references", "--epochs", 2, "--folds", 2, "-o", "m"]
    document = json.loads(run("train", "known", *options, "--json").stdout)
    assert {"AF1", "MF1", "IMP", "DT", "DC", "DSi"} <= set(
        document["held_out"]["rows"][0]["measures"]
    )
    assert ("weights" in document) == ("--scores" in options)

    assert run("summarize", "new/video_4.npz", "--model", "m", "-o", "s.json").exit_code == 0
    [summary] = read_references("s.json")
    assert list(summary.units) == sorted(read_network("m")(Task.of(new.features, "10%")))
    assert summary.length == 30
    assert "IMP" in run("evaluate", "s.json", "--annotation", "new/video_4.json").stdout


def test_a_mixture_is_not_tested_on_videos_that_its_network_has_seen(run, small_h5):
    run("train", small_h5, "--model", "vasnet", "--epochs", 1, "--folds", 0, "-o", "m")
    other = write_planted("other.h5", n_videos=2, n_steps=24, n_features=6, seed=1)
    tested = [
        json.loads(run("train", data, "--scores", "m", "--json").stdout)["n_tested"]
        for data in (small_h5, other)
    ]
    assert tested == [0, 2]

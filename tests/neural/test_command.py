import json

import pytest

from submodsum.io.networks import read_network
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
    assert abs(document["held_out"]["random"]["kendall_tau"]) < 0.05
    assert len(document["tests"]) == document["n_tested"] == 15
    assert {path.name for path in tmp_path.iterdir()} == {"smooth.h5", document["output"]}


def test_with_one_split_the_saved_model_has_not_seen_its_test_videos(run, small_h5, tmp_path):
    split = {"train_keys": ["video_1", "video_2", "video_3"], "test_keys": ["video_5"]}
    (tmp_path / "s.json").write_text(json.dumps([split]))
    result = run(
        "train", small_h5, "--model", "VASNet", "--epochs", 1, "--splits", "s.json", "-o", "m"
    )
    assert "1 tests of 1 of the 5 videos" in result.stdout and "random" in result.stdout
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

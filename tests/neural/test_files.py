"""Model files and checkpoints."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from submodsum import SubmodsumError
from submodsum.errors import SubmodsumWarning
from submodsum.io.networks import CheckpointFolder, is_network, read_network, write_network
from submodsum.neural import train_network, training
from submodsum.neural.settings import NETWORKS

TINY = {"epochs": 4, "width": 4}


def stop_at(last):
    def progress(done, total):
        if done == last:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("name", NETWORKS)
def test_an_interrupted_run_resumes_to_the_same_file(name, videos, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SAVING_SHARE", np.inf)  # a checkpoint after every epoch
    videos, steps = videos[:3], []
    whole = train_network(name, videos, **TINY)
    options = {"checkpoints": CheckpointFolder(tmp_path / "checkpoints"), **TINY}
    with pytest.raises(KeyboardInterrupt):
        train_network(name, videos, progress=stop_at(5), **options)
    resumed = train_network(name, videos, progress=lambda done, _: steps.append(done), **options)
    assert steps == [5, 6, 7, 8]

    write_network(whole, tmp_path / "whole")
    write_network(resumed, tmp_path / "resumed")
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "resumed").read_bytes()
    read = read_network(tmp_path / "whole")
    assert read.description == whole.description
    assert np.array_equal(read.score(videos[0].features), whole.score(videos[0].features))


def test_a_checkpoint_serves_only_the_same_videos_and_settings(videos, tmp_path):
    def steps(videos, **options):
        done, folder = [], CheckpointFolder(tmp_path)
        options |= {"checkpoints": folder, "progress": lambda *_: done.append(1), **TINY}
        train_network("vasnet", videos, **options)
        return len(done)

    assert [steps(videos), steps(videos)] == [16, 0]
    [checkpoint] = tmp_path.iterdir()
    assert steps(videos, seed=1) == 16
    assert steps([replace(videos[0], frame_scores=videos[1].frame_scores), *videos[1:]]) == 16
    checkpoint.write_bytes(checkpoint.read_bytes()[:-9])
    with pytest.warns(SubmodsumWarning, match="afresh"):
        assert steps(videos) == 16


@pytest.fixture
def model(videos, tmp_path):
    write_network(train_network("vslstm", videos, epochs=1, width=4), tmp_path / "m")
    return tmp_path / "m"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade"),
        ({"format": "other"}, "expected"),
        ({"n_features": 7}, "not the weights"),
        ({"n_features": 10**12}, "expected from 1"),
        ({"settings": {"network": "vasnet"}}, "not the weights"),
        ({"settings": {"network": "os.system"}}, "Unknown network"),
        ({"history": "none"}, "history"),
    ],
)
def test_a_wrong_description_is_refused(model, change, message):
    with safe_open(model, "pt") as file:
        description = json.loads(file.metadata()["submodsum"])
    other = model.with_name("other")
    save_file(load_file(model), other, {"submodsum": json.dumps(description | change)})
    with pytest.raises(SubmodsumError, match=message):
        read_network(other)


def test_other_files_are_refused_and_no_pickle_is_loaded(model):
    assert is_network(model)
    content = model.read_bytes()
    for length in (0, 5, 100, len(content) - 1):
        model.write_bytes(content[:length])
        with pytest.raises(SubmodsumError, match="not a whole"):
            read_network(model)
    torch.save({"weight": torch.ones(2)}, model)
    assert not is_network(model)
    with pytest.raises(SubmodsumError, match="not a whole"):
        read_network(model)
    save_file({"weight": torch.ones(2)}, model)
    with pytest.raises(SubmodsumError, match=r"submodsum\.network"):
        read_network(model)


def test_a_model_refuses_features_of_another_size(model):
    with pytest.raises(SubmodsumError, match=r"has 3 columns .* trained on 6"):
        read_network(model).score(np.ones((9, 3)))

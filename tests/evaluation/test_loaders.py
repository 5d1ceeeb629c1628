"""The loaders, on small files in each data set's layout."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from submodsum import SubmodsumError
from submodsum.io import datasets


@pytest.fixture(autouse=True)
def summe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("summe/GT").mkdir(parents=True)
    users = np.zeros((300, 2), np.uint8)
    users[:10, 0], users[50:60, 0], users[5:15, 1] = 1, 2, 1  # each segment has its own number
    savemat("summe/GT/Bike Polo.mat", {"user_score": users, "FPS": np.uint8(30)})


def write_shots(durations):
    Path("shots/Bike_Polo").mkdir(parents=True)
    np.save("shots/Bike_Polo/shots_durations.npy", np.array(durations, np.int32))
    np.save("shots/Bike_Polo/shots_features.npy", np.eye(len(durations)))


def test_shots_line_up_by_a_loose_name_and_the_last_takes_up_spare_frames():
    write_shots([100, 198])
    video = datasets.read_dataset("summe", "shots")["bike-polo"]
    assert video.user_summaries.sum(axis=1).tolist() == [20, 10]
    assert (video.lengths.tolist(), video.features.picks.tolist()) == ([100, 200], [0, 100])


def test_shots_of_another_video_are_refused_with_both_counts():
    write_shots([100, 197])
    with pytest.raises(SubmodsumError, match="300 frames in SumMe, but Bike_Polo has 297"):
        datasets.read_dataset("summe", "shots")


@pytest.mark.parametrize("size", [0, 20, 140])
def test_a_truncated_file_is_named(size):
    path = Path("summe/GT/Bike Polo.mat")
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(SubmodsumError, match=r"Polo\.mat: not a SumMe file"):
        datasets.read_dataset("summe")


def test_splits_keep_the_data_set_only_where_they_mix_several_and_must_not_leak():
    def read(train, test):
        Path("s.json").write_text(json.dumps([{"train_keys": [train], "test_keys": [test]}]))
        return datasets.read_splits("s.json")[0][:2]

    assert read("../a.h5/video_1", "../a.h5/video_2") == (("video_1",), ("video_2",))
    assert read("../a.h5/video_1", "b/video_1") == (("a/video_1",), ("b/video_1",))
    with pytest.raises(SubmodsumError, match="tests on video_1, and trains on it too"):
        read("video_1", "video_1")

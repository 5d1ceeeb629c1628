from fractions import Fraction

import numpy as np
import pytest

from submodsum.errors import SubmodsumError
from submodsum.io.h5 import VideoRecord, read_h5, read_h5_video, segments_between, write_h5

h5py = pytest.importorskip("h5py")


def test_d1_fields_of_ones_own_video(tmp_path):
    record = VideoRecord(
        8,
        "café",
        Fraction(30000, 1001),
        picks=np.arange(0, 8, 3),
        segments=segments_between([4], 8),
        gtscore=np.array([0.2, 0.8, 0.5]),
    )
    write_h5([record], tmp_path / "d.h5")
    with h5py.File(tmp_path / "d.h5") as file:
        group = file["video_1"]
        assert group["picks"][()].tolist() == [0, 3, 6]
        assert (group["n_steps"][()], group["n_frames"][()]) == (3, 8)
        assert group["change_points"][()].tolist() == [[0, 3], [4, 7]]
        assert group["n_frame_per_seg"][()].tolist() == [4, 4]
    back = read_h5_video(tmp_path / "d.h5")
    assert (back.name, back.fps, back.user_summary) == ("café", record.fps, None)
    assert back.segments.tolist() == [[0, 4], [4, 8]]
    assert back.gtscore == pytest.approx([0.2, 0.8, 0.5])


def test_d3_videos_go_by_key_or_name_and_lengths_must_agree(tmp_path):
    path = tmp_path / "d.h5"
    write_h5((VideoRecord(30 * i, f"clip {i}") for i in range(1, 13)), path)
    assert list(read_h5(path))[2] == "video_3"
    assert read_h5_video(path, "video_3").n_frames == read_h5_video(path, "clip 3").n_frames == 90
    with pytest.raises(SubmodsumError, match="90 frames, but the video has 60"):
        read_h5_video(path, "video_3", n_frames=60)
    with pytest.raises(SubmodsumError, match="12 videos fit"):
        read_h5_video(path)


def test_d4_a_failure_leaves_no_half_written_file(tmp_path):
    def records():
        yield VideoRecord(5)
        yield VideoRecord(0)

    with pytest.raises(SubmodsumError, match="n_frames is 0"):
        write_h5(records(), tmp_path / "d.h5")
    assert not list(tmp_path.iterdir())


def foreign(path, **arrays):
    with h5py.File(path, "w") as file:
        for name, array in {"n_frames": 200, **arrays}.items():
            file[f"video_1/{name}"] = array
    return path


@pytest.mark.parametrize("dtype", ["u1", "i4", "f4"])
def test_any_numeric_type_is_read(tmp_path, dtype):
    arrays = {"n_frames": [200], "picks": [[0], [150]], "change_points": [[0, 99], [100, 199]]}
    arrays["user_summary"] = [[3] * 100 + [0] * 100]
    path = foreign(tmp_path / "d.h5", **{k: np.array(v, dtype) for k, v in arrays.items()})
    record = read_h5_video(path)
    assert record.picks.tolist() == [0, 150]
    assert record.n_frame_per_seg.tolist() == [100, 100]
    assert record.user_summary.sum() == 100


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"picks": [0, 200]}, "picks must be rising"),
        ({"picks": [0.5]}, "whole numbers"),
        ({"picks": [0, 1], "gtscore": [1.0]}, "picks has 2, gtscore has 1"),
        ({"gtscore": [np.nan]}, "NaN"),
        ({"user_summary": np.zeros((2, 9))}, r"\(2, 9\), but there are 200"),
        ({"change_points": [[0, 50], [50, 199]]}, "without overlap"),
        ({"features": "text"}, "does not hold numbers"),
    ],
)
def test_records_that_do_not_fit_together_are_refused(tmp_path, arrays, message):
    with pytest.raises(SubmodsumError, match=f"d.h5: video_1: .*{message}"):
        read_h5(foreign(tmp_path / "d.h5", **arrays))


def test_a_truncated_file_is_named(tmp_path):
    path = foreign(tmp_path / "d.h5")
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SubmodsumError, match="damaged"):
        read_h5(path)


def test_an_array_that_would_fill_the_memory_is_refused_unread(tmp_path):
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file.create_dataset("video_1/user_summary", (9_000_000, 200), "f8", chunks=True)
    with pytest.raises(SubmodsumError, match="video_1: user_summary takes more than 2 GiB"):
        read_h5(tmp_path / "t.h5")

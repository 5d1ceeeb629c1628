from fractions import Fraction

import numpy as np
import pytest

from submodsum.errors import SubmodsumError
from submodsum.features import Clock, Features
from submodsum.io.features import read_features, write_features
from submodsum.timeline import format_clock


@pytest.fixture
def features():
    clock = Clock(4, Fraction(4, 3), np.array([0, 0.5, 0.6, 2, 3]))
    cues = {"motion": np.array([0.0, 0.5])}
    rows = np.eye(2, dtype=np.float32)
    return Features(rows, np.array([0, 3]), clock, np.array([2]), "é", "colour", cues, {"rate": 2})


def test_npz_keeps_the_whole_record(features, tmp_path):
    write_features(features, tmp_path / "a.npz")
    read = read_features(tmp_path / "a.npz")
    assert np.array_equal(read.rows, features.rows)
    assert read.times.tolist() == [0, 2]
    assert read.change_points.tolist() == [[0, 1], [2, 3]]
    assert read.cues["motion"].tolist() == [0, 0.5]
    assert (read.video, read.kind, read.fps) == ("é", "colour", Fraction(4, 3))
    assert read.settings == {"rate": 2}


def test_a_bare_table_has_a_frame_per_row(tmp_path):
    np.save(tmp_path / "a.npy", np.arange(6).reshape(3, 2))
    np.savez(tmp_path / "b.npz", np.ones(3))
    assert read_features(tmp_path / "a.npy", fps=2).times.tolist() == [0, 0.5, 1]
    assert read_features(tmp_path / "b.npz").fps is None


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.array([{}]), "pickled"),
        (np.array([[1.0], [np.nan]]), "Row 1"),
        (np.zeros((0, 3)), r"shape \(0, 3\)"),
        (np.zeros((2, 2, 2)), "one row per frame"),
        (np.array(["a"]), "table of numbers"),
    ],
)
def test_bad_tables_are_refused(table, cause, tmp_path):
    np.save(tmp_path / "a.npy", table)
    with pytest.raises(SubmodsumError, match=f"a.npy: .*{cause}"):
        read_features(tmp_path / "a.npy")


@pytest.mark.parametrize("name", ["a.npz", "a.npy"])
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.99])
def test_truncated_files_are_refused(features, name, share, tmp_path):
    path = tmp_path / name
    write_features(features, path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(SubmodsumError, match="cut short"):
        read_features(path)


def test_ntsc_times_are_exact():
    clock = Clock(100_000, Fraction(24000, 1001))
    assert clock.seconds(86_400) == 3603.6
    assert clock.frames([0.041, 0.041708, 0.042, 3603.6]).tolist() == [1, 1, 1, 86_400]


def test_no_clock_time_shows_sixty_seconds():
    assert format_clock(float(Clock(9000, Fraction(30000, 1001)).seconds(8991))) == "00:05:00.000"


def test_a_damaged_byte_anywhere_gives_no_traceback(features, tmp_path):
    write_features(features, path := tmp_path / "a.npz")
    whole, refusals = path.read_bytes(), 0
    for at in range(0, len(whole), 7):
        path.write_bytes(whole[:at] + b"\x63" + whole[at + 1 :])
        try:
            assert np.array_equal(read_features(path).rows, features.rows)
        except SubmodsumError:
            refusals += 1
    assert refusals > 100

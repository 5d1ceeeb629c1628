import json
from fractions import Fraction

import numpy as np
import pytest

from submodsum import SubmodsumError, export_references, read_annotation
from submodsum.evaluation.selection import segment_means, spread_scores
from submodsum.features import Clock, Features
from submodsum.io.features import write_features
from submodsum.io.h5 import VideoRecord, read_h5_video, write_h5
from submodsum.io.summaries import read_summaries, summary_files
from submodsum.references.model import Reference, References

pytest.importorskip("h5py")


def annotated(tmp_path, rows, **options):
    (tmp_path / "clip.csv").write_text(f"start,end,concept\n{rows}")
    return read_annotation(tmp_path / "clip.csv", **options)


def references_of(annotation, *summaries):
    chosen = tuple(Reference.of(units, annotation.timeline) for units in summaries)
    return References(annotation.video, len(annotation), chosen)


@pytest.fixture
def clip(tmp_path):
    """Sixty frames in six units."""
    annotation = annotated(tmp_path, "0,2,=1+1\n2,6,b\n", unit_seconds=1, fps=10)
    return references_of(annotation, [0, 1, 4], [5], [2, 4]), annotation


@pytest.mark.parametrize("name", ["r.json", "r.csv", "r.tsv", "r.xlsx", "r.npy", "r.h5", "folder"])
def test_all_that_we_write_reads_back(tmp_path, clip, name):
    references, annotation = clip
    path = tmp_path / name
    export_references(references, annotation, path, None if path.suffix else "visiocity")
    paths = [path] if path.suffix else summary_files(path)
    summaries = [summary for path in paths for summary in read_summaries(path)]
    assert [summary.intervals(annotation.timeline).tolist() for summary in summaries] == [
        [[0, 2], [4, 5]],
        [[5, 6]],
        [[2, 3], [4, 5]],
    ]


def test_the_table_keeps_formulas_as_text(tmp_path, clip):
    export_references(*clip, tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_text().splitlines()[:2] == [
        "video,reference,unit,start,end,concepts",
        "clip,0,0,0.0,1.0,'=1+1",
    ]


def test_visiocity_counts_from_one_and_does_not_mix_runs(tmp_path, clip):
    references, annotation = clip
    folder = tmp_path / "summaries"
    export_references(references, annotation, folder, "visiocity")
    (folder / "reference_009.json").write_text("{}")
    export_references(references_of(annotation, [0, 5]), annotation, folder, "visiocity")
    assert sorted(p.name for p in folder.iterdir()) == ["reference_001.json", "reference_009.json"]
    summary = json.loads((folder / "reference_001.json").read_text())
    assert {key: value for key, value in summary.items() if key.isdigit()} == {"1": {}, "6": {}}
    assert summary["summary"] == [1] * 10 + [0] * 40 + [1] * 10
    assert (summary["summary_num_frames"], summary["video_num_frames"]) == (20, 60)


def test_d1_picks_and_change_points(tmp_path):
    annotation = annotated(tmp_path, "0,4,a\n4,8,b\n", segments=[4], fps=1)
    export_references(references_of(annotation, [0]), annotation, tmp_path / "d.h5", stride=3)
    record = read_h5_video(tmp_path / "d.h5")
    assert record.picks.tolist() == [0, 3, 6]
    assert record.change_points.tolist() == [[0, 3], [4, 7]]
    scores = spread_scores([0.2, 0.8, 0.5], record.picks, record.n_frames)
    assert scores.tolist() == [0.2, 0.2, 0.2, 0.8, 0.8, 0.8, 0.5, 0.5]
    assert segment_means(scores, record.n_frame_per_seg) == pytest.approx([0.35, 0.65])


def test_d2_label_fields(tmp_path):
    annotation = annotated(tmp_path, "0,6,a\n", unit_seconds=1, fps=1)
    users = references_of(annotation, [0, 1, 2], [2, 3, 4])
    export_references(users, annotation, tmp_path / "d.h5", stride=2)
    record = read_h5_video(tmp_path / "d.h5")
    assert record.user_summary.tolist() == [[1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 1, 0]]
    assert record.gtscore.tolist() == [0.5, 1, 0.5]
    assert record.gtsummary.tolist() == [1, 1, 1]  # F = 0.8, against 0.75 for two of the three


def test_features_come_from_any_kind_of_file(tmp_path, clip):
    rows, picks = np.arange(8.0).reshape(4, 2), np.array([0, 15, 30, 45])
    np.save(tmp_path / "f.npy", rows)
    write_features(Features(rows, picks, Clock(61, Fraction(10))), tmp_path / "f.npz")
    write_h5([VideoRecord(9), VideoRecord(60, "clip", None, picks, rows)], tmp_path / "f.h5")
    for name, n_frames in (("f.npy", 60), ("f.npz", 61), ("f.h5", 60)):
        export_references(*clip, tmp_path / "d.h5", features=tmp_path / name)
        record = read_h5_video(tmp_path / "d.h5")
        assert (record.features == rows).all() and (record.picks == picks).all()
        assert record.n_frames == record.n_frame_per_seg.sum() == n_frames


def test_d3_features_of_another_video_are_refused(tmp_path, clip):
    other = VideoRecord(90, "clip", picks=np.arange(0, 90, 15), features=np.ones((6, 2)))
    write_h5([other], tmp_path / "f.h5")
    np.save(tmp_path / "f.npy", other.features)
    for name, message in (("f.h5", "90 frames, but clip has 60"), ("f.npy", "6 rows, but 60")):
        with pytest.raises(SubmodsumError, match=message):
            export_references(*clip, tmp_path / "d.h5", features=tmp_path / name)
    assert not (tmp_path / "d.h5").exists()


def test_ntsc_frames_do_not_drift(tmp_path):
    annotation = annotated(tmp_path, "0,3603.6,a\n3603.6,3605,b\n", segments=[3603.6], fps=23.976)
    export_references(references_of(annotation, [1]), annotation, tmp_path / "r.npy")
    assert np.load(tmp_path / "r.npy").argmax() == 86_400


def test_the_command_asks_for_what_is_missing_and_spares_its_input(tmp_path, clip, run):
    table, output = tmp_path / "clip.csv", tmp_path / "r.npy"
    assert "--fps" in run("gen-gt", table, "-o", output).stderr
    assert "is an input" in run("gen-gt", table, "-o", table).stderr
    assert "does not go with" in run("gen-gt", table, "-o", output, "--to", "h5").stderr
    assert not output.exists()
    assert run("gen-gt", table, "-o", output, "--fps", 10, "-n", 2, "--budget", "1s").exit_code == 0
    assert np.load(output).shape == (2, 60)

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import kendalltau

import submodsum as ss
from submodsum.evaluation import Split, scores_to_keyshots, spread_scores
from submodsum.features import Clock, Features
from submodsum.io.annotations.native import write_annotation
from submodsum.io.datasets import read_splits
from submodsum.io.features import features_of_record, write_features
from submodsum.io.h5 import VideoRecord, write_h5
from submodsum.io.training import read_training_videos
from submodsum.learning import TrainingVideo, evaluate_models, plan_folds
from submodsum.learning.folds import folds_of_splits, plan_training
from submodsum.metrics import f_score, human_f_score
from submodsum.references.model import Reference, References
from tests.learning.planted import judge, planted_records, write_planted

pytest.importorskip("h5py")


class FirstFeature:
    def score(self, features):
        return 1 / (1 + np.exp(-features.rows[:, 0].astype(float)))

    def __call__(self, task):
        return task.best_by_scores(self.score(task.features))


def named(prefix, count):
    return [TrainingVideo(f"{prefix}{i}", key=f"video_{i + 1}") for i in range(count)]


def test_each_video_is_tested_once_and_never_seen_before():
    videos = named("a", 13)
    folds = plan_folds(videos, seed=3)
    assert sorted(v.name for fold in folds for v in fold.test) == sorted(v.name for v in videos)
    for fold in folds:
        assert fold.validation
        assert len({*fold.train, *fold.validation, *fold.test}) == sum(map(len, fold)) == 13


def test_augmented_adds_other_videos_and_transfer_uses_only_those():
    videos, extra = named("a", 10), named("b", 5)
    for fold in plan_folds(videos, extra=extra):
        assert set(extra) < set(fold.train)
        assert set(fold.validation) < set(videos)
    [fold] = plan_folds(videos, extra=extra, setting="transfer")
    assert set(fold.train + fold.validation) == set(extra)
    assert fold.test == tuple(videos)
    with pytest.raises(ss.SubmodsumError, match="--extra"):
        plan_folds(videos, setting="transfer")


def test_a_copy_of_a_test_video_is_refused():
    videos = [TrainingVideo(str(i), Features.of(np.eye(3) * i)) for i in range(1, 5)]
    with pytest.raises(ss.SubmodsumError, match="same features"):
        plan_folds(videos, 2, extra=[TrainingVideo("copy", Features.of(np.eye(3)))])


def test_a_split_file_keeps_its_own_validation_videos():
    videos = named("a", 4)
    split = Split(("video_1", "video_2"), ("video_4",), ("video_3",))
    [fold] = folds_of_splits([split], {"a": videos})
    assert (set(fold.train), fold.validation) == (set(videos[:2]), (videos[2],))


def test_every_published_split_file_gives_its_folds(shared):
    sizes = {"summe": 25, "tvsum": 50, "ovp": 50, "youtube": 50}
    paths = list((shared / "data" / "splits").glob("*/*"))
    assert len(paths) == 12
    for path in paths:
        main = path.name[:5]
        names = [main, *(n for n in sizes if n != main and path.stem[5:9] in ("_aug", "_tra"))]
        datasets = {name: named(name, sizes[name]) for name in names}
        splits = read_splits(path)
        for split, fold in zip(splits, folds_of_splits(splits, datasets), strict=True):
            assert [v.key for v in fold.test] == [key.split("/")[-1] for key in split.test]
            assert set(fold.test) <= set(datasets[main])
            assert len(fold.train + fold.validation) == len(split.train)
            assert fold.validation


def test_held_out_measures_are_those_of_the_benchmark_protocol(tmp_path):
    videos = read_training_videos(write_planted(tmp_path / "d.h5", n_videos=3))
    for video, record in zip(videos, planted_records(n_videos=3), strict=True):
        scores = FirstFeature().score(video.features)
        frames = spread_scores(scores, record.picks, record.n_frames)
        expected = f_score(scores_to_keyshots(frames, record.n_frame_per_seg), record.user_summary)
        result = evaluate_models({"ours": [FirstFeature()]}, [[video]], trials=20)
        measures, people = result["ours"].measures, human_f_score(record.user_summary)
        assert [measures["F-mean"], measures["F-max"]] == pytest.approx(
            100 * np.array(expected[:2])
        )
        assert measures["tau"] == pytest.approx(kendalltau(scores, record.gtscore)[0])
        assert result["references"].measures["F-mean"] == pytest.approx(100 * people.mean)


def test_training_and_evaluate_give_the_same_table(tmp_path):
    videos = read_training_videos(path := write_planted(tmp_path / "d.h5", n_videos=4))
    held_out = evaluate_models({"ours": [FirstFeature()] * 2}, [videos[:2], videos[2:]])
    scores = {video.name: FirstFeature().score(video.features) for video in videos}
    evaluated = ss.evaluate({"ours": scores}, ss.read_dataset(path))
    for ours, theirs in zip(held_out.rows, evaluated.rows, strict=True):
        assert (ours.name, ours.measures) == (theirs.name, pytest.approx(theirs.measures))


def test_a_video_counts_as_often_as_it_is_tested(tmp_path):
    videos = read_training_videos(write_planted(tmp_path / "d.h5", n_videos=2))
    videos = [
        replace(v, name=n, labels=replace(v.labels, name=n))
        for v in videos
        for n in [f"a/{v.name}"]
    ]
    result = evaluate_models({"ours": [FirstFeature()] * 2}, [videos, videos[:1]], trials=20)
    first, second = (judge(FirstFeature(), video)["tau"] for video in videos)
    assert result["ours"].measures["tau"] == pytest.approx((2 * first + second) / 3)


@pytest.mark.parametrize("segments", ["uniform", "KTS", "cuts.json"])
def test_segments_are_a_method_or_a_file(run, tmp_path, monkeypatch, segments):
    monkeypatch.chdir(tmp_path)
    write_planted("d.h5", n_videos=1)
    [record] = planted_records(n_videos=1)
    Path("folder").mkdir()
    write_features(features_of_record(replace(record, name="video_1")), "folder/video_1.npz")
    method = "superframes" if segments == "cuts.json" else segments
    run("segment", "folder/video_1.npz", "--segments", method, "-o", "cuts.json")
    cuts = json.loads(Path("cuts.json").read_text())["cuts"]
    for dataset in ("d.h5", "folder"):
        [video] = read_training_videos(dataset, segments=segments)
        assert video.features.cuts.tolist() == cuts
    assert ss.read_dataset("d.h5", segments, features=False).videos[0].cuts.tolist() == cuts


def test_videos_without_labels_are_trained_on_but_not_tested(tmp_path):
    records = [replace(record, name="twin") for record in planted_records(n_videos=4)]
    records[0] = replace(records[0], gtscore=None, user_summary=None)
    write_h5(records, tmp_path / "d.h5")
    videos = read_training_videos(tmp_path / "d.h5")
    folds, final, _ = plan_training({"d": videos})
    result = evaluate_models({"ours": [FirstFeature()] * 3}, [f.test for f in folds], trials=20)
    assert sorted(result.videos) == ["video_2", "video_3", "video_4"]
    assert videos[0] in final.train + final.validation


def test_segments_that_never_fit_are_split(tmp_path):
    rows, segments = np.arange(20.0)[:, None], np.array([[0, 50], [50, 100]])
    record = VideoRecord(100, features=rows, segments=segments, gtscore=rows[:, 0])
    write_h5([record], tmp_path / "d.h5")
    [video] = read_training_videos(tmp_path / "d.h5")
    assert judge(FirstFeature(), video)["F-mean"] > 0


@pytest.fixture
def folder(tmp_path):
    annotation = ss.example_annotation()
    timeline = annotation.timeline
    summaries = tuple(Reference.of(units, timeline) for units in ([3, 4], [4, 9]))
    references = References("x", len(annotation), summaries, duration=timeline.total)
    write_annotation(annotation, tmp_path / "x.json")
    ss.write_references(references, tmp_path / "x.references.json")
    return tmp_path, timeline


@pytest.mark.parametrize("with_annotation", [True, False])
@pytest.mark.parametrize("timed", [True, False])
def test_references_reach_the_rows_of_their_units(folder, timed, with_annotation):
    path, timeline = folder
    features, unit_of_row = Features.of(np.eye(len(timeline))), np.arange(len(timeline))
    if timed:
        clock = Clock(round(timeline.total * 20), Fraction(20))
        picks = np.union1d(clock.frames(timeline.starts), np.arange(0, clock.n_frames, 10))
        features = Features(np.ones((len(picks), 2)), picks, clock)
        unit_of_row = timeline.starts.searchsorted(features.times + 0.026) - 1
    write_features(features, path / "x.npz")
    if not with_annotation:
        (path / "x.json").unlink()
    [video] = read_training_videos(path)
    expected = np.isin(unit_of_row, [3, 4]) / 2 + np.isin(unit_of_row, [4, 9]) / 2
    assert video.importance == pytest.approx(expected, abs=0.1)
    assert ("IMP" in judge(FirstFeature(), video)) == with_annotation


def test_parts_of_different_videos_are_refused(folder):
    path, _ = folder
    np.save(path / "x.npy", np.ones((7, 2)))
    with pytest.raises(ss.SubmodsumError, match="7 rows"):
        read_training_videos(path)
    with pytest.raises(ss.SubmodsumError, match="span 7 s"):
        read_training_videos(path, fps=1)
    (path / "y.json").write_bytes((path / "x.json").read_bytes())
    with pytest.raises(ss.SubmodsumError, match=r"no y\.npz"):
        read_training_videos(path)


def test_references_without_times_count_the_rows():
    typed = References("x", 4, (Reference(units=(1, 2)),))
    video = TrainingVideo.of("x", Features.of(np.eye(4), Fraction(2)), None, typed)
    assert video.importance.tolist() == [0, 1, 1, 0]


def test_a_data_set_of_frames_takes_a_budget_in_seconds_but_not_in_units(tmp_path):
    [video] = read_training_videos(write_planted(tmp_path / "d.h5", n_videos=1), fps=30)
    result = evaluate_models({"ours": [FirstFeature()]}, [[video]], "3s", trials=20)
    assert result["ours"].measures["length%"] == result["random"].measures["length%"] == 10
    with pytest.raises(ss.SubmodsumError, match="not in units"):
        evaluate_models({"ours": [FirstFeature()]}, [[video]], "3units")

"""The public data sets give their published figures."""

import json
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from submodsum import evaluate, metrics
from submodsum.errors import SubmodsumWarning
from submodsum.evaluation import describe_splits, randomization_test
from submodsum.io import datasets
from submodsum.metrics.highlights import LEVELS

RECIPES = Path(__file__).parents[2] / "recipes"
pytest.importorskip("h5py")


def digits(figures):
    return pytest.approx(figures, abs=5e-7)


@pytest.fixture
def recipe(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.syspath_prepend(RECIPES)
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(RECIPES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.fixture(scope="module")
def tvsum(shared):
    return datasets.read_dataset(shared / "data/tvsum", shared / "data/ilssumm")


def test_the_recipe_prints_every_figure(shared, recipe):
    pytest.importorskip("PIL")
    printed = recipe("reproduce_published.py", shared / "data")
    figures = "0.177409 0.204172 0.814179 0.310738 0.543271 35.65 55.55 32.20 53.94"
    assert re.findall(r"\d\.\d{6}|\d\d\.\d\d", printed) == figures.split()
    published = re.findall(r"UserSummary.*\d", (shared / "data/vsumm/CUS/output.txt").read_text())
    assert len(published) == 20
    assert re.findall(r"UserSummary.*\d", printed) == published


def test_tvsum_in_detail(tvsum):
    first = tvsum["video_1"].user_scores
    assert tvsum["video_1"] is tvsum["AwmHb44_ouw"]
    assert metrics.human_rank_correlation(first) == digits((0.236873, 0.274063))
    assert metrics.cronbach_alpha(first) == digits(0.873005)
    against_mean = [
        metrics.rank_correlation(own, video.user_scores.sum(axis=0) - own)
        for video in tvsum
        for own in video.user_scores
    ]
    assert np.mean(against_mean, axis=0) == digits((0.313850, 0.395592))


def test_summe_in_detail(shared):
    summe = datasets.read_dataset(shared / "data/summe", shared / "data/ilssumm")
    assert metrics.human_f_score(summe["Air_Force_One"].user_summaries)[:2] == digits(
        (0.331772, 0.545080)
    )
    pooled = np.concatenate([metrics.human_f_score(v.user_summaries).per_user for v in summe])
    assert (len(pooled), pooled.mean()) == digits((390, 0.310960))
    result = evaluate({v.name: v.user_summaries[0][::-1] for v in summe}, summe, trials=20)
    human = result["human"].measures
    assert (human["F-mean"] / 100, human["F-max"] / 100) == digits((0.310738, 0.543271))


def test_qvhighlights_at_every_level_and_threshold(shared):
    folder = shared / "data/qvhighlights"
    published = json.loads((folder / "sample_val_preds_metrics_raw.json").read_text())
    queries = datasets.read_dataset(folder)
    predictions = datasets.read_highlight_predictions(folder / "sample_val_preds.jsonl")
    pairs = [(predictions[query.name], query) for query in queries]
    for level, threshold in LEVELS.items():
        with pytest.warns(SubmodsumWarning) as padded:
            scores = [
                metrics.highlight_score(p.clip_scores, q.ratings, threshold) for p, q in pairs
            ]
        assert len(padded) == 13
        found = (100 * np.mean(scores, axis=0)).round(2).tolist()
        assert found == list(published[f"HL-min-{level}"].values())
    moments = [metrics.moment_score(p.windows, q.windows) for p, q in pairs]
    for column, name in enumerate(("MR-mAP", "MR-R1")):
        for threshold in moments[0][column]:
            found = round(100 * np.mean([moment[column][threshold] for moment in moments]), 2)
            assert found == published["full"][name][str(threshold)]


def test_random_scores_rival_people_on_two_peak_segments_only(tvsum):
    for segmentation, published in {"two-peak": (0.575, 0.568), "uniform": (0.154, 0.257)}.items():
        scores = randomization_test(tvsum, segmentation, trials=20).f_mean
        assert (scores["random"].mean(), scores["human"].mean()) == pytest.approx(
            published, abs=0.01
        )


def test_the_randomization_recipe_tests_every_segmentation(shared, recipe):
    lines = recipe("randomization_test.py", shared / "data", "--trials", 2).splitlines()[2:]
    rivals = {line.split()[0]: "as well as people" in line for line in lines}
    assert list(rivals) == ["uniform", "one-peak", "two-peak", "shuffled", "own"]
    assert rivals["own"] and not rivals["uniform"]


def test_the_table_recipe_puts_references_above_the_baselines(recipe):
    lines = recipe("references_table.py", "-n", 5).splitlines()
    assert lines[1].split() == ["AF1", "MF1", "IMP", "MC", "DT", "DC", "DSi"]
    table = {name: np.array(cells, float) for name, *cells in map(str.split, lines[2:5])}
    for baseline in ("random", "uniform"):
        assert (table["references"] > table[baseline])[:6].all()


def test_people_agree_on_the_egocentric_videos_as_published(shared):
    videos = datasets.read_query_focused(shared / "data/qfvs", queries=True)
    assert [len(videos[f"P0{k}"].annotation) for k in (1, 2, 3, 4)] == [2783, 3692, 2152, 3588]
    assert sum(len(video.query) == 2 for video in videos) == 180
    first_shot = (shared / "data/qfvs/Global_Summaries/P01/user1.txt").read_text().split()[0]
    assert videos["P01"].references[0].values[0] == int(first_shot) - 1
    result = evaluate({v.name: v.oracle for v in videos if not v.query}, videos, trials=20)
    assert result["human"].measures["CM"] == pytest.approx(65.0, abs=0.05)


def test_the_usual_splits_overlap_and_miss_videos(shared, tvsum):
    for path in (shared / "data/splits").glob("*/*"):
        splits = datasets.read_splits(path)
        assert len(splits) == 5
        if path.stem in ("tvsum", "tvsum_splits"):
            assert re.search(
                "50 tests of 3[1-4] distinct videos, out of 50", describe_splits(splits)
            )
            assert all(key in tvsum for key in splits[0].train)

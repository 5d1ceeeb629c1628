import json
import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import submodsum as ss
from recipes.simulation import simulate_videos, write_videos
from submodsum.features import Clock, Features
from submodsum.io.features import write_features
from submodsum.learning import AnnotationMixture, TrainingVideo
from submodsum.learning.appeal import Appeal, Picks
from submodsum.learning.ratings import learn_ratings
from submodsum.learning.regression import fit_regressor
from submodsum.metrics import f1_table
from submodsum.objectives.query import units_with
from submodsum.timeline import Timeline
from tests.learning.planted import judge

TASTE = {"importance": 0.6, "time_diversity": 0.4}
pytestmark = pytest.mark.filterwarnings("ignore::submodsum.errors.SubmodsumWarning")


def unrated(annotation):
    return replace(annotation, concepts=tuple(c._replace(rating=None) for c in annotation.concepts))


@pytest.fixture(scope="module")
def videos():
    return simulate_videos(5, 20, seed=3, noise=0.3)


@pytest.fixture(scope="module")
def references(videos):
    with warnings.catch_warnings(action="ignore"):
        return [ss.generate_references(a, 3, "8%", weights=TASTE) for a, _ in videos]


@pytest.fixture
def folder(tmp_path, monkeypatch, videos, references):
    """Four videos to train on in `data`, and a fifth in `new`."""
    monkeypatch.chdir(tmp_path)
    write_videos(videos[:4], tmp_path / "data")
    write_videos(videos[4:], tmp_path / "new")
    for summaries in references[:4]:
        ss.write_references(summaries, tmp_path / "data" / f"{summaries.video}.references.json")
    return tmp_path


def printed(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_regressor_is_ridge_regression_whose_training_scores_are_out_of_fold():
    rng = np.random.default_rng(0)
    features = [Features.of(rng.normal(size=(40, 3)) + 5) for _ in range(4)]
    regressor, scores = fit_regressor(features, [f.rows @ [2, -1, 0] + 7 for f in features])
    assert [*regressor.coefficients, regressor.intercept] == pytest.approx([2, -1, 0, 7], abs=0.01)
    assert scores[0] == pytest.approx(features[0].rows @ [2, -1, 0] + 7, abs=0.01)

    wide, noise = [Features.of(rng.normal(size=(40, 300))) for _ in range(4)], rng.random((4, 40))
    regressor, scores = fit_regressor(wide, noise)
    within = np.concatenate([regressor.score(video) for video in wide])
    assert np.corrcoef(within, noise.ravel())[0, 1] > 0.7
    assert abs(np.corrcoef(np.concatenate(scores), noise.ravel())[0, 1]) < 0.25


def test_ratings_follow_the_best_concept_of_a_unit_and_find_the_shunned(videos):
    annotations = [replace(a, events=()) for a, _ in videos]
    learned = learn_ratings([(unrated(a), (a.ratings / 10) ** 2) for a in annotations])
    for concept in annotations[0].concepts:
        if concept.category == "flaw":
            assert learned[concept.label] == 0
        elif concept.category == "action" and concept.rating > 4:
            assert learned[concept.label] == pytest.approx(concept.rating, abs=2)
        elif concept.category == "place":
            assert 1 <= learned[concept.label] <= 3


def test_appeal_finds_planted_preferences(videos):
    def chances(annotation, hits):
        liked = units_with(["climax"], annotation)[:, 0]
        odds = np.exp(2 * liked - np.arange(len(liked)) / len(liked) + 1.5 * hits[:, 0])
        return odds / odds.sum()

    words, picks = ("place 1", "place 2", "person 3"), []
    for annotation, _ in videos:
        hits = [units_with([word], annotation) for word in words]
        picks.append(Picks(annotation, np.array([chances(annotation, h) for h in hits]), hits))
    predicted = Appeal.fit(picks[:4]).chances(picks[4].annotation, picks[4].hits[0])
    assert np.corrcoef(np.log(predicted), np.log(picks[4].counts[0]))[0, 1] > 0.9


def test_gen_gt_takes_on_the_taste_of_a_few_summaries(run, folder, videos, references):
    for (annotation, _), name in zip(videos, ["data"] * 4 + ["new"], strict=True):
        ss.write_annotation(unrated(annotation), folder / name / f"{annotation.video}.json")
    trained = printed(run("train", "data", "--model", "ratings", "--folds", 0, "--json"))
    stored = json.loads((folder / trained["output"]).read_text())
    assert stored["normalization"] == "best_at_budget" and stored["weights"] == trained["weights"]

    annotation, people = videos[4].annotation, [reference.units for reference in references[4]]
    arguments = "gen-gt", "new/video_5.json", "-n", 3, "--budget", "8%", "--json"
    plain, tasteful = (
        printed(run(*arguments)),
        printed(run(*arguments, "--model", trained["output"])),
    )
    before, after = (
        f1_table([r["units"] for r in made["references"]], people, annotation.timeline.durations)
        for made in (plain, tasteful)
    )
    assert after.mean() > max(2 * before.mean(), 0.35)
    assert tasteful["settings"]["model"] == ss.read_model(trained["output"]).identity

    assert run("gen-gt", "new", "-n", 3, "--model", trained["output"], "-o", "all").exit_code == 0
    made = ss.read_references("all/video_5.references.json")
    assert made.settings["model"] == tasteful["settings"]["model"]
    assert (
        "is an input"
        in run(*arguments, "--model", trained["output"], "-o", trained["output"]).output
    )


def test_a_mixture_on_features_beats_random_and_summarizes_a_new_file(run, folder, videos):
    trained = printed(
        run("train", "data", "--folds", 2, "--workers", 1, "-o", "data/m.json", "--json")
    )
    assert trained["preset"] == "visiocity-sum" and len(trained["training"]["loss"]) == 4
    ours, random, *_ = trained["held_out"]["rows"]
    assert ours["measures"]["AF1"] > 2 * random["measures"]["AF1"]
    assert len(ss.read_training_videos("data")) == 4  # the model is not taken for an annotation

    summary = printed(run("summarize", "new/video_5.npz", "--model", "data/m.json", "--json"))
    ratings, units = videos[4].annotation.ratings, summary["references"][0]["units"]
    assert ratings[units].mean() > 1.3 * ratings.mean()
    assert summary["settings"]["budget"] == ss.read_model("data/m.json").budget
    assert summary["settings"]["budget"] == ss.read_training_videos("data")[0].budget  # as tested

    write_features(Features.of(np.eye(9)), "other.npz")
    for arguments, message in [
        (("summarize", "other.npz"), "9 columns"),
        (("summarize", "new/video_5.json"), "not an annotation"),
        (("summarize", "new/video_5.npz", "--query", "climax"), "--query does not go"),
        (("gen-gt", "new/video_5.json"), "--model ratings"),
    ]:
        result = run(*arguments, "--model", "data/m.json")
        assert result.exit_code and message in result.output


def with_unequal_shots(video, rng):
    """Shots of about 1.3 s, so that `summarize` splits the longer ones into the shortest clips."""
    frames = rng.integers(7, 21, len(video.annotation))
    ends, picks = frames.cumsum(), np.arange(frames.sum())
    rows = video.features.rows[ends.searchsorted(picks, "right")]
    features = Features(rows, picks, Clock(len(picks), Fraction(10)), ends[:-1])
    return replace(video.annotation, timeline=Timeline.from_durations(frames / 10)), features


def test_short_clips_train_as_well_without_their_annotations():
    rng, both, alone = np.random.default_rng(0), [], []
    for video in simulate_videos(12, 5, seed=1, noise=0.3):
        annotation, features = with_unequal_shots(video, rng)
        made = ss.generate_references(annotation, 3, "5%", weights=TASTE)
        both.append(TrainingVideo.of(annotation.video, features, annotation, made))
        alone.append(TrainingVideo.of(annotation.video, features, None, made))
    scores = []
    for videos in (both, alone, [replace(video, shot_edges=None) for video in alone]):
        model = ss.train_mixture(videos[:4], terms=["importance"], loss="f1", workers=1)
        scores.append(np.mean([judge(model, video)["AF1"] for video in videos[4:]]))
    assert scores[1] > 0.85 * scores[0] > scores[2]  # the last takes each clip for a shot


def test_people_who_take_long_shots_get_long_shots():
    rng, videos = np.random.default_rng(0), []
    for number in range(3):
        lengths = rng.permutation([20] * 4 + [2] * 60)
        appeal = np.where(lengths > 2, 1, rng.random(len(lengths)) * 0.8).repeat(lengths)
        features = replace(Features.of(appeal), cuts=lengths.cumsum()[:-1])
        long = np.flatnonzero(lengths > 2)[:, None] + [0, 1]
        liked = np.append(0, lengths.cumsum())[long].astype(float)
        videos.append(TrainingVideo(str(number), features, None, [liked], budget="40%"))
    model = ss.train_mixture(videos[:2], terms=["importance"], workers=1)
    assert model.brevity == 0 and judge(model, videos[2])["AF1"] == 100
    assert judge(replace(model, brevity=1), videos[2])["AF1"] < 50


def test_own_scores_stand_in_for_the_regressor(run, folder, videos):
    (folder / "scores").mkdir()
    for annotation, _ in videos:
        np.save(folder / "scores" / annotation.video, annotation.ratings - 20)
    options = "--model", "gygli", "--scores", "scores", "--folds", 0, "--workers", 1, "-o", "m.json"
    weights = printed(run("train", "data", *options, "--json"))["weights"]
    assert list(weights) == ["importance", "representativeness", "uniformity"]
    arguments = "summarize", "new/video_5.npz", "--model", "m.json", "--json"
    assert "Give --scores" in run(*arguments).output
    units = printed(run(*arguments, "--scores", "scores/video_5.npy"))["references"][0]["units"]
    ratings = videos[4].annotation.ratings
    assert ratings[units].sum() >= 0.9 * np.sort(ratings)[-len(units) :].sum()


def test_summaries_for_queries_teach_the_matching_model(run, folder, videos):
    for annotation, _ in videos[:4]:
        for word in ("place 1", "place 2"):
            made = ss.generate_references(annotation, 2, "8%", weights=TASTE, query=word)
            ss.write_references(made, f"data/{annotation.video}.{word}.references.json")
    trained = printed(
        run("train", "data", "--model", "matching", "--folds", 2, "-o", "m.json", "--json")
    )
    assert trained["training"]["queries"] == 8
    for test, measure in (("held_out", "AF1"), ("held_out_queries", "CM")):
        ours, random, *_ = trained[test]["rows"]
        assert ours["measures"][measure] > random["measures"][measure]
    arguments = "summarize", "new/video_5.json", "--model", "m.json", "--json"
    hits = units_with(["place 3", "climax"], videos[4].annotation)
    plain, focused = (
        hits[printed(run(*arguments, *more))["references"][0]["units"]].mean(axis=0)
        for more in ((), ("--query", "place 3", "--avoid", "climax"))
    )
    assert focused[0] > plain[0] and focused[1] == 0


def test_general_summaries_of_egocentric_videos_agree_with_people(shared):
    videos = [replace(v, by_query={}) for v in ss.read_training_videos(shared / "data" / "qfvs")]
    scores = []
    for video in videos:
        model = ss.train_mixture([other for other in videos if other is not video], "matching")
        scores.append(judge(model, video)["CM"])
    assert np.mean(scores) >= 55


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ("video_2.references.json", (), "video_2 has no references"),
        ("*.npz", ("--model", "gygli"), "has no features"),
        ("video_?.json", ("--model", "ratings"), "has no annotation"),
        ("video_?.json", ("--loss", "continuity"), "needs an annotation"),
        ("none", ("--loss", "f1=1,diversty=2"), "Did you mean 'diversity'"),
        ("none", ("--terms", "mega_event"), "Unknown term for features"),
        ("none", ("--model", "matching", "--loss", "f1"), "no weights to learn"),
        ("none", ("--width", 8), "--width does not go"),
        ("none", ("--scores", "new"), "video_1"),
    ],
)
def test_data_that_does_not_fit_the_model_is_refused(run, folder, change, options, message):
    for path in (folder / "data").glob(change):
        path.unlink()
    result = run("train", "data", "-o", "m.json", *options)
    assert result.exit_code and message in result.output
    assert not (folder / "m.json").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "upgrade"),
        ({"input": ["annotation"]}, '"input" must be'),
        ({"weights": {"importanse": 1}}, "Did you mean 'importance'"),
        ({"weights": {"importance": -1}}, "from 0"),
        ({"weights": {"importance": "nan"}}, "NaN"),
        ({"weights": {"matching": 1}}, "Unknown term"),
        ({"normalization": "none"}, "normalization"),
        ({"budget": "long"}, "Cannot read the budget"),
        ({"ratings": {"goal": 11}}, "0 to 10"),
        ({"ratings": {"goal": 1}}, "shares no concept"),
    ],
)
def test_a_faulty_model_file_is_refused(run, folder, change, message):
    model = AnnotationMixture(name="ratings", weights={"importance": 1})
    ss.write_model(model, "m.json")
    assert ss.read_model("m.json") == model
    (folder / "m.json").write_text(json.dumps(json.loads((folder / "m.json").read_text()) | change))
    result = run("summarize", "new/video_5.json", "--model", "m.json")
    assert result.exit_code and message in result.output


def test_a_stored_model_is_the_trained_one(tmp_path, videos, references):
    training = [
        TrainingVideo.of("v", v.features, v.annotation, r)
        for v, r in zip(videos, references, strict=True)
    ]
    model = ss.train_mixture(training[:1], loss="f1", workers=1)
    ss.write_model(model, tmp_path / "m.json")
    stored = ss.read_model(tmp_path / "m.json")
    assert (stored, stored.identity) == (model, model.identity)
    assert judge(stored, training[1]) == judge(model, training[1])

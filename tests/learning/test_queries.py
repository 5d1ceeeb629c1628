import json
from dataclasses import replace

import numpy as np
import pytest

import submodsum as ss
from recipes.simulation import simulate_videos
from submodsum.annotations.model import Concept
from submodsum.errors import SubmodsumWarning
from submodsum.objectives.query import named_by, units_with
from submodsum.summarizers import WeightedTerms, summarize

[(RATED, _), (OTHER, _)] = simulate_videos(2, 40, seed=5)
UNRATED = replace(RATED, concepts=tuple(c._replace(rating=None) for c in RATED.concepts))


def shares(words, summary, annotation=RATED):
    return units_with(words, annotation)[list(summary.units)].mean(axis=0)


def test_a_word_is_a_name_a_category_or_both():
    concepts = [Concept("Other", "scene"), Concept("other", "actor"), Concept("3:1", "score")]
    words = ("OTHER", "actor", "Scene : other", "3:1", "score: 3:1", "othe")
    assert [named_by(word, concepts) for word in words] == [[0, 1], [1], [0], [2], [2], []]


@pytest.mark.parametrize("annotation", [RATED, UNRATED], ids=["rated", "unrated"])
def test_half_of_a_summary_matches_the_query_and_none_of_it_what_is_avoided(annotation):
    words = ["place 2", "person 1"]
    steering = {"query": words, "avoid": "action 3"}
    summaries = [
        *ss.generate_references(annotation, 5, "5%", **steering),
        *summarize(annotation, WeightedTerms(**steering), "5%"),
    ]
    assert len(summaries) == 6
    for summary in summaries:
        assert 0.4 <= units_with(words, RATED)[list(summary.units)].any(axis=1).mean() < 0.9
        assert (shares(words, summary) >= 0.15).all() and not shares(["action 3"], summary)


def test_fixed_weights_make_room_for_the_query():
    [summary] = ss.generate_references(RATED, 1, "5%", weights={"importance": 3}, query="place 2")
    assert summary.weights == {"importance": 0.5, "relevance": 0.5}


def test_a_query_overrules_a_rating_of_zero():
    assert not shares(["flaw"], ss.generate_references(RATED, 1, "5%")[0])
    assert shares(["flaw"], ss.generate_references(RATED, 1, "5%", query="flaw")[0]) >= 0.4


def test_an_event_does_not_bring_in_an_avoided_unit():
    references = ss.generate_references(RATED, 2, "5%", weights={"mega_event": 1}, avoid="climax")
    assert not np.any([shares(["climax"], summary) for summary in references])


def test_words_that_cannot_steer_are_reported():
    for options in ({"query": "climx"}, {"avoid": ["place", "climx"]}):
        with pytest.raises(ss.SubmodsumError, match="Did you mean 'climax'"):
            ss.generate_references(RATED, 1, **options)
    with pytest.warns(SubmodsumWarning, match="no concept or category 'boat'"):
        ss.generate_references(RATED, 1, query=["climax", "boat"])
    with pytest.warns(SubmodsumWarning, match="no unit that may be chosen has 'climax'"):
        ss.generate_references(RATED, 1, query="climax", avoid="climax")
    with pytest.raises(ss.SubmodsumError, match="avoided"):
        ss.generate_references(RATED, 1, avoid="place")
    with pytest.raises(ss.SubmodsumError, match="avoided"):
        summarize(RATED, WeightedTerms(avoid="place"))


def test_the_commands_record_the_words_and_a_folder_needs_each_only_once(
    run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    renamed = tuple(c._replace(name=c.name.replace("person 1", "guest")) for c in OTHER.concepts)
    ss.write_annotation(RATED, "data/a.json")
    ss.write_annotation(replace(OTHER, concepts=renamed), "data/b.json")
    words = "--query", "climax, place 2", "--query", "action 1", "--avoid"
    for command in (("summarize",), ("gen-gt", "-n", 2)):
        settings = json.loads(run(*command, "data/a.json", *words, "person 1", "--json").stdout)
        assert settings["settings"]["query"] == ["climax", "place 2", "action 1"]
        assert settings["settings"]["avoid"] == ["person 1"]

    folder = "gen-gt", "data", "-n", 2, "--workers", 1, "-o", "out", *words
    assert "Did you mean 'guest'" in run(*folder, "guets").output
    assert not (tmp_path / "out").exists()
    assert "2 written" in run(*folder, "guest").output
    made = ss.read_references("out/b.references.json")
    assert made.settings["avoid"] == ["guest"] and not shares(["person 1"], made[0], OTHER)
    assert "2 unchanged" in run(*folder, "guest").output
    assert "2 written" in run(*folder, "flaw").output

    assert run("summarize", "data/a.json", "--method", "uniform", "--query", "climax").exit_code
    assert run("gen-gt", "data/a.json", "--avoid", " , ").exit_code

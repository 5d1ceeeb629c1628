import json
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import submodsum as ss
from submodsum.annotations.model import Annotation, Concept, Unit
from submodsum.annotator.cells import Edit, Work
from submodsum.annotator.summary import usual_budget
from submodsum.errors import SubmodsumError, SubmodsumWarning
from submodsum.io.annotations.native import annotation_document, read_native
from submodsum.io.annotations.options import ReadOptions
from submodsum.timeline import Timeline
from tests.video.clips import write_clip

OURS = {"format": "submodsum.annotation", "version": 1}
KEYWORDS = {
    "categories": {"Action": {"keywords": ["Pass", "Goal"], "ratings": [1, 10]}},
    "mega_events": ["Goal"],
    "mega_events_ratings": [9],
}
SAVED = "clip.annotation.json"


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def as_sent(value):
    return json.loads(msgspec.json.encode(value))


def change_unit(store, unit, **fields):
    was = as_sent(store.work[f"unit:{unit}"])
    assert not store.apply([Edit(f"unit:{unit}", [was], was | fields)], "").conflicts


@pytest.mark.parametrize(
    ("options", "ends"),
    [({}, range(1, 11)), ({"unit_seconds": 4}, [4, 8, 10]), ({"segments": [2.5, 10]}, [2.5, 10])],
)
def test_units_are_shots_or_snippets(opened, options, ends):
    with opened(**options):
        assert ss.read_annotation(SAVED).timeline.ends.tolist() == list(ends)


def test_keywords_and_ratings_never_undo_the_users_changes(opened):
    options = {"keywords": write("soccer.json", KEYWORDS), "ratings": {"pass": 2}}
    with opened(unit_seconds=5, **options) as (_, store, *_):
        rows = [["Action", "Pass", 2], ["Action", "Goal", 10]]
        assert not store.apply([Edit("concepts", [rows], [["Action", "Pass", 5]])], "").conflicts
    with opened(**options):
        assert [concept.rating for concept in ss.read_annotation(SAVED).concepts] == [5, 10]


def test_an_import_is_left_alone_and_not_repeated(opened):
    table = "start frame,end frame,label\n0,20,walk\n20,40,run\n"
    for caption in ("", "mine"):
        with opened(source=write("log.csv", table), unit_seconds=2) as (_, store, *_):
            annotation = ss.read_annotation(SAVED)
            assert [len(unit.concepts) for unit in annotation.units] == [1, 1, 0, 0, 0]
            assert annotation.units[4].caption == caption
            change_unit(store, 4, caption="mine")
    assert Path("log.csv").read_text() == table


def test_the_video_picks_its_rows_from_a_table_of_several(opened):
    table = "video,start,end,label\nother,0,500,walk\nclip,0,4,run\n"
    with opened(source=write("log.csv", table)):
        assert ss.read_annotation(SAVED).concepts == (Concept("run"),)


def test_a_half_finished_visiocity_file_opens(opened):
    write("soccer.json", KEYWORDS)
    shot = {"categories": {"Action": ["Goal"]}, "shot_length": 20}
    header = {"video_category": "soccer", "num_snippets": 5, "fps": 10}
    units = {"1": {**shot, "shot_start": 0}, "4": {**shot, "shot_start": 60}}
    with opened(source=write("soccer_1.json", header | units)):
        annotation = ss.read_annotation(SAVED)
    assert annotation.timeline.ends.tolist() == [2, 4, 6, 8, 10]
    assert annotation.ratings.tolist() == [10, 0, 0, 10, 0]


def test_our_own_file_loses_nothing(opened):
    event = {"id": "e", "name": "split", "rating": 3.5}
    document = OURS | {
        "$schema": "schema.json",
        "video": "another name",
        "domain": "soccer",
        "description": "Notes",
        "fps": "30000/1001",
        "concepts": {"a": {"x": 1.5, "unused": None}, "loose": 2, "b": {"x": 0}},
        "units": [
            {"start": 0.5, "end": 2, "concepts": [["b", "x"]], "event": event, "scene": 0},
            {"seconds": 1, "concepts": ["loose"], "transition": True, "caption": "two\nlines é"},
            {"start": 4, "end": 6.123456789, "rating": 7.25, "event": event},
            {"end": 10, "concepts": [["a", "x"]], "event": "last"},
        ],
    }
    before, text = ss.read_annotation(write("own.json", document)), Path("own.json").read_text()
    with opened(source="own.json") as (_, store, *_):
        assert Path("own.json").read_text() == text
        for unit, transition in [(i, flag) for flag in (True, False) for i in (0, 2, 3)]:
            change_unit(store, unit, transition=transition)
    assert ss.read_annotation("own.json") == before
    assert json.loads(Path("own.json").read_text())["$schema"] == "schema.json"
    assert next(Path().glob(".own.json.annotator/*/as-opened.json")).read_text() == text


_TAGS = st.tuples(st.sampled_from(["", "who", "WHO"]), st.sampled_from(["dog", "Dog", "who", "x"]))
_EVENTS = st.fixed_dictionaries({"first": st.integers(0, 2), "name": st.sampled_from(["", "a"])})
_UNITS = st.fixed_dictionaries(
    {"concepts": st.lists(_TAGS, max_size=3), "caption": st.text(), "event": st.none() | _EVENTS}
)
_VOCABULARIES = st.lists(st.tuples(_TAGS, st.none() | st.floats(0, 10)), max_size=4)


@given(st.lists(st.tuples(st.integers(0, 5), _UNITS) | _VOCABULARIES, max_size=6))
def test_cells_are_the_same_after_a_restart(changes):
    empty = Annotation("clip", Timeline.from_durations([1] * 6), (), (Unit(),) * 6)
    work = Work(empty, frozenset(), usual_budget(empty.timeline))
    for change in changes:
        if isinstance(change, tuple):
            edit = Edit(f"unit:{change[0]}", [], change[1])
        else:
            edit = Edit("concepts", [], [(*tag, rating) for tag, rating in change])
        work = work.edited(work.parse([edit]))
    stored = as_sent(annotation_document(work.annotation))
    reread = read_native(stored, Path("saved.json"), ReadOptions()).build()
    assert replace(work, annotation=reread).tidied().cells() == work.cells()


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        (SAVED, KEYWORDS, {}, "only an annotation in submodsum's own format"),
        (SAVED, '{"format": "submodsum.annotation", ', {}, "broken JSON"),
        (SAVED, OURS | {"version": 2, "units": []}, {}, "upgrade"),
        (SAVED, OURS | {"units": [{"end": 10, "note": ""}]}, {}, "unknown field"),
        (SAVED, OURS | {"units": [{"end": 3}]}, {}, "name it with --annotation"),
        (SAVED, OURS | {"units": [{"end": 60}, {"end": 90}]}, {}, "another video"),
        ("a.csv", "start,end,label\n0,4,run\n", {"source": "a.csv", "output": "a.csv"}, "stays"),
        ("a.json", OURS | {"units": [{}, {}]}, {"source": "a.json"}, "--unit-seconds: 5 would"),
        ("a.json", KEYWORDS, {"source": "b.json"}, "no such file"),
        ("a.json", KEYWORDS, {"output": "b.csv"}, "saved as JSON"),
        ("human-summaries/clip.references.json", KEYWORDS, {}, "--summary"),
    ],
)
def test_what_cannot_be_opened_stays_as_it_is(opened, name, content, options, message):
    text = Path(write(name, content)).read_text()
    with pytest.raises(SubmodsumError, match=message), opened(**options):
        pass
    assert Path(name).read_text() == text


def test_a_summary_of_other_units_is_not_replaced(opened):
    with opened(unit_seconds=5) as (_, store, *_):
        store.apply([Edit("pick:1", [False], True)], "")
    Path(SAVED).unlink()
    with pytest.raises(SubmodsumError, match="other units"), opened(unit_seconds=6):
        pass


def test_a_named_annotation_may_stop_early(opened, tmp_path):
    write("a.json", OURS | {"units": [{}, {}]})
    video = write_clip(tmp_path / "long.mp4", 100)
    with pytest.warns(SubmodsumWarning, match="no units"), opened(video, "a.json", unit_seconds=1):
        assert ss.read_annotation("a.json").timeline.ends.tolist() == [1, 2]

import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from submodsum import SubmodsumError, read_annotation, read_annotations
from submodsum.annotations.coded import Coded
from submodsum.annotations.draft import Draft
from submodsum.annotations.findings import Places
from submodsum.annotations.intervals import Intervals, Video
from submodsum.annotations.labelling import make_drafts
from submodsum.annotations.model import Annotation, Concept
from submodsum.annotations.units import Unit, Units
from submodsum.errors import SubmodsumWarning
from submodsum.timeline import Timeline
from tests.annotations.views import findings_of, units_of

row = st.tuples(
    st.integers(0, 3000), st.sampled_from([0, 1, 7, 30, 55, 400]), st.sampled_from("abcd")
)
pytestmark = pytest.mark.filterwarnings("ignore:.*Is the time mistyped")
choices = st.sampled_from([{}, {"unit_seconds": 3.0}, {"shots": [np.array([0, 11.5, 12, 90])]}])


def annotate(rows, **choice):
    starts, lengths, names = zip(*rows, strict=True)
    tags = Coded.of((("", name),) for name in names)
    ends = np.add(starts, lengths) / 10
    videos, places = Coded.constant(Video("video"), len(rows)), Places("{}", np.arange(len(rows)))
    intervals = Intervals("rows", videos, np.divide(starts, 10), ends, tags, places)
    (draft,) = make_drafts(intervals, Draft("rows", ""), **choice)
    return draft.build()


@given(st.lists(row, min_size=1, max_size=40), choices, st.randoms())
def test_the_rule_against_a_plain_statement_of_it(rows, choice, shuffler):
    annotation = annotate(rows, **choice)
    units = units_of(annotation)
    assert units[0][0] == 0 and units[-1][1] >= max(a + n for a, n, _ in rows) / 10
    assert [u[0] for u in units[1:]] == [u[1] for u in units[:-1]]
    expected = [set() for _ in units]
    ticks = [(round(a * 1e6), round(b * 1e6)) for a, b, _ in units]
    for first, length, name in rows:
        start, end = first * 10**5, (first + length) * 10**5
        covered = [i for i, (a, b) in enumerate(ticks) if start <= (a + b) / 2 < end]
        holding = max(i for i, (a, _) in enumerate(ticks) if a <= (start + end) / 2)
        for index in covered or [holding]:
            expected[index].add(name)
    assert [concepts for _, _, concepts in units] == expected
    assert annotate(shuffler.sample(rows, len(rows)), **choice) == annotation
    if not choice and units[-1][1] > 2:
        assert annotation.timeline.durations.max() <= min(10, annotation.timeline.total / 20) + 1e-5


@pytest.mark.filterwarnings("ignore::submodsum.errors.SubmodsumWarning")
@settings(max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(row, st.integers(0, 3), st.integers(0, 2), st.sampled_from(["", "x", "y 1"])),
        min_size=1,
        max_size=40,
    ),
    st.sampled_from([{}, {"unit_seconds": 7 / 3}, {"duration": 340}]),
)
def test_a_video_in_a_table_of_many_is_as_it_would_be_alone(rows, options):
    table = pd.DataFrame(
        [(a / 10, (a + n) / 10, name, f"v{v}", r, e, e + name) for (a, n, name), v, r, e in rows],
        columns=["start_s", "end_s", "concept", "video", "rating", "event", "caption"],
    )
    alone = {video: read_annotation(own, **options) for video, own in table.groupby("video")}
    assert read_annotations(table, **options) == alone
    assert {video: read_annotation(table, video=video, **options) for video in alone} == alone


def test_a_list_of_shots_keeps_its_rows():
    lengths = random.Random(0).choices([8, 13, 42, 97], k=80)
    rows = [(sum(lengths[:i]), n, "abc"[i % 3]) for i, n in enumerate(lengths)]
    assert units_of(annotate(rows)) == [(a / 10, (a + n) / 10, {name}) for a, n, name in rows]


def test_overlaps_gaps_instants_and_long_intervals(save):
    table = "start,end,concept\n0,6,a\n3,9,b\n9.5,13,c\n20,,blink\n23,223,long\n"
    units = units_of(read_annotation(save("t.csv", table)))
    assert units[:6] == [
        (0, 3, {"a"}),
        (3, 6, {"a", "b"}),
        (6, 9, {"b"}),
        (9, 13, {"c"}),
        (13, 23, {"blink"}),
        (23, 28, {"long"}),
    ]
    assert len(units) == 45


def test_snippets_and_shots(save):
    path = save("t.csv", "start,end,concept\n0,6,a\n6,10,b\n")
    assert units_of(read_annotation(path, unit_seconds=4)) == [
        (0, 4, {"a"}),
        (4, 8, {"b"}),
        (8, 10, {"b"}),
    ]
    files = {
        "cuts.txt": "7\n",
        "cuts.json": {"cuts": [175], "cut_seconds": [7]},
        "shots.csv": "Start Frame,End Frame\n0,175\n175,250\n",
        "videos.csv": "video,cut\nother,2\nt.mp4,0:07\n",
    }
    for shots in ([7], *(save(name, content) for name, content in files.items())):
        annotation = read_annotation(path, segments=shots, fps=25)
        assert units_of(annotation) == [(0, 7, {"a"}), (7, 10, {"b"})]


def test_cuts_in_frames_do_not_pass_for_seconds(save):
    path = save("t.csv", "start,end,concept\n0,6,a\n6,10,b\n")
    with pytest.raises(SubmodsumError, match="They run to 175, but the video to about 10 s"):
        read_annotation(path, segments=save("cuts.txt", "20\n175\n"))
    for heading, cut in {"seconds": 7, "frame": 175, "time_ms": 7000}.items():
        cuts = save("cuts.txt", f"{heading}\n{cut}\n")
        assert read_annotation(path, segments=cuts, fps=25).timeline.ends.tolist() == [7, 10]


def test_ratings_of_concepts_and_of_single_rows(save):
    table = "start,end,concept,rating\n0,1,a,4\n1,2,a,\n2,3,b,9\n3,4,b,2\n4,5,b,7\n4,5,ad,0\n"
    path = save("t.csv", table)
    with pytest.warns(SubmodsumWarning, match="rated from 2 to 9"):
        assert read_annotation(path, unit_seconds=1).ratings.tolist() == [4, 4, 9, 2, 0]
        overridden = read_annotation(path, unit_seconds=1, ratings={"b": 5})
    assert overridden.ratings.tolist() == [4, 4, 5, 5, 0]


def test_events_by_name_and_by_number(save):
    rows = "0,5,a,Goal\n10,15,b,goal\n100,110,a,Goal\n200,205,a,7\n300,305,a,7\n"
    path = save("t.csv", f"start,end,concept,event\n{rows}")
    events = read_annotation(path, unit_seconds=5).events
    assert [event.units for event in events] == [(0, 1, 2), (20, 21), (40, 60)]
    assert "the event '7' is broken" in findings_of(path, unit_seconds=5)[0]


def test_limits_are_refused_before_the_work(save):
    with pytest.raises(SubmodsumError, match="more than 500,000 units"):
        read_annotation(save("t.csv", "start_s,end_s,concept\n0,9e7,a\n"))
    rows = "".join(f"0,1e6,c{i}\n" for i in range(200))
    with pytest.raises(SubmodsumError, match="20,000,000 labels"):
        read_annotation(save("t.csv", f"start_s,end_s,concept\n{rows}"))


unit = st.builds(
    Unit,
    st.sets(st.integers(0, 3)).map(sorted).map(tuple),
    st.booleans(),
    st.text(max_size=2),
    st.none() | st.integers(0, 9),
    st.none() | st.sampled_from([0.0, 2.5]),
)


@given(st.lists(unit, max_size=8), st.slices(8))
def test_columns_of_units_answer_as_a_loop_over_them_would(units, part):
    rated = [4, 0, 9, 1]
    concepts = tuple(Concept(str(c), "", rating) for c, rating in enumerate(rated))
    annotation = Annotation("v", Timeline.untimed(len(units)), concepts, Units.of(units)[:])
    assert list(annotation.units[part]) == units[part]
    sets = [() if u.transition else u.concepts for u in units]
    assert list(annotation.concept_sets) == sets
    best = [0 if 1 in some else max((rated[c] for c in some), default=0) for some in sets]
    assert annotation.ratings.tolist() == [
        rating if u.transition or u.rating is None else u.rating
        for u, rating in zip(units, best, strict=True)
    ]
    for c, use in enumerate(annotation.concept_use()):
        marks = "".join("x" if c in some else " " for some in sets)
        assert use == (len(marks.split()), marks.count("x"), marks.count("x"))

"""The files of ELAN, BORIS, SoccerNet and EPIC-KITCHENS, and captions."""

import json

import pytest

from submodsum import SubmodsumError, read_annotation, read_annotations, read_intervals
from submodsum.errors import SubmodsumWarning
from tests.annotations.views import findings_of, rows_of


def aligned(name, start, end, value=""):
    slots = f'TIME_SLOT_REF1="{start}" TIME_SLOT_REF2="{end}"'
    mark = f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" {slots}>'
    return f"<ANNOTATION>{mark}<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"  # noqa: E501


def referring(name, parent, value, previous=""):
    mark = f'<REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}" {previous}>'
    value = f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>"
    return f"<ANNOTATION>{mark}{value}</REF_ANNOTATION></ANNOTATION>"


EAF = f"""<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/>
<TIME_SLOT TIME_SLOT_ID="t2"/><TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="5000"/></TIME_ORDER>
<TIER TIER_ID="mood">{referring("a6", "a4", "7", 'PREVIOUS_ANNOTATION="a5"')}
{referring("a5", "a4", "start")}</TIER>
<TIER TIER_ID="talk">{aligned("a1", "t1", "t3")}</TIER>
<TIER TIER_ID="word">{aligned("a3", "t1", "t2", "hi")}{aligned("a4", "t2", "t3", "you")}</TIER>
</ANNOTATION_DOCUMENT>"""
MARKS = [
    ("word", 1, 3, "hi"),
    ("talk", 1, 5, ""),
    ("mood", 3, 4, "start"),
    ("word", 3, 5, "you"),
    ("mood", 4, 5, "7"),
]
ELAN_ROWS = [(a, b, ((tier, value) if value else ("", tier),)) for tier, a, b, value in MARKS]


@pytest.mark.parametrize(
    "line",
    [
        "{tier}\t\t{a}000\t{b}000\t{n}000\t{value}",
        "{tier}\tAda\t{a}.0\t{b}.0\t{value}",
        "{tier}\t00:00:0{a}.000\t{a}.0\t00:00:0{b}.000\t{b}.0\t00:00:0{n}.000\t{n}.0\t{value}",
        "{tier}\t\t{a}000.0\t{b}000.0\t{n}000.0\t{value}",
        "{tier};;{a}000;{b}000;{n}000;{value};talk.eaf",
    ],
)
def test_elan_file_and_its_exports(save, line):
    export = "\n".join(line.format(tier=t, a=a, b=b, n=b - a, value=v) for t, a, b, v in MARKS)
    for path in (save("talk.eaf", EAF), save("talk.txt", export)):
        assert rows_of(read_intervals(path)) == ELAN_ROWS


def test_elan_export_with_a_column_for_each_tier(save):
    header = "Begin Time - ss.msec\tEnd Time - ss.msec\tDuration - ss.msec\tword\tmood\n"
    intervals = read_intervals(save("t.txt", f"{header}1.0\t3.0\t2.0\thi\t\n4.0\t5.0\t1.0\t\t7"))
    assert rows_of(intervals) == [ELAN_ROWS[0], ELAN_ROWS[-1]]


def test_broken_elan_files(save):
    circular = EAF.replace('"a5" ANNOTATION_REF="a4"', '"a5" ANNOTATION_REF="a5"')
    assert "annotation a5: it leads to no time" in findings_of(save("t.eaf", circular))[0]
    with pytest.raises(SubmodsumError, match=r"broken XML: .* line 3"):
        read_annotation(save("t.eaf", EAF[:200]))


BORIS = "Observation id,Subject,Behavior,Behavioral category,Modifier #1,Behavior type,Time\n"


def test_boris_pairs_by_subject_in_any_order(save):
    rows = [
        *("o,A,run,,,START,1", "o,B,run,,,START,2", "o,A,run,,,STOP,3", "o,A,run,,,START,3"),
        *("o,B,run,,,STOP,4", "o,A,run,,,STOP,6", "o,A,bite,fight,hard,POINT,5"),
    ]
    run_a, run_b = ((("", "run"), ("subject", name)) for name in "AB")
    bite = ("fight", "bite"), ("subject", "A"), ("modifier", "hard")
    for ordered in (rows, rows[::-1]):
        intervals = read_intervals(save("t.csv", BORIS + "\n".join(ordered)))
        assert rows_of(intervals) == [(1, 3, run_a), (2, 4, run_b), (3, 6, run_a), (5, 5, bite)]
    found = findings_of(save("t.csv", BORIS + "\n".join(rows[1:4] + rows[5:])))
    assert sorted(f.partition(",")[0] for f in found) == [
        "error line 2: 'run' starts here",
        "error line 5: 'run' stops here",
    ]


def test_soccernet_halves_are_videos(save):
    spots = [
        ("1 - 00:07", "7000", "visible"),
        ("2 - 00:02", "2000", ""),
        ("2 - 0:9", 9, "not shown"),
    ]
    marks = [{"gameTime": t, "label": "Goal", "position": p, "visibility": v} for t, p, v in spots]
    rows = read_intervals(save("Labels-v2.json", {"UrlLocal": "a/b/final/", "annotations": marks}))
    assert [(video.name, start) for video, start in zip(rows.videos, rows.starts, strict=True)] == [
        ("final half 1", 7),
        ("final half 2", 2),
    ]


def test_captions(save):
    vtt = (
        "WEBVTT\n\nNOTE a remark\n\nintro\n00:01.000 --> 00:04.500 align:start\n"
        "The <b>cat's</b> fish\n&amp; chips\n\n00:05.000 --> 00:07.000\n<v Ada>[Music] 天气好\n"
    )
    srt = "1\r\n00:00:01,000 --> 00:00:04,500\r\nThe cat's fish & chips\r\n2\r\n0:5 --> 0:7\r\nOh"
    first = (1, 4.5, (("word", "cat"), ("word", "chips"), ("word", "fish")))
    second = ("sound", "music"), ("speaker", "Ada"), ("word", "天气"), ("word", "气好")
    assert rows_of(read_intervals(save("t.vtt", vtt))) == [first, (5, 7, second)]
    assert rows_of(read_intervals(save("t.txt", srt))) == [first, (5, 7, ())]
    captions = {unit.caption for unit in read_annotation(save("t.vtt", vtt)).units}
    assert "The cat's fish & chips" in captions
    broken = save("t.srt", srt.replace("0:7", "soon"))
    assert findings_of(broken)[0].startswith("error line 5: cannot read the times")


@pytest.mark.parametrize(
    ("name", "count", "extra"), [("CT_sample1", 226, 0), ("VanFJ11-0GS0", 712, 5)]
)
def test_real_elan_files_agree_with_their_exports(shared, name, count, extra):
    own, exported = (
        rows_of(read_intervals(shared / "data/intervals/elan" / f"{name}.{suffix}"))
        for suffix in ("eaf", "txt")
    )
    assert (len(own), len(exported)) == (count, count + extra)
    assert [row for row in exported if row[2][0][0] != "code"] == own


@pytest.mark.parametrize(
    ("pattern", "lasting", "instants"),
    [
        ("boris/Boccia140.csv", 36, 107),
        ("boris/Boccia300.csv", 42, 69),
        ("boris/*.tsv", 10, 8),
        ("soccernet/*", 0, 2136 + 1844),
        ("epic-kitchens/*validation*", 1122, 0),
    ],
)
def test_real_files_hold_what_their_publishers_count(shared, pattern, lasting, instants):
    (path,) = (shared / "data/intervals").glob(pattern)
    lengths = [b - a for a, b, _ in rows_of(read_intervals(path))]
    assert (len(lengths) - lengths.count(0), lengths.count(0)) == (lasting, instants)


def test_epic_goes_by_timestamps_and_finds_its_video_info(shared):
    (path,) = (shared / "data/intervals/epic-kitchens").glob("*validation*")
    first = rows_of(read_intervals(path, video="P01_11"))[0]
    assert first == (0, 1.89, (("verb", "take"), ("noun", "plate")))
    timeline = read_annotations(path)["P01_11"].timeline
    assert (str(timeline.fps), timeline.total) == ("60000/1001", 561.527633)
    with pytest.warns(SubmodsumWarning, match="only lists videos"):
        assert read_annotations(*path.parent.glob("*video_info*")) == read_annotations(path)


def test_every_real_file_goes_through_validate_and_gen_gt(shared, run, tmp_path):
    folder = shared / "data/intervals"
    assert run("validate", folder, "--strict").exit_code == 0
    result = run("gen-gt", folder, "-n", 2, "-o", tmp_path, "--workers", 1, "--json")
    written = [v["n_references"] for v in json.loads(result.stdout)["videos"] if v["output"]]
    assert (result.exit_code, written) == (0, [2] * 14)

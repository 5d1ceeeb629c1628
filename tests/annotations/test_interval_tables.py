import datetime
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

from submodsum import SubmodsumError, generate_references, read_annotation, read_annotations
from submodsum.timeline import format_clock
from tests.annotations.views import findings_of, units_of

HEADER = ["start", "end", "concept", "rating", "event"]


def made_up_rows():
    draw, rated = random.Random(1), {"goal": 10, "pass": 2.5, "crowd": 4, "=1+1": 6, "ad": 0}
    rows, start = [], 0
    for index in range(150):
        start += draw.randrange(0, 20_000, 40)
        name, end = draw.choice(list(rated)), start + draw.randrange(40, 15_000, 40)
        rows.append([start / 1000, end / 1000, name, rated[name], "attack" * (index % 20 < 3)])
    return rows


ROWS = made_up_rows()


def text(header=HEADER, rows=ROWS, separator=",", time=str):
    lines = [header, *([time(a), time(b), *rest] for a, b, *rest in rows)]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


VARIANTS = {
    "byte-order mark": "\ufeff" + text(),
    "CRLF": text().replace("\n", "\r\n"),
    "semicolons and decimal commas": text(separator=";").replace(".", ","),
    "three decimals after a comma": text(separator=";", time="{:.3f}".format).replace(".", ","),
    "title": "Cup final, start to end\n,,,,\n" + text(),
    "empty rows": text().replace("\n", "\n\n,,,,\n", 9),
    "clock times": text(time=format_clock),
    "minutes and seconds": text(time=lambda s: f"{s // 60:.0f}:{s % 60:06.3f}"),
    "upper case": text().upper(),
    "reversed": text(rows=ROWS[::-1]),
    "tabs": text(separator="\t"),
    "quotes": "".join(f'"{line}"\n' for line in text(separator='","').splitlines()),
    "padding": text(separator=" , "),
    "synonyms": text(["Onset (s)", "Stop time", "Label", "Importance", "Mega-event"]),
    "milliseconds": text(["start_ms", "endMs", *HEADER[2:]], time=lambda s: round(s * 1000)),
    "milliseconds with points between thousands": text(
        ["start_ms", "end_ms", *HEADER[2:]],
        separator=";",
        time=lambda s: f"{s * 1000:,.0f}".replace(",", "."),
    ),
    "full stops after names": text().replace("goal", "goal.", 3),
    "a scale in the heading": text([*HEADER[:3], "Rating (0-10)", "Events"]),
    "doubled carriage returns": text().replace("\n", "\r\r\n"),
    "totals": text() + f"{sum(r[0] for r in ROWS)},{sum(r[1] for r in ROWS)},Total,,",
    "all at once": "\ufeffFinal\r\n\r\n"
    + text(rows=ROWS[::-1], separator=";", time=format_clock).replace(".", ",").upper(),
}


@pytest.fixture
def clean(save):
    return read_annotation(save("clean.csv", text()))


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_however_it_is_saved(save, clean, variant):
    assert read_annotation(save("t.csv", VARIANTS[variant])).digest == clean.digest


def test_workbook_data_frame_frames_and_mapped_columns(save, tmp_path, clean):
    book = openpyxl.Workbook()
    for row in (["Cup final"], [], HEADER):
        book.active.append(row)
    for start, end, *rest in ROWS:
        book.active.append([datetime.timedelta(seconds=start), format_clock(end), *rest])
    book.save(tmp_path / "t.xlsx")
    frames = save("f.csv", text(time=lambda s: round(s * 25)))
    german = save("g.txt", text(["Beginn", "Ende", "Was", *HEADER[3:]]))
    for annotation in (
        read_annotation(tmp_path / "t.xlsx"),
        read_annotation(pd.DataFrame(ROWS, columns=HEADER)),
        read_annotation(frames, time_unit="frames", fps=25),
        read_annotation(german, columns={"start": "Beginn", "end": "ende", "concept": "Was"}),
    ):
        assert annotation.digest == clean.digest


def test_the_same_table_gives_the_same_references(save, clean):
    messy = read_annotation(save("t.csv", VARIANTS["all at once"]))
    assert generate_references(messy, n=3).references == generate_references(clean, n=3).references


@pytest.mark.parametrize(
    "table",
    [
        "start,duration,concept\n0,2,a\n2,2,end\n",
        "0\t2\ta\n2\t4\tend\n",
        "time,event\n1,a\n3,end\n",
        'from,to,tags\n0,2,"a, a"\n2,4,end\n',
    ],
)
def test_other_shapes_of_table(save, table):
    annotation = read_annotation(save("t.txt", table), unit_seconds=2)
    assert units_of(annotation) == [(0, 2, {"a"}), (2, 4, {"end"})]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (text(time=lambda s: round(s * 1000)), "--time-unit"),
        (text(time=lambda s: s / 86400), "--time-unit"),
        (text(time=lambda s: f"{s // 60:.0f}.{int(s % 60):02}"), "1.30 may mean 1:30"),
        (text(time=lambda s: format_clock(s + 14 * 3600)), "nothing happens before 14:00"),
        ("start,end,concept\n00:00:00,01:30:00,a\n01:30:00,05:45:00,b\n", "typed 1:30"),
        ("Start (mm:ss),End (mm:ss),concept\n0,1.30,a\n", "line 2: '1.30' is no clock time"),
        ("half,time,label\n1,1:00,a\n1,44:00,b\n2,3:00,a\n2,40:00,a\n", "video=half"),
        ("Beginn,Ende,Was\n0,5,a\n", "--column start="),
        ("start_frame,end_frame,concept\n0,50,a\n", "--fps"),
        ("start,ende,concept\n0,5,a\n", "--column end=HEADING"),
        ("start,end,what\n0,5,a\n", "--column concept=HEADING"),
        ("start,end,concept\n", "no rows"),
        ("a,b\nc,d\n", "--format tags"),
        ("video,start,end,concept\nx,0,5,a\n,5,9,b\n", "line 3 names no video"),
        ("video,start,end,concept\nx,0,5,a\ny,5,9,b\n", "2 videos. Choose one with --video"),
        ("concept,rating\na,5\n", "--ratings"),
    ],
)
def test_what_is_unclear_is_asked(save, table, message):
    with pytest.raises(SubmodsumError, match=message):
        read_annotation(save("t.csv", table))


def shots(lengths, heading="", gap=0):
    ends = np.cumsum(lengths).tolist()
    rows = (f"{end - n},{end - gap},c{end % 3}\n" for end, n in zip(ends, lengths, strict=True))
    return f"{heading}start,end,concept\n{''.join(rows)}"


SHORT, LONG = [31, 44, 52, 38, 47] * 4, [131, 77, 210, 95, 163] * 2


@pytest.mark.parametrize(
    ("name", "table", "options"),
    [
        ("t", shots(LONG), {}),
        ("t", shots([250, 650]), {}),
        ("t", shots(SHORT * 14), {}),
        ("t", shots([50, 25, 50, 75] * 4), {}),
        ("t", shots(SHORT, gap=1), {}),
        ("t", shots(SHORT), {"fps": 25}),
        ("t", shots(SHORT, "Shots (in frames)\n"), {}),
        ("shots_ms", shots(SHORT), {}),
        ("t", shots([2002.0, 1501.5, 3370.03] * 3), {}),
        ("t", shots([9, 14, 11] * 4), {"duration": 5.5}),
        ("t", shots([1.5, 2.25, 6]), {"duration": 610}),
    ],
)
def test_bare_numbers_that_suit_another_unit_are_asked_about(save, name, table, options):
    path = save(f"{name}.csv", table)
    with pytest.raises(SubmodsumError, match=r"the times have no unit.*--time-unit") as caught:
        read_annotation(path, **options)
    assert "\n" not in str(caught.value)
    assert read_annotation(path, time_unit="seconds").timeline.total > 9


@pytest.mark.parametrize(
    ("lengths", "options"),
    [
        (SHORT, {}),
        ([300, 4, 12, 95, 410], {}),
        ([4, 9, 2] * 900, {"fps": 25}),
        (LONG, {"duration": 1400, "fps": 25}),
        ([1200, 1800, 9000], {"duration": 12_000}),
    ],
)
def test_plain_seconds_need_no_option(save, lengths, options):
    path = save("t.csv", shots(lengths))
    assert not [f for f in findings_of(path, **options) if f.startswith("error")]


def test_round_numbers_count_as_seconds_but_are_pointed_out(save):
    path = save("t.csv", shots([120, 300, 480]))
    assert findings_of(path)[0].startswith("warning the times have no unit")
    assert findings_of(path, time_unit="seconds") == []


def test_each_video_counts_frames_at_its_own_rate(save):
    path = save("t.csv", "video,start_frame,end_frame,concept\na,0,50,x\nb,0,50,x\n")
    info = save("info.csv", "video,duration,fps\na,2,25\nb,5,10\n")
    videos = read_annotations(path, video_info=info, unit_seconds=1)
    assert [video.ratings.tolist() for video in videos.values()] == [[1] * 2, [1] * 5]


def test_video_info_takes_lengths_as_duration_does(save):
    path = save("t.csv", "video,start,end,concept\na,0,5,x\nb,0,5,x\nc,0,5,x\n")
    info = save("info.csv", "video,duration\na,1:05\nb,2min\nc,7.5\n")
    videos = read_annotations(path, video_info=info)
    assert [video.timeline.total for video in videos.values()] == [65, 120, 7.5]
    with pytest.raises(SubmodsumError, match="line 2: 'long' is no length"):
        read_annotation(path, video="a", video_info=save("bad.csv", "video,duration\na,long\n"))


def test_minutes_and_seconds_that_excel_took_for_hours(save, tmp_path):
    typed = read_annotation(save("t.csv", "start,end,concept\n0:00,23:10,a\n23:10,25:10,b\n"))
    saved = save("s.csv", "start,end,concept\n0:00,23:10,a\n23:10,25:10:00,b\n")
    book, late = openpyxl.Workbook(), datetime.timedelta(hours=25, minutes=10)
    for row in (HEADER[:3], [0, datetime.time(23, 10), "a"], [datetime.time(23, 10), late, "b"]):
        book.active.append(row)
    book.active["B2"].number_format = book.active["A3"].number_format = "h:mm"
    book.save(tmp_path / "t.xlsx")
    assert read_annotation(saved).digest == typed.digest
    assert read_annotation(tmp_path / "t.xlsx").digest == typed.digest


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Final"], [*HEADER[:3], "event"], [0, 2, "a", "attack"], [2, 4], [4, 6, "b"]):
        book.active.append(row)
    for cells in ("A1:D1", "C3:C4", "D3:D5"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    annotation = read_annotation(tmp_path / "t.xlsx", unit_seconds=2)
    assert units_of(annotation) == [(0, 2, {"a"}), (2, 4, {"a"}), (4, 6, {"b"})]
    assert [event.units for event in annotation.events] == [(0, 1, 2)]


def test_a_column_that_only_numbers_the_parts_of_one_video(save):
    rows = "clip,start,end,concept\n1,0,5,a\n1,5,9,b\n2,8,15,a\n2,15,20,b\n"
    assert read_annotation(save("t.csv", rows)).timeline.total == 20


@pytest.mark.parametrize(
    "columns",
    [
        {"concept": ["a", "b", "a; b"]},
        {"concept": [["a"], ("b",), {"a", "b"}]},
        {"concept": ["a", "b", np.array(["a", "b"])]},
        {"Label 1": ["a", "b", "a"], "Label 2": ["", "", "b"]},
        {"concept": ["a", "b", "a"], "concept_2": ["", "", "b"]},
    ],
)
def test_several_concepts_in_a_row(columns):
    frame = pd.DataFrame({"start": [0, 2, 4], "end": [2, 4, 6], **columns})
    units = units_of(read_annotation(frame, unit_seconds=2))
    assert [concepts for *_, concepts in units] == [{"a"}, {"b"}, {"a", "b"}]


def test_a_comma_within_a_name_stays(save):
    path = save("t.csv", 'start,end,concept\n0,2,goal\n2,4,"goal, by header"\n')
    assert [c.name for c in read_annotation(path).concepts] == ["goal", "goal, by header"]


@pytest.mark.parametrize("marks", [("no", "Yes"), (False, True), (0, 1), (-1, 7)])
def test_rows_that_are_marked_as_in_no_event(marks):
    flags = [marks[flag] for flag in (0, 1, 1, 0)]
    frame = pd.DataFrame({"start": range(4), "duration": 1, "concept": "a", "event": flags})
    assert [e.units for e in read_annotation(frame, unit_seconds=1).events] == [(1, 2)]


def test_videos_of_one_table(save):
    rows = "v10.mp4,0,5,a\nV2.MP4,0,5,b\nv2.mp4,5,9,c\n../x,0,1,d\n"
    path = save("t.csv", f"video,start,end,concept\n{rows}")
    assert list(read_annotations(path)) == ["v2", "v10", "x"]
    assert [c.name for c in read_annotation(path, video="V2.mp4").concepts] == ["b", "c"]
    with pytest.raises(SubmodsumError, match="Did you mean 'v10'"):
        read_annotation(path, video="v100")


def test_every_fault_of_a_table_at_once(save):
    rows = [
        *("0,5,goal,10,", "10,15,goal,10,", "20,25,gaol,10,", "x,5,goal,10,", "9,7,goal,10,"),
        *("30,35,pass,11,", "40,45,foul,high,", "90,120,goal,10,", "50,51,goal,10,solo"),
    ]
    path = save("t.csv", "\n".join([",".join(HEADER), *rows]))
    found = "\n".join(findings_of(path, duration=100))
    for finding in (
        "warning line 4: 'gaol' may be misspelt. Did you mean 'goal'?",
        "error line 5: 'x' is not a time",
        "error line 6: it ends at 7 s, before its start",
        "error line 7: 'pass' is rated 11",
        "error line 8: the rating 'high' is not a number",
        "error line 9: it runs to 120 s, but the video ends at 100 s",
        "warning at 00:00:50.000: the event 'solo' has only one unit",
    ):
        assert finding in found

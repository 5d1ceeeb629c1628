"""Our own JSON, VISIOCITY's files and tag lines."""

import json
import subprocess
import sys
from importlib.resources import files

import jsonschema
import pytest

from submodsum import SubmodsumError, example_annotation, read_annotation, write_annotation
from submodsum.io.annotations.native import annotation_document, annotation_schema
from tests.annotations.views import findings_of, units_of

OURS = {"format": "submodsum.annotation", "version": 1}
KEYWORDS = {
    "categories": {
        "Action": {"keywords": ["Goal", "Other"], "ratings": [10, 1]},
        "Crowd": {"keywords": ["Other", "0"], "ratings": [0, 3]},
    },
    "mega_events": ["Attack"],
    "mega_events_ratings": [8],
}


def visiocity(save, units, **header):
    save("soccer.json", KEYWORDS)
    header = {"video_category": "soccer", "snippet_size": 5, "num_snippets": len(units)} | header
    return save("soccer_1.json", header | units)


def test_the_shipped_schema_is_current_and_fits_what_we_write():
    schema = json.loads(files("submodsum").joinpath("annotation.schema.json").read_text())
    assert schema == annotation_schema()
    document = json.loads(json.dumps(annotation_document(example_annotation())))
    jsonschema.validate(document, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"concepts": {"a": 11}}, schema)


def test_json_written_by_hand(save):
    units = [
        {"concepts": ["Goal", "crowd"], "event": "attack"},
        {"concepts": ["crowd"], "seconds": 2, "event": "Attack"},
        {"start": 8, "end": 9, "concepts": ["goal", "ad"]},
        {"transition": True, "concepts": ["goal"]},
    ]
    document = OURS | {"unit_seconds": 5, "concepts": {"goal": 10, "crowd": 3, "ad": 0}}
    path = save("a.json", document | {"units": units})
    annotation = read_annotation(path)
    assert [unit[:2] for unit in units_of(annotation)] == [(0, 5), (5, 7), (8, 9), (9, 14)]
    assert annotation.ratings.tolist() == [10, 3, 0, 0]
    assert annotation.events[0].units == (0, 1)
    assert findings_of(path) == ["warning units[2]: no unit covers 7 to 8 s. Is one missing?"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ('{"units": [', "line 1, column 12: broken JSON"),
        ("[" * 100_000, "nested too deeply"),
        ({"units": []}, 'expected "format"'),
        (OURS | {"version": 2, "units": []}, "upgrade"),
        (OURS | {"units": []}, "no units"),
        (OURS | {"units": [{"concept": "a"}]}, r"unknown field `concept`.*units\[0\]"),
        (OURS | {"units": [{"seconds": -1}]}, r"units\[0\].*length above 0"),
        (OURS | {"units": [{"seconds": float("nan")}]}, r"units\[0\].*nan"),
        (OURS | {"units": [{"end": 5}, {"start": 4, "end": 9}]}, "must not overlap"),
        (OURS | {"units": [{"concepts": [" "]}]}, "has no name"),
        (OURS | {"concepts": {"a": float("nan")}, "units": [{}]}, "rated nan"),
        (OURS | {"concepts": {"goal": 1}, "units": [{"concepts": ["gaol"]}]}, "mean 'goal'"),
        (KEYWORDS, "is a keyword file"),
        ([1, 2], "not an annotation"),
    ],
)
def test_bad_json(save, content, message):
    with pytest.raises(SubmodsumError, match=f"a.json.*{message}"):
        read_annotation(save("a.json", content))


def test_visiocity_and_back_through_our_json(save, tmp_path):
    event = {"mega_event": {"id": 3, "name": "Attack"}}
    units = {
        "3": {"transition": True, "shot_start": 75, "shot_length": 25, "mega_event": {}},
        "2": {"categories": {"Crowd": ["Other"]}, "shot_start": 50, "shot_length": 25, **event},
        "1": {"categories": {"action": ["OTHER"], "Crowd": [0]}, "shot_length": 50},
    }
    units["1"]["mega_event"] = {"id": "3", "name": "Attack"}
    annotation = read_annotation(visiocity(save, units, fps=25, video_name="v1.2.mp4"))
    assert units_of(annotation) == [
        (0, 2, {"Action: Other", "Crowd: 0"}),
        (2, 3, {"Crowd: Other"}),
        (3, 4, set()),
    ]
    assert (annotation.video, annotation.ratings.tolist()) == ("v1.2", [3, 0, 0])
    assert annotation.events == (("Attack", (0, 1), 8),)
    write_annotation(annotation, tmp_path / "ours.json")
    assert read_annotation(tmp_path / "ours.json") == annotation


def test_every_fault_of_a_visiocity_file_at_once(save):
    goal, typo = ({"categories": {"Action": [name]}} for name in ("Goal", "Gaol"))
    broken, lone = ({"mega_event": {"id": i, "name": "Attack"}} for i in (1, 2))
    units = {"1": goal | broken, "2": typo, "3": typo | broken, "5": {"categories": 7}, "6": lone}
    found = "\n".join(findings_of(visiocity(save, units | {"9": goal}, duration=20)))
    for finding in (
        "error num_snippets: of 6 units, these are missing: 4.",
        "the file also has 9",
        "error unit \"2\": unknown keyword 'Gaol' in the category 'Action'. Did you mean 'Goal'?",
        'error unit "3": unknown keyword',
        'error unit "5": Expected',
        "warning unit \"1\": the event 'Attack' is broken",
        "warning unit \"6\": the event 'Attack' has only one unit",
        "past the end of the video at 20 s",
    ):
        assert finding in found


def test_the_keyword_file(save, tmp_path):
    path = visiocity(save, {"1": {"categories": {"Action": ["Goal"]}}})
    moved = (tmp_path / "soccer.json").rename(tmp_path / "words.json")
    with pytest.raises(SubmodsumError, match=r"soccer\.json is not beside it.*--keywords"):
        read_annotation(path)
    assert read_annotation(path, keywords=moved).ratings.tolist() == [10]
    for other in (save("t.txt", "goal\nGaol\n"), save("t.csv", "0,5,goal\n5,9,Gaol\n")):
        assert "line 2: unknown keyword 'Gaol'. Did you" in findings_of(other, keywords=moved)[0]


def test_tag_lines_invent_nothing(save):
    path = save("day.txt", "\ufeffCar, street\r\n\r\ncar\r\n\r\n")
    annotation = read_annotation(path)
    assert units_of(annotation) == [(0, 1, {"Car", "street"}), (1, 2, set()), (2, 3, {"Car"})]
    assert not annotation.is_rated and not annotation.timeline.timed
    timed = read_annotation(path, unit_seconds=5, ratings={"car": 2, "street": 7})
    assert (timed.timeline.total, timed.ratings.tolist()) == (15, [7, 0, 2])


@pytest.mark.parametrize(
    "content",
    [
        "3\n17\n40\n",
        "0:00 Intro\n1:30 Main part\n",
        "0.5 2.5 goal\n2.5 4.0 pass\n",
        "Beginn;Ende;Was\n0;5;Tor\n5;9;Pass\n",
        "start,end,concept\n",
        "match\t0\t5\tgoal\nmatch\t5\t9\tpass\n",
        "goal,10\npass,2\n",
        "These notes describe how the data was collected.\nRead them first.\n",
        "name: match\nfps: 25\n",
        "[video]\nname = match\n",
        '{"qid": 1}\n{"qid": 2}\n',
        "<html>\n<p>goal</p>\n</html>\n",
        "".join(f"'word {letter}'\n" for letter in "abcdefghijklmnopqrstuvwxyz"),
        "\0\0\0 ftypisom\0\nmoov",
    ],
)
def test_other_text_is_not_taken_for_tag_lines(save, content):
    with pytest.raises(SubmodsumError):
        read_annotation(save("t.txt", content))


def test_real_tag_lines(shared):
    folder = shared / "data/qfvs/Dense_per_shot_tags"
    lengths = [len(read_annotation(folder / f"P0{k}/P0{k}.txt")) for k in (1, 2, 3, 4)]
    assert lengths == [2783, 3692, 2152, 3588]


def test_reading_imports_no_heavy_library(save):
    paths = [
        visiocity(save, {"1": {}}),
        save("t.txt", "a,b\na\n"),
        save("t.csv", "start,end,concept\n0,5,a\n"),
    ]
    program = (
        "import sys, submodsum\n"
        "for path in sys.argv[1:]: submodsum.read_annotation(path)\n"
        "assert not {'pandas', 'scipy', 'numba', 'openpyxl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, *paths], check=True)


@pytest.mark.parametrize(
    "lines",
    [
        "Tags\ncar\nsky\ncar,sky\n",
        "car\r\r\nsky\r\r\ncar,sky\r\r\n",
        "car\nsky\ncar sky\n",
        "car,\nsky,\ncar;sky\n",
    ],
)
def test_tag_lines_as_they_are_typed(save, lines):
    clean = read_annotation(save("clean.txt", "car\nsky\ncar,sky\n"))
    assert read_annotation(save("typed.txt", lines), format="tags").digest == clean.digest


@pytest.mark.parametrize(
    "rows", ["2,car\n7,sky\n", "car,2,dull\nsky,7,\n", "Was,Note\ncar,2\nsky,7"]
)
def test_ratings_without_a_known_header(save, rows):
    rated = read_annotation(save("t.txt", "car\nsky\ncar\n"), ratings=save("r.csv", rows))
    assert rated.ratings.tolist() == [2, 7, 2]


def test_a_mistyped_arrow_loses_no_cue_and_an_arrow_in_the_text_is_text(save):
    cues = (
        "1\n00:00:00,000 --> 00:00:02,000\nhere --> cat\n\n2\n00:00:02,000 -> 00:00:04,000\ndog\n"
    )
    annotation = read_annotation(save("t.srt", cues), unit_seconds=2)
    assert units_of(annotation) == [(0, 2, {"word: cat"}), (2, 4, {"word: dog"})]


def test_a_name_that_no_terminal_can_show(save, run):
    path = save(
        "t.json",
        {"format": "submodsum.annotation", "version": 1, "video": "\ud800"}
        | {"units": [{"concepts": ["a"]}]},
    )
    assert "\\ud800: 1 unit" in run("validate", path).stdout


def test_slips_in_a_visiocity_file(save):
    keywords = {"categories": {"act": {"keywords": ["pass"], "ratings": [2]}}}
    save("cup.json", keywords | {"mega_events": ["Corner"], "mega_events_ratings": [9]})
    unit = {"categories": {"act": ["pass"]}, "transition": None, "checked_by": "me"}
    header = {"video_category": "cup", "num_snippets": 4, "snippet_size": 2, "duration": 80}
    units = {
        "1": {"Categories": unit["categories"]},
        "2": unit | {"mega_event": {"id": "", "name": ""}},
        **dict.fromkeys("34", unit | {"mega_event": {"id": 1, "name": "Conrer"}}),
    }
    assert findings_of(save("v.json", header | units)) == [
        'error unit "1": unknown key "Categories". Write "categories".',
        'warning num_snippets: the units end at 8 s, but "duration" is 80 s. Are some missing?',
        """warning unit "3": unknown event 'Conrer'. Did you mean 'corner'?""",
    ]

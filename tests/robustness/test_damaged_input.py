"""A small file of each format that we parse, damaged at random, gives a result or a message."""

import json
import random
import re

import pytest

from submodsum import SubmodsumError, read_annotation
from submodsum.io.annotations.native import annotation_document
from submodsum.timeline import Budget

ROUNDS = 25
KEYWORDS = {
    "categories": {"act": {"keywords": ["pass", "goal"], "ratings": [2, 10]}},
    "mega_events": ["attack"],
    "mega_events_ratings": [9],
}
SHOT = {"categories": {"act": ["goal"]}, "mega_event": {"id": 1, "name": "attack"}}
SAMPLES = {
    "own.json": {
        "format": "submodsum.annotation",
        "version": 1,
        "fps": 25,
        "concepts": {"pass": 2, "act": {"goal": 10}},
        "units": [
            {"start": 0, "end": 5, "concepts": ["pass"], "event": "attack", "scene": 0},
            {"seconds": 5, "concepts": [["act", "goal"]], "event": {"id": 2, "rating": 3}},
        ],
    },
    "visiocity.json": {
        "video_name": "v.mp4",
        "video_category": "soccer",
        "num_snippets": 2,
        "duration": 4,
        "fps": 25,
        "1": SHOT | {"shot_start": 0, "shot_length": 50, "sceneId": 0},
        "2": SHOT | {"shot_start": 50, "shot_length": 50, "transition": False},
    },
    "soccernet.json": {
        "UrlLocal": "cup/final",
        "annotations": [{"gameTime": "1 - 00:10", "label": "goal", "position": "10000"}],
    },
    "tags.txt": "pass,goal\npass\n\ngoal,pass\n",
    "table.csv": "clip,start,end,concept,rating,event\n1,0,5.5,pass,2,\n1,5,9,goal,10,attack\n",
    "clock.csv": 'video;Start (mm:ss);duration;tags;fps\na;0:01,5;2s;"x; y";25\nb;1:00;4;z;25\n',
    "boris.csv": "Time,Media file path,Total length,FPS,Subject,Behavior,Status\n"
    "1,a.mp4,20,25,cat,eat,START\n3,a.mp4,20,25,cat,eat,STOP\n4,a.mp4,20,25,cat,meow,POINT\n",
    "export.txt": "gaze\t\t00:00:01.000\t1.0\t00:00:03.000\t3.0\t00:00:02.000\t2.0\tleft\n" * 2,
    "cues.vtt": "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ann>The [bell] rings\n\n",
    "tiers.eaf": """<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds"/><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="4000"/>
</TIME_ORDER><TIER TIER_ID="gaze"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>left</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="why" PARENT_REF="gaze"><ANNOTATION>
<REF_ANNOTATION ANNOTATION_ID="a2" ANNOTATION_REF="a1"><ANNOTATION_VALUE>bell</ANNOTATION_VALUE>
</REF_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>""",
}
TOKENS = [
    *("", "0", "-1", "1e999", "NaN", "9" * 30, "9" * 400, "1e-300", "\N{SUPERSCRIPT TWO}", "\0"),
    *(
        "null",
        "true",
        "[]",
        "{}",
        '""',
        '"',
        "\n",
        "\r",
        ",",
        ";",
        ":",
        "\t",
        " ",
        "-->",
        "[" * 2000,
    ),
]
VALUES = [
    None,
    True,
    0,
    -1,
    0.5,
    1e308,
    10**400,
    float("nan"),
    "",
    " ",
    "\ud800",
    "nan",
    [],
    {},
    [[]],
]


def damaged(sample, draw):
    if not isinstance(sample, str):
        if draw.random() < 0.8:
            return json.dumps(with_a_wrong_value(sample, draw))
        sample = json.dumps(sample)
    pieces = re.findall(r"[\w.]+|.", sample, re.DOTALL)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(pieces))
        pieces[at] = draw.choice(draw.choice([TOKENS, pieces]))
    return "".join(pieces[: draw.choice([None, None, None, at])])


def with_a_wrong_value(value, draw):
    if not isinstance(value, dict | list):
        return draw.choice(VALUES)
    copy = value.copy()
    key = draw.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if draw.random() < 0.1:
        del copy[key]
    else:
        copy[key] = (
            draw.choice(VALUES) if draw.random() < 0.2 else with_a_wrong_value(copy[key], draw)
        )
    return copy


def save(path, content):
    path.write_text(
        content if isinstance(content, str) else json.dumps(content), "utf-8", newline=""
    )
    return path


@pytest.mark.filterwarnings("ignore::submodsum.errors.SubmodsumWarning")
@pytest.mark.parametrize("name", [*SAMPLES, "soccer.json", "ratings.csv"])
def test_a_damaged_file(tmp_path, run, name):
    samples = SAMPLES | {"soccer.json": KEYWORDS, "ratings.csv": "concept,rating\npass,2\ngoal,9\n"}
    for each, sample in samples.items():
        save(tmp_path / each, sample)
    source = tmp_path / (name if name in SAMPLES else "visiocity.json")
    options = ["--ratings", tmp_path / name] * (name == "ratings.csv")
    assert run("validate", source, *options).exit_code == 0
    draw = random.Random(name)
    for _ in range(ROUNDS):
        save(tmp_path / name, damaged(samples[name], draw))
        verdict = run("validate", source, "--json", *options)
        assert json.loads(verdict.stdout)["valid"] == (verdict.exit_code == 0)
        if verdict.exit_code == 0 and name != "clock.csv":  # what passes can be saved and read back
            annotation = read_annotation(source)
            copy = read_annotation(save(tmp_path / "copy.json", annotation_document(annotation)))
            assert copy.timeline == annotation.timeline


def test_a_damaged_budget():
    draw = random.Random(0)
    for _ in range(10 * ROUNDS):
        try:
            budget = Budget.parse(damaged(draw.choice(["1%-5%", "2:30", "40 units"]), draw))
        except SubmodsumError:
            continue
        assert 0 < budget.low <= budget.high

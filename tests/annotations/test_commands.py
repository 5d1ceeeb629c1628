"""`validate`, `ratings` and `convert`, and ratings that come apart from the annotation."""

import json
from dataclasses import replace

import openpyxl
import pytest

from submodsum import (
    SubmodsumError,
    example_annotation,
    read_annotation,
    read_annotations,
    validate,
)
from tests.annotations.views import findings_of

TABLE = "start,end,category,concept\n0,5,act,goal\n5,9,act,=1+1\n20,25,act,goal\n9,20,crowd,goal\n"


def rated(annotation):
    return {concept.label: concept.rating for concept in annotation.concepts}


def test_rate_in_a_spreadsheet_and_pass_it_back(save, run, tmp_path):
    path, table = save("t.csv", TABLE), tmp_path / "ratings.xlsx"
    assert run("ratings", path, "-o", table, "--unit-seconds", 1).exit_code == 0
    book = openpyxl.load_workbook(table)
    assert list(book.active.values) == [
        ("category", "concept", "rating", "occurrences", "units", "seconds"),
        ("act", "goal", None, 2, 10, 10),
        ("act", "=1+1", None, 1, 4, 4),
        ("crowd", "goal", None, 1, 11, 11),
    ]
    assert book.active["B3"].data_type == "s"
    with pytest.raises(SubmodsumError, match="Fill in its ratings"):
        read_annotation(path, ratings=table)
    for row, rating in zip((2, 3, 4), (10, 0, 2.5), strict=True):
        book.active[f"C{row}"] = rating
    book.save(table)
    expected = {"act: goal": 10, "act: =1+1": 0, "crowd: goal": 2.5}
    assert rated(read_annotation(path, ratings=table)) == expected
    assert "may hold your ratings" in run("ratings", path, "-o", table).stderr
    run("ratings", path, "--ratings", table, "-o", tmp_path / "again.csv")
    assert "act,'=1+1,0," in (tmp_path / "again.csv").read_text()
    assert rated(read_annotation(path, ratings=tmp_path / "again.csv")) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv", "My ratings\n\nRating;Keyword;Category\n1,5;*;\n7;GOAL;\n3;goal;Crowd\n"),
        ("r.txt", "act\tgoal\t7\ncrowd\tgoal\t3\nact\t'=1+1\t1.5\nact\tabsent\t9\n"),
        ("r.json", {"goal": 7, "crowd": {"goal": 3}, "act": {"*": 1.5}}),
    ],
)
def test_forms_of_ratings(save, name, content):
    annotation = read_annotation(save("t.csv", TABLE), ratings=save(name, content))
    assert rated(annotation) == {"act: goal": 7, "act: =1+1": 1.5, "crowd: goal": 3}


def test_faults_of_ratings(save):
    ratings = save("r.csv", "concept,rating\ngaol,5\n=1+1,12\n=1+1,3\n")
    found = "\n".join(findings_of(save("t.csv", TABLE), ratings=ratings))
    for finding in (
        "warning r.csv, line 2: this video has no concept 'gaol'. Did you mean 'goal'?",
        "error r.csv, line 3: 'act: =1+1' is rated 12",
        "error r.csv, line 4: '=1+1' is rated both 12 and 3",
        "error line 2: 'act: goal' has no rating",
    ):
        assert finding in found


def test_validate_reports_each_file_and_sets_the_status(save, run, tmp_path):
    doubtful = save("a.csv", "start,end,concept,event\n0,300,a,\n7,7,b,blink\n")
    assert run("validate", doubtful).exit_code == 0
    assert run("validate", doubtful, "--strict").exit_code == 1
    save("b.json", "{")
    result = run("validate", tmp_path, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["valid"]) == (1, False)
    assert [[f["severity"] for f in v["findings"]] for v in report["videos"]] == [
        ["warning"],
        ["error"],
    ]
    assert "b.json: error: line 1, column 2" in run("validate", tmp_path).stdout


def test_validate_an_annotation_in_memory():
    example = example_annotation()
    assert validate(example) == []
    first, *others = example.concepts
    (finding,) = validate(replace(example, concepts=(first._replace(rating=11), *others)))
    assert finding[:2] == ("error", "concepts[0]")
    worthless = tuple(concept._replace(rating=0) for concept in example.concepts)
    assert "every unit is rated 0" in validate(replace(example, concepts=worthless))[0].message


def test_convert(save, run, tmp_path):
    path, output = save("t.csv", TABLE), tmp_path / "t.json"
    assert run("convert", path, "-o", output, "--fps", 29.97, "--duration", "1:00").exit_code == 0
    assert read_annotation(output) == read_annotation(path, fps="30000/1001", duration=60)
    assert "is an input" in run("convert", output, "-o", output).stderr
    many = save("m.csv", "video,begin,end,what\na,0,5,x\nb,0,5,y\n")
    assert run("convert", many, "-o", tmp_path / "all", "--column", "concept=what").exit_code == 0
    assert read_annotation(tmp_path / "all/b.annotation.json").concepts[0].name == "y"
    assert list(read_annotations(tmp_path / "all")) == ["a", "b"]
    save("all/a.txt", "x\nx\n")
    assert list(read_annotations(tmp_path / "all")) == ["a.annotation.json", "a.txt", "b"]


def test_video_info_also_serves_a_converted_annotation(save, run, tmp_path):
    converted = tmp_path / "t.json"
    run("convert", save("t.csv", TABLE), "-o", converted)
    info = save("info.csv", "video,duration,fps\nt,25,30\n")
    assert read_annotation(converted, video_info=info).timeline.fps == 30
    with pytest.raises(SubmodsumError, match="past the video's end at 10 s"):
        read_annotation(converted, video_info=save("short.csv", "video,duration\nt,10\n"))


def test_converting_again_says_how_to_replace(save, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = save("t.csv", TABLE)
    run("convert", table)
    assert "Give -o, to replace it" in run("convert", table).stderr
    assert run("convert", table, "-o", "t.annotation.json").exit_code == 0

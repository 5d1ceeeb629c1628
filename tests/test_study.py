"""The commands of docs/study.md, on small clips, and other ways in which one feeds the next."""

import contextlib
import csv
import json
import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from submodsum.cli.main import main

pytest.importorskip("h5py")
clips = pytest.importorskip("tests.video.clips")

PAGE = (Path(__file__).parents[1] / "docs" / "study.md").read_text("utf-8")
COLOURS = {"goal": (220, 20, 20), "pass": (20, 220, 20), "crowd": (20, 20, 220), "idle": (99,) * 3}
QUICKLY = {"train": "--epochs 3 --workers 1", "gen-gt": "-n 4 --workers 1"}
JUDGED = "--annotation annotations --references references"


def attempt(line):
    return CliRunner().invoke(main, shlex.split(line, comments=True), catch_exceptions=False)


def ok(line):
    result = attempt(line)
    assert result.exit_code == 0, f"{line}\n{result.stderr}"
    return result


def rows_of(line):
    return {row["name"]: row for row in json.loads(ok(f"{line} --json").stdout)["rows"]}


def film(number):
    """Shots of 1.5 s, whose colour shows their concept."""
    rng = np.random.default_rng(number)
    concepts = np.array(list(COLOURS))[rng.integers(1, 4, 60).cumsum() % 4]
    colours = [COLOURS[concept] + rng.integers(-15, 15, 3) for concept in concepts]
    pictures = [np.full((32, 32, 3), colour, np.uint8) for colour in colours for _ in range(6)]
    clips.write_clip(f"videos/match_{number}.mp4", pictures, fps=4)
    rows = [f"{1.5 * i},{1.5 * i + 1.5},{concept}\n" for i, concept in enumerate(concepts)]
    Path(f"sheets/match_{number}.csv").write_text("".join(["start,end,concept\n", *rows]))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("study")):
        Path("videos").mkdir()
        Path("sheets").mkdir()
        for number in range(1, 6):
            film(number)
        Path("splits.json").write_text(re.search(r"```json\n(.*)", PAGE)[1])
        for line in re.findall(r"^submodsum ([^#\n]*)", PAGE, re.MULTILINE):
            if "vasnet" not in line or find_spec("torch"):
                ok(f"{line} {QUICKLY.get(line.split()[0], '')}")
            if line.startswith("ratings"):
                Path("ratings.csv").write_text("concept,rating\ngoal,10\npass,3\ncrowd,1\nidle,0\n")
        return Path.cwd()


@pytest.fixture(autouse=True)
def study(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "study"))


def test_the_study_finds_the_goals():
    rows = rows_of(f"evaluate summaries/learned {JUDGED} --splits splits.json")
    assert rows["learned"]["measures"]["IMP"] > 1.5 * rows["random"]["measures"]["IMP"]
    with Path("results.csv").open(encoding="utf-8-sig") as file:
        assert "learned" in {cell for row in csv.reader(file) for cell in row}
    assert "trained on" not in Path("results.tex").read_text()
    assert '"learned"' in Path("report.html").read_text("utf-8")
    [summary] = json.loads(Path("summaries/learned/match_5.summary.json").read_text())["references"]
    with clips.av.open("match_5.summary.mp4") as video:
        frames = video.streams.video[0].frames
    assert frames == 4 * np.diff(summary["segments"]).sum()


def test_the_h5_file_gives_the_figures_of_the_folders():
    by_time = rows_of(f"evaluate summaries/learned {JUDGED}")
    by_frames = rows_of("evaluate summaries/learned --annotation study.h5")
    for name in ("learned", "references"):
        assert by_frames[name]["measures"]["F-mean"] == pytest.approx(
            by_time[name]["measures"]["AF1"]
        )
    assert by_frames["random"]["measures"]["length%"] <= 5


def test_a_model_is_known_on_the_videos_that_it_learned_from():
    for method in Path("summaries").iterdir():
        result = ok(f"evaluate {method} {JUDGED} --json")
        assert "trained on 3 of these 5" in json.loads(result.stdout)["protocol"]


def test_each_form_of_the_videos_gives_the_same_summaries():
    def segments(source):
        printed = json.loads(ok(f"summarize {source} --model learned.json --json").stdout)
        return {name: summary["references"][0]["segments"] for name, summary in printed.items()}

    assert segments("videos") == segments("features")
    assert list(segments("study.h5")) == [f"match_{number}" for number in range(1, 6)]
    assert "one folder" in attempt("summarize features -o all.json").stderr


def test_single_summaries_are_named_after_their_videos_and_count_as_one_method():
    ok("summarize study.h5 --video match_1 --method uniform")
    ok("summarize annotations/match_2.annotation.json --method uniform")
    line = f"evaluate match_1.summary.json match_2.summary.json {JUDGED} --json"
    assert json.loads(ok(line).stdout)["videos"] == ["match_1", "match_2"]


def test_one_video_trains_with_its_files_and_any_model_gives_way_to_another():
    shutil.copy("references/match_1.references.json", "references.json")
    shutil.copy(next(Path().glob("*.safetensors"), "learned.json"), "model")
    files = "--features features/match_1.npz --references references.json --workers 1"
    ok(f"train annotations/match_1.annotation.json {files} -o model")
    assert json.loads(Path("model").read_text())["training"]["references"] == 4
    assert "is one file" in attempt(f"train annotations {files}").stderr


def test_a_copy_of_a_tested_annotation_is_not_trained_on():
    shutil.copy("annotations/match_1.annotation.json", "annotations/copy.annotation.json")
    shutil.copy("references/match_1.references.json", "references/copy.references.json")
    result = attempt("train annotations --references references --folds 6")
    assert "has the same annotation" in result.stderr


def test_a_reference_in_visiocitys_form_renders_without_its_annotation():
    ok("gen-gt annotations/match_1.annotation.json -n 1 --fps 4 --to visiocity -o theirs")
    ok(f"render videos/match_1.mp4 {next(Path('theirs').rglob('*.json'))} -o theirs.edl")
    ok("gen-gt annotations/match_1.annotation.json -n 1")
    ok("render videos/match_1.mp4 references.json -o ours.edl")
    assert Path("theirs.edl").read_text() == Path("ours.edl").read_text()


@pytest.mark.parametrize("pattern", ["references/{}.references.json", "features/{}.npz"])
def test_files_of_another_video_are_not_trained_on(pattern):
    shutil.copy(pattern.format("match_1"), pattern.format("match_2"))
    result = attempt("train annotations --features features --references references")
    assert "is of 'match_1', not 'match_2'" in result.stderr


def test_peoples_spreadsheets_of_some_videos_give_references_for_the_others():
    def crowds(number):
        header, *rows = Path(f"sheets/match_{number}.csv").read_text().splitlines()
        return [header, *(row for row in rows if row.endswith("crowd"))]

    for number in (1, 2, 3):
        Path(f"people/match_{number}").mkdir(parents=True)
        Path(f"people/match_{number}/one.csv").write_text("\n".join(crowds(number)[:4]))
    result = ok("train sheets --references people --model ratings --folds 0 --epochs 3 -o taste")
    assert "left out: 2, such as match_4" in result.stderr
    ratings = json.loads(Path("taste").read_text())["ratings"]
    assert max(ratings, key=ratings.get) == "crowd"
    ok("gen-gt sheets/match_4.csv --model taste -n 1")


def test_references_typed_by_hand_need_no_segments():
    document = json.loads(Path("references/match_1.references.json").read_text())
    document["references"] = [{"units": each["units"]} for each in document["references"]]
    Path("typed.json").write_text(json.dumps(document))
    line = "evaluate summaries/learned --annotation annotations/match_1.annotation.json"
    assert rows_of(f"{line} --references typed.json") == rows_of(f"{line} --references references")
    assert "annotation" in attempt("render videos/match_1.mp4 typed.json").stderr


def test_references_for_a_query_do_not_mix_with_the_general_ones():
    before = rows_of(f"evaluate summaries/learned {JUDGED}")
    source = "annotations/match_1.annotation.json"
    ok(f"gen-gt {source} -n 2 --query crowd -o references/match_1.crowd.references.json")
    assert rows_of(f"evaluate summaries/learned {JUDGED}") == before


def test_the_h5_file_serves_as_references_without_a_frame_rate():
    line = "evaluate summaries/learned --annotation annotations/match_1.annotation.json"
    from_h5, from_json = (rows_of(f"{line} --references {r}") for r in ("study.h5", "references"))
    assert from_h5["learned"]["measures"] == pytest.approx(from_json["learned"]["measures"])


def test_the_segments_of_a_labelled_h5_file_stay_whole():
    ok("gen-gt sheets/match_1.csv --unit-seconds 9 --budget 20% -n 1 --features features -o a.h5")
    summary = json.loads(ok("summarize a.h5 --video match_1 --budget 20% --json").stdout)
    assert summary["n_units"] == 10


@pytest.mark.parametrize(("last", "is_accepted"), [(89.1, True), (80, False)])
def test_a_video_may_run_on_a_little_after_its_table(last, is_accepted):
    Path("match_1.csv").write_text(f"start,end,concept\n0,40,goal\n40,{last},pass\n")
    ok("summarize features/match_1.npz --method uniform --budget 100% -o all.json")
    result = attempt("evaluate all.json --annotation match_1.csv --unit-seconds 0.5 --trials 20")
    assert (result.exit_code == 0) == is_accepted, result.stderr
    ok("render videos/match_1.mp4 all.json --annotation match_1.csv -o with.edl")
    ok("render videos/match_1.mp4 all.json -o without.edl")
    assert Path("with.edl").read_text() == Path("without.edl").read_text()

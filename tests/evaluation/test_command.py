"""`submodsum evaluate`, on files as users have them."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import submodsum as ss
from submodsum.io.h5 import VideoRecord, segments_between, write_h5

UNITS = [1, 2, 7]
RATINGS = [1, 9, 9, 1, 1, 2, 1, 8] + [1] * 52  # of 60 units of 2 s, at 10 fps


def write_annotation(path, video="match"):
    rows = [f"{2 * k},{2 * k + 2},thing {k},{r},{video}" for k, r in enumerate(RATINGS)]
    Path(path).write_text("\n".join(["start,end,concept,rating,video", *rows]))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_annotation("match.csv")
    Path("people.csv").write_text("user,unit\n" + "a,1\na,2\na,7\n" + "b,2\nb,5\nb,30\n")
    Path("mine.json").write_text(json.dumps(UNITS))


@pytest.fixture
def evaluate(run):
    def rows(*arguments, against=("--annotation", "match.csv", "--references", "people.csv")):
        result = run("evaluate", *arguments, *against, "--trials", 20, "--json")
        assert result.exit_code == 0, result.output
        return {row["name"]: row for row in json.loads(result.stdout)["rows"]}

    return rows


def test_measures_are_those_worked_out_by_hand(evaluate):
    rows = evaluate("mine.json")
    assert list(rows) == ["mine", "random", "uniform", "references"]
    expected = {"AF1": 200 / 3, "MF1": 100, "IMP": 100, "DT": 100, "DC": 100, "DSi": 100}
    expected |= {"VC": 500 / 9, "length%": 5, "seconds": 6}
    assert {m: rows["mine"]["measures"][m] for m in expected} == pytest.approx(expected)
    assert "MC" not in rows["mine"]["measures"]
    assert rows["references"]["measures"]["AF1"] == pytest.approx(100 / 3)
    assert rows["random"]["measures"]["seconds"] == rows["uniform"]["measures"]["seconds"] == 6
    assert all(rows["mine"]["beats_random"].values())


MASK = np.isin(np.arange(60), UNITS).repeat(20).astype(int)
SCORES = np.repeat(RATINGS, 20) / 10
FORMS = {
    "units.txt": "1\n2\n7\n",
    "line.txt": "7 1 2",
    "line.csv": "1, 2, 7",
    "units.csv": "My summary\n\nUnit\n1\n2\n7\n",
    "units.json": '{"units": [1, 2, 7]}',
    "intervals.json": "[[14, 16], [2, 5], [4, 6]]",
    "records.json": '[{"start": 2, "end": 6}, {"start": 14, "end": 16}]',
    "bare.csv": "2,6\n14,16\n",
    "bare.txt": "0:02\t0:06\n0:14\t0:16\n",
    "clock.csv": "\ufeffStart;End\r\n00:00:02,0;00:00:06,0\r\n\r\n0:14;0:16\r\n",
    "spelt.csv": "video,start,end\nMatch,2,6\nmatch,14,16\nanother,0,9\n",
    "vague.json": '{"summary": [1, 2, 7], "score": 0.7}',
    "ms.csv": "start_ms,end_ms\n2000,6000\n14000,16000\n",
    "frames.csv": "start_frame,end_frame\n20,60\n140,160\n",
    "mask.json": json.dumps(MASK.tolist()),
    "unit_mask.csv": "selected\n" + "\n".join(["no", "yes"][m] for m in MASK[::20]),
    "mask.npy": MASK.astype(bool),
    "scores.npy": SCORES[:, None],
    "unit_scores.json": json.dumps(RATINGS),
    "commas.csv": "score\n" + "\n".join(f"0,{r}" for r in RATINGS),
    "sampled.json": json.dumps({"scores": SCORES[::5].tolist(), "picks": list(range(0, 1200, 5))}),
    "sampled.csv": "frame,score\n" + "\n".join(f"{k},{SCORES[k]}" for k in range(1190, -1, -10)),
    "person.json": json.dumps({"num_snippets": 60, "summary": MASK.tolist(), "video_fps": 10}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_summary_gives_the_same_measures(evaluate, name):
    if name.endswith(".npy"):
        np.save(name, FORMS[name])
    else:
        Path(name).write_bytes(FORMS[name].encode())
    rows = evaluate(name, "mine.json", "--fps", 10)
    assert rows[Path(name).stem]["measures"] == pytest.approx(rows["mine"]["measures"])


def test_the_egocentric_files_count_from_1_wherever_they_are_read(evaluate):
    Path("Global_Summaries").mkdir()
    Path("Global_Summaries/user1.txt").write_text("2\n3\n8\n")
    assert evaluate("Global_Summaries/user1.txt")["user1"]["measures"]["MF1"] == 100


def test_intervals_off_the_units_count_by_their_own_time(evaluate):
    Path("off.json").write_text("[[2.5, 4.5]]")
    measures = evaluate("off.json")["off"]["measures"]
    assert (measures["MF1"], measures["seconds"], measures["IMP"]) == pytest.approx((50, 2, 100))


@pytest.mark.parametrize("output", ["r.json", "r.csv", "r.xlsx", "r.npy", "r.h5", "r"])
def test_all_that_gen_gt_writes_reads_back(evaluate, output):
    pytest.importorskip("h5py")
    annotation = ss.read_annotation("match.csv", fps=10)
    references = ss.generate_references(annotation, n=3, budget="10%")
    ss.export_references(references, annotation, output, None if "." in output else "visiocity")
    rows = evaluate(
        "mine.json", "--fps", 10, against=("--annotation", "match.csv", "--references", output)
    )
    direct = ss.evaluate(UNITS, annotation, references, trials=20)
    assert rows["mine"]["measures"] == pytest.approx(direct["summary"].measures)
    assert rows["references"]["measures"] == pytest.approx(direct["references"].measures)


def test_references_given_as_the_summary_are_held_against_each_other(evaluate):
    assert evaluate("people.csv")["references"]["measures"]["MF1"] == pytest.approx(100 / 3)


def test_each_length_gets_its_own_baselines(evaluate):
    Path("long.json").write_text(json.dumps(list(range(20, 50))))
    rows = evaluate("mine.json", "long.json")
    assert rows["random (for mine)"]["measures"]["seconds"] == 6
    assert rows["random (for long)"]["measures"]["seconds"] == 60


def test_every_output_names_the_protocol_and_says_who_does_not_beat_random(run):
    name = "=poor_50%"
    Path(f"{name}.json").write_text("[40, 41, 42]")
    for output in ("out.csv", "out.tex", "out.json"):
        printed = run("evaluate", f"{name}.json", "--annotation", "match.csv", "-o", output).stdout
        assert f"{name} does not beat random on IMP, DT, DC." in printed
        assert "Protocol: VISIOCITY" in printed
        assert "VISIOCITY measures" in Path(output).read_text()
    first = next(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert (first["name"], first["measure"], first["beats_random"]) == (f"'{name}", "IMP", "False")
    assert r"=poor\_50\% & $11.5^{*}$" in Path("out.tex").read_text()
    frame = ss.evaluate([40, 41, 42], ss.read_annotation("match.csv")).to_frame()
    assert frame["value"][0] == pytest.approx(float(first["value"]))


def test_folders_of_methods_annotations_and_peoples_summaries(run, evaluate):
    for video in ("a_1", "a_2", "a_3"):
        for path in (f"data/sport/allHumanSummaries/{video}", "out/good", "out/poor"):
            Path(path).mkdir(parents=True, exist_ok=True)
        write_annotation(f"data/sport/{video}.csv", video)
        for person in ([2, 3, 8], [3, 6, 8]):  # VISIOCITY counts units from 1
            record = {"num_snippets": 60, "summary": [], "video_name": f"{video}.mp4"}
            record |= {"summary_num_frames": 60} | {str(unit): {} for unit in person}
            Path(f"data/sport/allHumanSummaries/{video}/{person[1]}.json").write_text(
                json.dumps(record)
            )
        shutil.copy("mine.json", f"out/good/{video}.json")
        Path(f"out/poor/{video}.txt").write_text(f"40 50 5{video[-1]}")
    rows = evaluate("out", "--per-video", against=("--annotation", "data"))
    assert list(rows) == ["good", "poor", "random", "uniform", "human"]
    assert rows["good"]["intervals"]["MF1"] == [100, 100]
    assert list(rows["good"]["per_video"]) == ["sport/a_1", "sport/a_2", "sport/a_3"]
    assert rows["good"]["beats_random"]["AF1"] and not rows["poor"]["beats_random"]["AF1"]

    Path("out/poor/a_3.txt").rename("out/poor/a_4.txt")
    assert (
        "a_4.txt: There is no video 'a_4' in data"
        in run("evaluate", "out", "--annotation", "data").stderr
    )
    Path("out/poor/a_4.txt").unlink()
    complaint = run("evaluate", "out", "--annotation", "data").stderr
    assert "poor has no summary of sport/a_3, which is in good" in complaint


def test_an_h5_data_set_with_sampled_scores_and_splits(evaluate):
    h5py = pytest.importorskip("h5py")
    picks, segments = np.arange(0, 1200, 10), segments_between(np.arange(0, 1200, 20), 1200)
    users = [np.array([np.roll(MASK, 20 * shift)] * 2) for shift in (0, 30)]
    write_h5(
        [VideoRecord(1200, picks=picks, segments=segments, user_summary=u) for u in users], "d.h5"
    )
    with h5py.File("result.h5", "w") as file:
        file["video_1/score"] = file["video_2/score"] = SCORES[picks]
    Path("scores.json").write_text(
        json.dumps({f"video_{k}": SCORES[picks].tolist() for k in (1, 2)})
    )
    against = ("--dataset", "d.h5", "--budget", "5%")
    rows = evaluate("result.h5", "scores.json", against=against)
    assert rows["result"]["measures"] == rows["scores"]["measures"]
    assert rows["result"]["measures"]["F-max"] == 50
    splits = [{"train_keys": [], "test_keys": [f"x.h5/video_{k}"]} for k in (1, 1, 1, 2)]
    Path("splits.yml").write_text(json.dumps(splits))
    rows = evaluate("scores.json", "--splits", "splits.yml", against=against)
    assert rows["scores"]["measures"]["F-max"] == 75


def test_highlight_predictions(run, evaluate):
    query = {"duration": 8, "relevant_windows": [[2, 6]], "relevant_clip_ids": [1, 2]}
    Path("val.jsonl").write_text(
        json.dumps({"qid": 1, "saliency_scores": [[4, 2, 4], [4, 3, 1]], **query})
    )
    prediction = {
        "pred_saliency_scores": [-0.5, -0.2, -0.3],
        "pred_relevant_windows": [[2, 4.5, 1]],
    }
    Path("net.jsonl").write_text(json.dumps({"qid": 1, **prediction}))
    measures = evaluate("net.jsonl", against=("--dataset", "val.jsonl"))["net"]["measures"]
    expected = {"HL-mAP": 38.89, "HIT@1": 100, "MR-mAP": 30, "R1@0.5": 100, "R1@0.7": 0}
    assert measures == pytest.approx(expected, abs=0.005)
    assert "3 for the 4 clips" in run("evaluate", "net.jsonl", "--dataset", "val.jsonl").stderr


OTHER = {
    "format": "submodsum.references",
    "version": 1,
    "references": [{"units": [1], "segments": [[2, 4]]}],
}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "s.json",
            json.dumps(SCORES[1:].tolist()),
            "1199 scores, but the video has 60 units and 1200 frames",
        ),
        ("s.json", "[0.5, NaN]", "s.json: the value at position 1 is nan"),
        ("s.txt", "0.5\nnan\n0.2", "line 2: 'nan' is not a number"),
        ("s.json", "[3, 60]", "has unit 60, but the video's 60 units run from 0 to 59"),
        ("s.json", "[[100, 130]]", "runs to 130 s, but the video ends at 120 s"),
        ("s.json", "[[9, 3]]", "an interval from 9 to 3"),
        ("s.json", "[[1, 2], [3]]", "rows of equal length"),
        ("s.json", '{"colour": 3}', "expected one of the keys"),
        ("s.json", '"text"', "expected numbers"),
        ("s.json", "[" * 100_000, "nested too deeply"),
        (
            "s.json",
            json.dumps({**OTHER, "video": "final", "n_units": 60}),
            "'final', but match.csv has 'match'",
        ),
        (
            "s.json",
            json.dumps({**OTHER, "video": "match", "n_units": 61}),
            "61 units, but this one has 60",
        ),
        ("s.csv", "start,end\n1,soon\n", "line 2: cannot read 'soon' as its end"),
        ("s.csv", "start\n1\n", "no column 'end'"),
        ("s.csv", "frame,score\n0,1\n1,2\n2,3", "stops at frame 2, but the video has 1200"),
        ("s.csv", "start,end,score\n0,60,1\n60,120,2", "both intervals and scores"),
        ("s.json", '{"segments": [[0, 120]], "scores": [1]}', "both intervals and scores"),
        ("s.csv", "", "empty"),
        ("s.npy", "not an array", "not a whole NumPy file"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_summaries_get_a_short_error(run, name, content, message):
    Path(name).write_text(content)
    result = run("evaluate", name, "--annotation", "match.csv", "--fps", 10)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_summary_over_the_budget_and_an_output_over_an_input_are_refused(run):
    given = ("evaluate", "mine.json", "--annotation", "match.csv")
    assert "takes 6 seconds, but the budget 4s allows 4" in run(*given, "--budget", "4s").stderr
    assert "is an input" in run(*given, "-o", "mine.json").stderr
    assert json.loads(Path("mine.json").read_text()) == UNITS

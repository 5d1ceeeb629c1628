import json
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from submodsum import generate_dataset, generate_references, read_annotation, read_references
from submodsum.io.h5 import read_h5
from submodsum.io.summaries import read_summaries

QUICK = ("-n", 3, "--budget", "10%")
RATED = {"goal": 10, "pass": 2, "crowd": 4, "foul": 7}


def rows(seed, prefix=""):
    names = random.Random(seed).choices(list(RATED), k=60)
    return "".join(f"{prefix}{5 * i},{5 * i + 5},{n},{RATED[n]}\n" for i, n in enumerate(names))


@pytest.fixture
def dataset(tmp_path):
    folder = tmp_path / "data"
    (folder / "more").mkdir(parents=True)
    for seed, name in enumerate(("a", "b", "more/a")):
        (folder / f"{name}.csv").write_text("start,end,concept,rating\n" + rows(seed))
    many = rows(3, "v10,") + rows(4, "=v2,")
    (folder / "many.csv").write_text(f"video,start,end,concept,rating\n{many}")
    (folder / "README.txt").write_text("Made up.")
    return folder


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def statuses(source, output, **options):
    options = {"n": 3, "budget": "10%", "workers": 1} | options
    return {o.name: o.status for o in generate_dataset(source, output, **options).outcomes}


def written(*arguments, **options):
    return [name for name, status in statuses(*arguments, **options).items() if status == "written"]


def test_each_video_gets_what_it_would_get_alone(dataset, tmp_path):
    assert written(dataset, tmp_path / "out") == ["a", "b", "many/=v2", "many/v10", "more/a"]
    alone = generate_references(read_annotation(dataset / "many.csv", video="v10"), 3, "10%")
    assert read_references(tmp_path / "out/many/v10.references.json").references == alone.references


def test_only_what_has_changed_is_redone(dataset, tmp_path):
    out = tmp_path / "out"
    written(dataset, out)
    first = contents(out)
    (dataset / "a.csv").write_text((dataset / "a.csv").read_text().replace(",", ";"))
    assert written(dataset, out) == []
    (out / "b.references.json").write_text("{")
    (out / "more/a.references.json").unlink()
    assert written(dataset, out) == ["b", "more/a"]
    assert contents(out) == first
    with (dataset / "many.csv").open("a") as table:
        table.write("v10,300,305,goal,10\n")
    assert written(dataset, out) == ["many/v10"]
    assert len(written(dataset, out, seed=1)) == 5
    assert len(written(dataset, out, seed=1, reading={"ratings": {"pass": 9}})) == 5


def test_d4_bad_files_are_named_and_earlier_output_is_no_input(dataset, run):
    pytest.importorskip("h5py")
    (dataset / "b.csv").write_text("")
    with (dataset / "many.csv").open("a") as table:
        table.write("v10,9,7,goal,10\n")
    for output in ("out.h5", "out.h5", "out.csv", "out.csv"):
        result = run("gen-gt", dataset, "-o", dataset / output, "--fps", 25, "--workers", 1, *QUICK)
        assert result.exit_code == 1
        assert "b.csv: the file is empty" in result.stderr
        assert "many.csv: line 122: it ends at 7 s" in result.stderr
    assert "0 written, 3 unchanged, 2 failed" in result.stdout
    records = read_h5(dataset / "out.h5").values()
    assert [(r.name, r.user_summary.shape) for r in records] == [
        (name, (3, 7500)) for name in ("a", "=v2", "more/a")
    ]
    assert "\n'=v2,0," in (dataset / "out.csv").read_text()
    assert len(read_summaries(dataset / "out.csv")) == 9
    for source in (dataset, dataset / "many.csv"):
        assert "stays as it is" in run("gen-gt", source, "-o", dataset / "many.csv").stderr


def test_a_table_of_many_videos_with_a_folder_of_features(dataset, tmp_path, run):
    pytest.importorskip("h5py")
    arguments = "gen-gt", dataset / "many.csv", "--fps", 3, "--workers", 1, "--json", *QUICK
    assert "--video" in run(*arguments, "-o", tmp_path / "r.json").stderr
    for value in (1, 2):
        np.save(tmp_path / "v10.npy", np.full((60, 2), value))
        result = run(*arguments, "-o", tmp_path / "out", "--to", "h5", "--features", tmp_path)
        assert [v["status"] for v in json.loads(result.stdout)["videos"]] == ["failed", "written"]
        assert (read_h5(tmp_path / "out/references.h5")["video_1"].features == value).all()


def test_what_another_program_is_writing_beside_the_output_stays(dataset, tmp_path):
    theirs, ours = tmp_path / ".film.0123abcd.part.mp4", tmp_path / ".all.0123abcd.part.csv"
    theirs.touch(), ours.touch()
    written(dataset / "many.csv", tmp_path / "all.csv")
    assert (theirs.exists(), ours.exists()) == (True, False)


def test_names_from_a_file_stay_inside_the_output_folder(tmp_path):
    names = "../x", "/x", "a/../x", "CON", "x" * 300
    table = "".join(rows(0, f"{name},") for name in names)
    (tmp_path / "t.csv").write_text(f"video,start,end,concept,rating\n{table}")
    assert len(written(tmp_path / "t.csv", tmp_path / "out", n=1)) == 5
    assert len(list((tmp_path / "out").glob("[!.]*.json"))) == 5


def test_killed_on_two_workers_and_resumed_it_gives_the_files_of_one(dataset, tmp_path, run):
    clean, out = tmp_path / "clean", tmp_path / "out"
    arguments = "gen-gt", dataset, "--to", "npy", "--fps", 25, *QUICK
    assert run(*arguments, "-o", clean, "--workers", 1).exit_code == 0
    command = [sys.executable, "-m", "submodsum", *map(str, arguments), f"-o{out}", "--workers=2"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(out.glob("*.json")):
            time.sleep(0.001)
        process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
    expected = contents(clean)
    for name in expected:
        assert not (out / name).exists() or (out / name).read_bytes() == expected[name]
    (out / ".a.references.0123abcd.part.npy").write_bytes(b"half")
    subprocess.run(command, check=True, capture_output=True)
    assert contents(out) == expected

"""`submodsum gen-gt` on one file."""

import json

import pytest

import submodsum as ss
from submodsum.objectives.terms import TERM_NAMES


@pytest.fixture
def picnic(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("example").exit_code == 0
    return tmp_path / "picnic.json"


def test_the_file_holds_what_python_gives_and_how_to_make_it_again(run, picnic):
    result = run("gen-gt", picnic, "-n", 7, "--seed", 3)
    stored = ss.read_references("references.json")
    assert stored == ss.generate_references(ss.example_annotation(), **stored.settings)
    assert stored.settings["seed"] == 3
    assert stored.input_digest == ss.example_annotation().digest
    header, _, *rows = result.stdout.splitlines()[1:]
    assert header.split() == ["seconds", "IMP", "MC", "DT", "DC", "DSi", "AF1", "MF1"]
    assert [row.split()[0] for row in rows] == ["references", "random", "uniform"]


def test_json_is_alone_on_standard_output(run, picnic, capfd):
    result = run("gen-gt", picnic, "-n", 2, "--json", "--certify", "--weights", "importance=1")
    printed = json.loads(result.stdout)
    assert not capfd.readouterr().out  # nor does the solver write there behind Python's back
    assert printed["references"][0]["certified_share"] == 1
    assert printed["overview"]["references"]["IMP"] > 2 * printed["overview"]["random"]["IMP"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--budget", "0s"], "above 0"),
        (["--budget", "0.1s"], "The least that works"),
        (["--weights", "1,x"], "Write it like"),
        (["--terms", "importance,importance"], "each once"),
        (["-o", "picnic.json"], "is an input"),
        (["-o", "nowhere/references.json"], "does not exist"),
    ],
)
def test_bad_requests_leave_no_file(run, picnic, options, message):
    before = picnic.read_bytes()
    result = run("gen-gt", picnic, *options)
    assert result.exit_code != 0
    assert message in result.stderr
    assert list(picnic.parent.iterdir()) == [picnic]
    assert picnic.read_bytes() == before


def test_the_example_never_replaces_a_users_file(run, picnic):
    picnic.write_text("my edits")
    assert "is not the example" in run("example").stderr
    assert picnic.read_text() == "my edits"


def test_help_names_every_term(run):
    assert ", ".join(TERM_NAMES) in " ".join(run("gen-gt", "--help").stdout.split())

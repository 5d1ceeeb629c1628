import runpy
from pathlib import Path

RECIPES = Path(__file__).parents[2] / "recipes"


def test_generating_references(capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", ["recipe"])
    runpy.run_path(str(RECIPES / "generate_references.py"))
    assert capsys.readouterr().out.startswith("100 references of picnic")


def test_a_custom_objective_gets_everyone_seen(capsys):
    runpy.run_path(str(RECIPES / "custom_objective.py"))
    _, alone, mixed, *references = capsys.readouterr().out.splitlines()
    least_alone, least_mixed = (min(map(float, line[24:].split())) for line in (alone, mixed))
    assert least_mixed > least_alone
    assert len(references) == 5

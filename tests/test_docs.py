"""The examples in the README and the docs run."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from docs.generate_reference import PAGES as PAGE_MAKERS
from submodsum.errors import MissingExtraError

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_in_order(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            try:
                exec(compile(code, str(page), "exec"), namespace)
            except (MissingExtraError, ModuleNotFoundError) as error:
                if (error.name or "").startswith("submodsum"):
                    raise
                pytest.skip(f"needs an extra: {error}")
            continue
        for line in re.findall(r"^\$ (.*)", code.replace("\\\n", ""), re.MULTILINE):
            program, *arguments = shlex.split(line, comments=True)
            assert program == "submodsum", f"put other programs in an sh block: {line}"
            result = run(*arguments)
            if "pip install" in result.stderr:
                pytest.skip(f"needs an extra: {result.stderr}")
            assert result.exit_code == 0, f"{line}\n{result.stderr}"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!https?:)([^)#\s]+)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("file", PAGE_MAKERS)
def test_the_generated_reference_is_current(file):
    if file == "api.md":  # it imports every package
        for extra in ("torch", "av", "sklearn", "matplotlib"):
            pytest.importorskip(extra)
    written = (ROOT / "docs" / file).read_text("utf-8")
    assert written == PAGE_MAKERS[file](), "run: python docs/generate_reference.py"


def test_the_packages_are_attributes_of_the_top_level():
    code = "import submodsum as ss; ss.metrics.concept_matching, ss.learning.plan_folds, ss.report"
    subprocess.run([sys.executable, "-c", code], check=True)

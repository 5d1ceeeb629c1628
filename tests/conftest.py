import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from submodsum.cli.main import main

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and independent tools, which is not part of the project."""
    folder = Path(os.environ.get("SUBMODSUM_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs the public data sets: set SUBMODSUM_SHARED to their folder")
    return folder


@pytest.fixture
def run():
    """Run a command in this process. Any exception that would show as a traceback is raised."""

    def invoke(*arguments):
        return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)

    return invoke

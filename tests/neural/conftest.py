import importlib.util

import pytest

from tests.learning.planted import write_planted

# Without PyTorch, only the test that the core does without it can run.
if importlib.util.find_spec("torch") is None:
    collect_ignore = ["test_formulas.py", "test_learning.py", "test_files.py", "test_command.py"]


@pytest.fixture(scope="session")
def small_h5(tmp_path_factory):
    pytest.importorskip("h5py")
    path = tmp_path_factory.mktemp("neural") / "small.h5"
    return write_planted(path, n_videos=5, n_steps=24, n_features=6)


@pytest.fixture(scope="session")
def videos(small_h5):
    from submodsum.io.training import read_training_videos

    return read_training_videos(small_h5)

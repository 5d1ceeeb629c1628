import subprocess
import sys


def test_the_core_never_imports_torch_and_says_how_to_get_it(small_h5, tmp_path):
    program = (
        "import sys; sys.modules['torch'] = None\n"
        "from submodsum.cli.main import main; main(sys.argv[1:])"
    )
    arguments = ["train", small_h5, "--model", "vasnet", "-o", tmp_path / "model"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert 'pip install "submodsum[torch]"' in line

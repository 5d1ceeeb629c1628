"""`submodsum annotate` as a process of its own, which can be killed and started again."""

import os
import subprocess
import sys
from pathlib import Path

import submodsum


class Server:
    def __init__(self, folder, *arguments):
        self.folder, self.arguments = folder, arguments
        self.start()

    def start(self):
        command = ["-m", "submodsum", "annotate", "--no-browser", *map(str, self.arguments)]
        self.process = subprocess.Popen(
            [sys.executable, *command],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(Path(submodsum.__file__).parents[1])},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.kill()

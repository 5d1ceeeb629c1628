"""Run every benchmark, each in a process of its own. Options such as --quick are passed on."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "references",
    "optimizers",
    "peers",
    "formats",
    "evaluation",
    "learning",
    "video",
    "annotator",
    "neural",
    "growth",
)

if __name__ == "__main__":
    failed = []
    for name in BENCHMARKS:
        print(f"\n{name}", file=sys.stderr, flush=True)
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py"), *sys.argv[1:]]):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)

"""The VISIOCITY paper's table: generated references beside uniform and random summaries.

    python recipes/references_table.py [ANNOTATIONS] [-n 100] [--seed 0]

ANNOTATIONS is a file or a folder, and gets a table for each domain. Without it, six videos are
simulated. There is no row for people, since nobody has summarized a simulated video.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from simulation import simulate_videos

import submodsum as ss
from submodsum.evaluation import AnnotatedVideo, Dataset, Summary

MEASURES = ("AF1", "MF1", "IMP", "MC", "DT", "DC", "DSi")


def main(source: Path | None, n: int, seed: int) -> None:
    if source is None:
        annotations = {v.annotation.video: v.annotation for v in simulate_videos(6, seed=seed)}
    else:
        annotations = ss.read_annotations(source)
    domains = defaultdict(list)
    for name, annotation in annotations.items():
        domains[annotation.domain or str(source or "simulated")].append((name, annotation))
    for domain, members in domains.items():
        videos = [
            AnnotatedVideo(name, a, Summary.of_references(ss.generate_references(a, n, seed=seed)))
            for name, a in members
        ]
        result = ss.evaluate(None, Dataset(domain, videos), seed=seed)
        print(f"{domain}: means over {len(videos)} video(s), in percent")
        print(" " * 12 + "".join(f"{measure:>7}" for measure in MEASURES))
        for row in result.rows:
            print(f"{row.name:12}" + "".join(f"{row.cell(m)[0] or '-':>7}" for m in MEASURES))
        print(*result.verdicts, end="\n\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("annotations", type=Path, nargs="?")
    parser.add_argument("-n", type=int, default=100, help="references for each video")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    try:
        main(options.annotations, options.n, options.seed)
    except ss.SubmodsumError as error:
        sys.exit(f"Error: {error}")

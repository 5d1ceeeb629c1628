"""Compute published figures of four benchmarks from their public files.

    python recipes/reproduce_published.py DATA_FOLDER

The folder holds tvsum/, summe/, qvhighlights/ and vsumm/, as docs/public-data.md describes.
"""

import argparse
import sys
import warnings
from pathlib import Path

import numpy as np

from submodsum import SubmodsumError, metrics
from submodsum.io import datasets


def tvsum(folder: Path) -> None:
    scores = [video.user_scores for video in datasets.read_tvsum(folder)]
    tau, rho = np.mean([metrics.human_rank_correlation(s) for s in scores], axis=0)
    alpha = np.mean([metrics.cronbach_alpha(s) for s in scores])
    print(f"TVSum: agreement between annotators, mean of {len(scores)} videos")
    for name, value in {"Kendall tau": tau, "Spearman rho": rho, "Cronbach alpha": alpha}.items():
        print(f"  {name:15} {value:.3f}  ({value:.6f})")


def summe(folder: Path) -> None:
    scores = [metrics.human_f_score(video.user_summaries) for video in datasets.read_summe(folder)]
    print(f"SumMe: each person against the others, mean of {len(scores)} videos")
    for name, values in {"mean": [s.mean for s in scores], "max": [s.max for s in scores]}.items():
        print(f"  {'human F, ' + name:15} {np.mean(values):.3f}  ({np.mean(values):.6f})")


def qvhighlights(folder: Path) -> None:
    queries = datasets.read_qvhighlights(folder)
    predictions = datasets.read_highlight_predictions(folder / "sample_val_preds.jsonl")
    pairs = [(prediction, queries[name]) for name, prediction in predictions.items()]
    with warnings.catch_warnings(record=True) as padded:
        warnings.simplefilter("always")
        highlights = [metrics.highlight_score(p.clip_scores, q.ratings) for p, q in pairs]
    moments = [metrics.moment_score(p.windows, q.windows) for p, q in pairs]
    print(f"QVHighlights: the sample predictions for {len(pairs)} queries, in percent")
    for name, values in {
        "highlight mAP (very good)": [h.average_precision for h in highlights],
        "highlight HIT@1 (very good)": [h.hit_at_1 for h in highlights],
        "moment mAP": [m.mean_average_precision for m in moments],
        "moment R1@0.5": [m.recall_at_1[0.5] for m in moments],
    }.items():
        print(f"  {name:28} {100 * np.mean(values):.2f}")
    if padded:
        print(f"  Warning: the protocol cut or padded {len(padded)} lists of clip scores.")


def vsumm(folder: Path) -> None:
    print("VSUMM: comparison of user summaries")
    for video, authors in datasets.read_vsumm(folder).items():
        users = [name for name in authors if name.startswith("user")]
        methods = [name for name in authors if name not in users]
        for m, method in enumerate(methods, 1):
            print(f"  {video}, {method}")
            for u, user in enumerate(users, 1):
                accuracy, error = metrics.cus(authors[method], authors[user])
                line = f"CUSa = {round(accuracy, 2)} CUSe = {round(error, 2)}"
                print(f"    UserSummary{u}_Approach{m} -> {line}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data_folder", type=Path)
    data = parser.parse_args().data_folder
    try:
        for benchmark in (tvsum, summe, qvhighlights, vsumm):
            benchmark(data / benchmark.__name__)
    except SubmodsumError as error:
        sys.exit(f"Error: {error}")

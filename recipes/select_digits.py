"""Choose training data from scikit-learn's digits, and plot accuracy against a random choice.

    python recipes/select_digits.py -o digits.png

It needs the extras `sklearn` and `plot`. Selection sees neither the labels nor the test images.
"""

from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

import submodsum as ss

SIZES = [10, 20, 30, 50, 75, 100, 150, 200]


@click.command(help=__doc__)
@click.option("-o", "--output", type=Path, default="digits.png", show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--trials", type=click.IntRange(1), default=10, help="Random choices to average.")
def main(output: Path, seed: int, trials: int) -> None:
    images, digits = load_digits(return_X_y=True)
    train, test, train_digits, test_digits = train_test_split(
        images / 16, digits, test_size=0.3, stratify=digits, random_state=seed
    )

    def accuracies(ranking: list[int]) -> list[float]:
        """Greedy's first k choices are its answer for a budget of k, so one run serves all."""
        models = (
            LogisticRegression(C=10, max_iter=500).fit(train[items], train_digits[items])
            for items in (ranking[:size] for size in SIZES)
        )
        return [model.score(test, test_digits) for model in models]

    functions = {
        "facility location": ss.FacilityLocation.from_features(train, "euclidean"),
        "feature-based": ss.FeatureBased(train),
    }
    curves = {
        name: accuracies(ss.maximize(f, max(SIZES), method="lazy").items)
        for name, f in functions.items()
    }
    rng = np.random.default_rng(seed)
    random = np.array([accuracies(rng.permutation(len(train)).tolist()) for _ in range(trials)])
    curves["random"] = random.mean(axis=0)

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    click.echo(f"{'training images':18}" + "".join(f"{size:7}" for size in SIZES))
    for name, curve in curves.items():
        axes.plot(SIZES, curve, marker="o", label=name)
        click.echo(f"{name:18}" + "".join(f"{accuracy:7.1%}" for accuracy in curve))
    spread = random.min(axis=0), random.max(axis=0)
    axes.fill_between(SIZES, *spread, color="C2", alpha=0.2, label=f"range of {trials} random")
    axes.set(xlabel="Training images", ylabel="Accuracy on held-out images")
    axes.legend()
    figure.savefig(output, dpi=150)


if __name__ == "__main__":
    main()

"""The report's plots as matplotlib figures. Users' text is never read as a formula."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import require, unknown_choice
from submodsum.evaluation.result import MEASURES, Evaluation
from submodsum.evaluation.units import unit_intervals
from submodsum.metrics.accumulation import accumulation_curve
from submodsum.metrics.checks import rows
from submodsum.report.content import WORDS, Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, VIOLET, GREY = "#3566c4", "#e4572e", "#1d9a8a", "#8358c9", "#98a2b3"


def plot_timeline(report: Report, n_concepts: int = 12) -> Figure:
    """Ratings, events and the leading concepts, above every summary."""
    annotation, timeline = report.annotation, report.annotation.timeline
    concepts = report.concept_order[:n_concepts]
    lanes = [("events", [unit for event in annotation.events for unit in event.units])]
    lanes += [
        (
            annotation.concepts[c].label,
            [u for u, held in enumerate(annotation.concept_sets) if c in held],
        )
        for c in concepts
    ]
    figure = _figure(11, 7)
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=[1, 2.5, 4])
    edges = np.column_stack([timeline.starts, timeline.ends]).ravel()
    heights = np.outer(annotation.ratings, [1, 0]).ravel()  # 0 from each end to the next start
    top.fill_between(edges, heights, step="post", color=BLUE, lw=0)
    top.set(ylabel="rating", xlim=(0, timeline.ends[-1]), ylim=(0, None))
    top.set_title(_plain(annotation.video))
    for lane, (_, units) in enumerate(lanes):
        _draw_lane(middle, lane, unit_intervals(units, timeline), GREEN if lane else VIOLET)
    middle.set_yticks(range(len(lanes)), [_plain(name) for name, _ in lanes], fontsize=8)
    shown = [*report.methods, *(report.references[k] for k in report.order)]
    for lane, entry in enumerate(shown):
        _draw_lane(bottom, lane, entry.intervals, ORANGE if entry.kind == "method" else BLUE)
    bottom.set(xlabel=timeline.time_unit, ylabel=f"{len(shown)} summaries", yticks=[])
    middle.set_ylim(len(lanes) - 0.5, -0.5)
    bottom.set_ylim(len(shown) - 0.5, -0.5)
    return figure


def plot_front(report: Report, x: str | None = None, y: str | None = None) -> Figure:
    """The references by two measures, with their Pareto front, the methods and random summaries."""
    x, y = x or report.axes[0], y or report.axes[1]
    for name in {x, y} - report.references[0].measures.keys():
        raise unknown_choice("measure", name, report.references[0].measures)
    points = np.array([[entry.measures[x], entry.measures[y]] for entry in report.references])
    random = next(row for row in report.evaluation.rows if row.kind == "random").per_summary
    front = points[report.on_front(x, y)]
    figure = _figure(5.5, 4.5)
    axes = figure.subplots()
    axes.scatter(random[x], random[y], 10, GREY, label="random")
    axes.scatter(points[:, 0], points[:, 1], 20, BLUE, label="references")
    axes.plot(*front[front[:, 0].argsort()].T, color=BLUE, lw=1, label="Pareto front")
    for entry in report.methods:
        point = entry.measures[x], entry.measures[y]
        axes.scatter(*point, 40, ORANGE, marker="D")
        axes.annotate(_plain(entry.name), point, (6, 4), textcoords="offset points")
    axes.set(xlabel=f"{x} {WORDS.get(x, '')}", ylabel=f"{y} {WORDS.get(y, '')}")
    axes.legend(frameon=False)
    return figure


def plot_agreement(report: Report) -> Figure:
    """The F1 of each reference with each other, with alike references side by side."""
    figure = _figure(5.5, 4.5)
    axes = figure.subplots()
    image = axes.imshow(report.agreement[np.ix_(report.order, report.order)], "Blues", vmin=0)
    axes.set(xlabel="references", ylabel="references", xticks=[], yticks=[])
    figure.colorbar(image, label="F1 by duration, in percent")
    return figure


def plot_measures(evaluation: Evaluation) -> Figure:
    """A panel for each measure, with each row's figure and its interval."""
    measures = [measure for measure in evaluation.measures if measure in MEASURES]
    figure = _figure(2 + 1.8 * len(measures), 1 + 0.35 * len(evaluation.rows))
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for lane, row in enumerate(evaluation.rows):
            color = {"method": ORANGE, "random": GREY, "uniform": GREY}.get(row.kind, BLUE)
            axes.barh(lane, row.measures.get(measure, 0), color=color)
            if measure in row.intervals:
                axes.hlines(lane, *row.intervals[measure], color="black", lw=1)
        axes.set_title(measure)
    panels[0].set_yticks(range(len(evaluation.rows)), [_plain(row.name) for row in evaluation.rows])
    panels[0].invert_yaxis()
    return figure


def plot_accumulation(methods: Mapping[str, ArrayLike], annotators: ArrayLike) -> Figure:
    """Each method's accumulation curve, beside each person's against the others, and the bounds."""
    people = rows(annotators, "the annotators' scores")
    shares, mean = np.linspace(0, 1, people.shape[1] + 1), people.mean(axis=0)
    figure = _figure(5.5, 4.5)
    axes = figure.subplots()

    def curve(scores: ArrayLike, against: np.ndarray = people) -> np.ndarray:
        return np.append(0, accumulation_curve(scores, against))

    axes.fill_between(shares, curve(-mean), curve(mean), color=BLUE, alpha=0.1, label="possible")
    for k, own in enumerate(people if len(people) > 1 else ()):
        label = None if k else "people"
        axes.plot(shares, curve(own, np.delete(people, k, 0)), color=GREY, lw=0.5, label=label)
    axes.plot([0, 1], [0, 1], "k--", lw=1, label="random")
    for name, scores in methods.items():
        axes.plot(shares, curve(scores), lw=2, label=_plain(name))
    axes.set(xlabel="share of the frames, best first", ylabel="share of the human score")
    axes.legend(frameon=False)
    return figure


def _figure(width: float, height: float) -> Figure:
    figures = require("matplotlib.figure", "plot")
    return figures.Figure((width, height), layout="constrained")


def _draw_lane(axes: Any, lane: int, intervals: np.ndarray, color: str) -> None:
    bars = np.column_stack([intervals[:, 0], intervals[:, 1] - intervals[:, 0]])
    axes.broken_barh(bars, (lane - 0.4, 0.8), color=color, lw=0.3)


def _plain(text: str) -> str:
    return text[:40].replace("\\", "/").replace("$", r"\$")

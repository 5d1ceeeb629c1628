"""The result of an evaluation, and the forms in which it is shown."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

FORMAT = "submodsum.evaluation"
VERSION = 1

MEASURES = {
    "AF1": "Mean F1 by duration over the references",
    "MF1": "F1 by duration with the nearest reference",
    "CM": "Concept matching: mean F1 of the best one-to-one match of units",
    "IMP": "Importance, as a share of the best",
    "MC": "Mega-event continuity, as a share of the best",
    "DT": "Diversity over time, as a share of the best",
    "DC": "Diversity of concepts, as a share of the best",
    "F-mean": "F-score on frames, mean over people",
    "F-max": "F-score on frames, maximum over people",
    "tau": "Kendall's tau-b, mean over people",
    "rho": "Spearman's rho, mean over people",
    "HL-mAP": "Mean average precision of highlights",
    "HIT@1": "Whether the top clip is a highlight",
    "MR-mAP": "Mean average precision of moments",
    "R1@0.5": "Whether the first window has an IoU of 0.5 with a true one",
    "R1@0.7": "Whether the first window has an IoU of 0.7 with a true one",
}
DESCRIPTIVE = {
    "DSi": "Mean distance between the concepts of two chosen units",
    "VC": "Visual continuity: 100 for one clip, 100/k for k equal clips",
    "UN": "Uniformity: 100 for an even spread over time",
    "length%": "Length as a share of the video",
    "seconds": "Length in seconds",
    "units": "Length in units",
}
"""More of these is not better by itself, so they get no verdict."""

NOT_BETTER = "*"
_LENGTHS = ("length%", "seconds", "units")
_DIGITS = {"tau": 3, "rho": 3} | dict.fromkeys(("HL-mAP", "HIT@1", "MR-mAP", "R1@0.5", "R1@0.7"), 2)
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}


@dataclass(frozen=True)
class Row:
    """A method or a baseline. `kind` is method, random, uniform, human or references.

    `measures` are means over videos, and `intervals` their 95% intervals. For a method,
    `p_values` give the share of random trials that did as well. `per_summary` is filled for one
    video, with a value for each summary, person or trial.
    """

    name: str
    kind: str
    measures: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    per_video: dict[str, np.ndarray] = field(repr=False)
    per_summary: dict[str, np.ndarray] = field(repr=False)
    beats_random: dict[str, bool] = field(default_factory=dict)
    p_values: dict[str, float] = field(default_factory=dict)

    @property
    def verdict(self) -> str:
        won = ", ".join(m for m, beats in self.beats_random.items() if beats)
        lost = ", ".join(m for m, beats in self.beats_random.items() if not beats)
        parts = [f"does not beat random on {lost}"] * bool(lost)
        parts += [f"beats random on {won}"] * bool(won)
        subject = "The mean reference" if self.kind == "references" else self.name
        return f"{subject} {'; it '.join(parts)}."

    def cell(self, measure: str) -> tuple[str, str]:
        """The figure and its interval as text. Either is empty where there is none."""
        if measure not in self.measures:
            return "", ""
        digits = _DIGITS.get(measure, 1)
        interval = () if measure in _LENGTHS else self.intervals.get(measure, ())
        value, *ends = (f"{x:z.{digits}f}" for x in (self.measures[measure], *interval))
        return value, f"[{', '.join(ends)}]" if ends else ""


@dataclass(frozen=True)
class Evaluation:
    """Methods beside their baselines. Get a row by its name, as in `result["random"]`."""

    protocol: str
    videos: tuple[str, ...]
    rows: tuple[Row, ...]

    def __getitem__(self, name: str) -> Row:
        return {row.name: row for row in self.rows}[name]

    def of_kind(self, *kinds: str) -> Row:
        """The first such row. Methods of different lengths have a "random" row each."""
        return next(row for row in self.rows if row.kind in kinds)

    def __repr__(self) -> str:
        header, rows = self.table(intervals=False)
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in (header, *rows)
        ]
        return "\n".join([*lines, *self.verdicts, f"Protocol: {self.protocol}"])

    @property
    def measures(self) -> list[str]:
        return [m for m in MEASURES | DESCRIPTIVE if any(m in row.measures for row in self.rows)]

    @property
    def verdicts(self) -> list[str]:
        return [row.verdict for row in self.rows if row.beats_random]

    def table(self, intervals: bool = True) -> tuple[list[str], list[list[str]]]:
        """A header and rows of text. A star marks a figure that does not beat random."""

        def text(row: Row, measure: str) -> str:
            value, interval = row.cell(measure)
            mark = " " if row.beats_random.get(measure, True) else NOT_BETTER
            return f"{value or '-'}{mark}" + f"\n{interval}" * bool(intervals and interval)

        rows = [[row.name, *(text(row, m) for m in self.measures)] for row in self.rows]
        return ["", *(f"{measure} " for measure in self.measures)], rows

    def records(self, per_video: bool = False) -> tuple[list[str], list[list[Any]]]:
        """A header and a record for each figure, or for each figure of each video."""
        if per_video:
            header = ["name", "kind", "video", "measure", "value"]
            records = [
                [row.name, row.kind, video, measure, value]
                for row in self.rows
                for measure, values in row.per_video.items()
                for video, value in zip(self.videos, values.tolist(), strict=True)
                if not np.isnan(value)
            ]
        else:
            header = ["name", "kind", "measure", "value", "low", "high", "beats_random", "p_value"]
            records = [
                [
                    row.name,
                    row.kind,
                    m,
                    value,
                    *row.intervals.get(m, (None, None)),
                    row.beats_random.get(m),
                    row.p_values.get(m),
                ]
                for row in self.rows
                for m, value in row.measures.items()
            ]
        return [*header, "protocol"], [[*record, self.protocol] for record in records]

    def to_frame(self, per_video: bool = False) -> pd.DataFrame:
        import pandas as pd

        header, records = self.records(per_video)
        return pd.DataFrame(records, columns=header)

    def to_dict(self, per_video: bool = False) -> dict[str, Any]:
        def record(row: Row) -> dict[str, Any]:
            fields = {key: value for key, value in vars(row).items() if not key.startswith("per_")}
            if per_video:
                fields["per_video"] = {
                    video: {m: v[k].item() for m, v in row.per_video.items() if not np.isnan(v[k])}
                    for k, video in enumerate(self.videos)
                }
            return fields

        return {
            "format": FORMAT,
            "version": VERSION,
            "protocol": self.protocol,
            "videos": list(self.videos),
            "verdicts": self.verdicts,
            "rows": [record(row) for row in self.rows],
        }

    def to_latex(self) -> str:
        """A table for the booktabs package, whose caption names the protocol."""

        def text(row: Row, measure: str) -> str:
            value, interval = row.cell(measure)
            mark = "" if row.beats_random.get(measure, True) else "^{*}"
            return (f"${value}{mark}$" if value else "--") + rf" {{\tiny ${interval}$}}" * bool(
                interval
            )

        def line(cells: list[str]) -> str:
            return " & ".join(cells) + r" \\"

        caption = _latex(f"{self.protocol} A star marks a figure that does not beat random.")
        lines = [
            rf"\begin{{table}}\centering\caption{{{caption}}}",
            rf"\begin{{tabular}}{{l{'r' * len(self.measures)}}}",
            r"\toprule",
            line(["", *map(_latex, self.measures)]),
            r"\midrule",
            *(line([_latex(r.name), *(text(r, m) for m in self.measures)]) for r in self.rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def _latex(text: str) -> str:
    """Text that stays text in LaTeX."""
    special = r"[\\~^<>|\[*&%$#_{}]"
    return re.sub(special, lambda c: _LATEX.get(c[0], rf"\{c[0]}"), " ".join(text.split()))

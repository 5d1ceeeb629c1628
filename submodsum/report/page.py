"""The report as one HTML file, with its style, script and data inside."""

import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from submodsum import __version__
from submodsum.evaluation.result import DESCRIPTIVE, MEASURES
from submodsum.evaluation.units import covered_units
from submodsum.io.files import PathLike, write_text
from submodsum.report.content import WORDS, Entry, Report

ASSETS = Path(__file__).parent / "assets"
CAPTION_BYTES = 600_000  # for all captions together; longer ones are cut to their share of it


def write_report(report: Report, path: PathLike) -> None:
    write_text(path, report_html(report))


def report_html(report: Report) -> str:
    """Users' text reaches the page only as JSON, and the script shows it only as text."""

    def asset(name: str) -> str:
        return (ASSETS / name).read_text("utf-8")

    script = "".join(map(asset, ("timeline.js", "charts.js", "report.js")))
    data = json.dumps(_data(report), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Template(asset("report.html")).substitute(
        title=html.escape(report.annotation.video),
        version=__version__,
        style=asset("report.css"),
        data=data.replace("<", "\\u003c"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _data(report: Report) -> dict[str, Any]:
    annotation, evaluation = report.annotation, report.evaluation
    timeline, room = annotation.timeline, max(CAPTION_BYTES // len(annotation), 20)
    random = next(row for row in evaluation.rows if row.kind == "random")

    def entry(shown: Entry) -> dict[str, Any]:
        return {
            "name": shown.name,
            "kind": shown.kind,
            "intervals": _numbers(shown.intervals, 3),
            "units": covered_units(shown.intervals, timeline).tolist(),
            "measures": {name: round(value, 3) for name, value in shown.measures.items()},
            "weights": {name: round(value, 3) for name, value in shown.weights.items()},
        }

    return {
        "video": annotation.video,
        "description": annotation.description,
        "timed": timeline.timed,
        "rated": annotation.is_rated,
        "starts": _numbers(timeline.starts, 3),
        "ends": _numbers(timeline.ends, 3),
        "ratings": _numbers(annotation.ratings, 2),
        "shares": _numbers(100 * report.chosen_share, 1),
        "unitConcepts": annotation.concept_sets,
        "captions": [_shortened(unit.caption, room) for unit in annotation.units],
        "concepts": [concept._asdict() for concept in annotation.concepts],
        "conceptOrder": report.concept_order,
        "events": [{"name": event.name, "units": event.units} for event in annotation.events],
        "references": list(map(entry, report.references)),
        "methods": list(map(entry, report.methods)),
        "order": report.order.tolist(),
        "optimal": report.on_front().tolist(),
        "agreement": _numbers(report.agreement, 0),
        "random": {name: _numbers(values[:200], 1) for name, values in random.per_summary.items()},
        "meanings": {name: (MEASURES | DESCRIPTIVE)[name] for name in evaluation.measures},
        "words": WORDS,
        "axes": report.axes,
        "rows": [
            {
                "name": row.name,
                "kind": row.kind,
                "cells": [row.cell(name) for name in evaluation.measures],
                "beats": row.beats_random,
                "verdict": row.verdict if row.beats_random else "",
            }
            for row in evaluation.rows
        ],
        "protocol": evaluation.protocol,
    }


def _numbers(array: np.ndarray, decimals: int) -> list[Any]:
    rounded = array.round(decimals)
    return (rounded if (rounded % 1).any() else rounded.astype(int)).tolist()


def _shortened(text: str, size: int) -> str:
    """The text, cut so that it takes at most about `size` bytes on the page."""
    taken = len(json.dumps(text, ensure_ascii=False).encode(errors="replace")) + 5 * text.count("<")
    return text if taken <= size else text[: len(text) * size // taken] + "…"

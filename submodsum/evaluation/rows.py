"""From each video's scores to the rows of a table: means, intervals and verdicts."""

import numpy as np

from submodsum.evaluation.judging import Baselines, Judgement, Scores
from submodsum.evaluation.result import DESCRIPTIVE, MEASURES, Row
from submodsum.evaluation.statistics import Bootstrap, central_range


def table_rows(judged: list[Judgement], bootstrap: Bootstrap, kind: str, people: str) -> list[Row]:
    """The methods, which are of this `kind`; their baselines; and the row called `people`."""

    def row(name: str, kind: str, scores: list[Scores], *chance: list[Scores]) -> Row:
        present = [m for m in MEASURES | DESCRIPTIVE if any(m in video for video in scores)]
        values = {m: np.array([s[m].mean() if m in s else np.nan for s in scores]) for m in present}
        intervals = {m: bootstrap.interval(values[m]) for m in present}
        if kind == "random" and len(scores) == 1:
            intervals = {m: central_range(scores[0][m]) for m in present}
        tests = {
            m: [bootstrap.beats(values[m], _trials(c, m)) for c in chance]
            for m in present
            if chance and m in MEASURES
        }
        return Row(
            name,
            kind,
            {m: bootstrap.mean(values[m]) for m in present},
            {m: interval for m, interval in intervals.items() if interval},
            values,
            scores[0] if len(scores) == 1 else {},
            {m: all(beats for beats, _ in results) for m, results in tests.items()},
            {m: max(p for _, p in results) for m, results in tests.items()},
        )

    rows = []
    sharing: dict[tuple, tuple[list[Baselines], list[str]]] = {}
    for method in judged[0].scores:
        baselines = [video.baselines[method] for video in judged]
        scores = [video.scores[method] for video in judged]
        # Where there is nothing to shuffle, the second test repeats the first.
        shuffled = [
            video.baselines[method].random | video.shuffled.get(method, {}) for video in judged
        ]
        rows.append(row(method, kind, scores, [b.random for b in baselines], shuffled))
        sharing.setdefault(tuple(b.key for b in baselines), (baselines, []))[1].append(method)
    for baselines, methods in sharing.values():
        label = f" (for {', '.join(methods)})" * (len(sharing) > 1)
        for way in ("random", "uniform"):
            name = f"{way} baseline" if way in judged[0].scores else way
            rows.append(row(name + label, way, [getattr(b, way) for b in baselines]))
    if any(video.people for video in judged):
        name = f"{people}, leave-one-out" if people in judged[0].scores else people
        rows.append(row(name, people, [video.people for video in judged]))
    return rows


def _trials(random: list[Scores], measure: str) -> np.ndarray:
    """A table of videos by trials, with NaN for a video that lacks the measure."""
    return np.array(np.broadcast_arrays(*(video.get(measure, np.nan) for video in random)))

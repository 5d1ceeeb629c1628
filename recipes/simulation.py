"""Simulate annotated videos with noisy features, for the recipes, tests and benchmarks.

    python recipes/simulation.py FOLDER [--videos 10] [--minutes 30] [--seed 0]

A video is a run of scenes and of events that build up to a climax. A unit's features are the sum
of a vector for each of its concepts, one for its scene, and noise. So features tell something of
what matters, and nothing of it exactly.
"""

import argparse
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from submodsum.annotations.model import Annotation, Concept, Event, Unit
from submodsum.features import Clock, Features, unit_length
from submodsum.io.annotations.native import write_annotation
from submodsum.io.features import write_features
from submodsum.timeline import Timeline

# For each category: how many concepts it has, and the range of their ratings.
CATEGORIES = {
    "place": (6, 1, 2),
    "person": (8, 1, 4),
    "action": (12, 2, 8),
    "climax": (4, 7, 10),
    "flaw": (2, 0, 0),
}
EVENT_CHANCE = 0.12
FLAW_CHANCE = 0.08


class SimulatedVideo(NamedTuple):
    annotation: Annotation
    features: Features


def simulate_videos(
    n: int = 10,
    minutes: float = 30,
    seed: int = 0,
    *,
    unit_seconds: int = 5,
    rows_per_unit: int = 1,
    dimensions: int = 32,
    noise: float = 1.0,
) -> list[SimulatedVideo]:
    """Videos of one domain: they share the concepts, their ratings and what they look like.

    `noise` is the length of a row's noise, where that of a concept's vector is 1.
    """
    rng = np.random.default_rng(seed)
    concepts = tuple(
        Concept(f"{category} {k + 1}", category, float(rng.integers(low, high + 1)))
        for category, (count, low, high) in CATEGORIES.items()
        for k in range(count)
    )

    def vectors(count: int) -> np.ndarray:
        return rng.normal(0, dimensions**-0.5, (count, dimensions))

    looks = vectors(len(concepts))
    videos = []
    for number in range(1, n + 1):
        units, events = _story(concepts, round(60 * minutes / unit_seconds), rng)
        timeline = Timeline.from_durations(np.full(len(units), unit_seconds))
        name = f"video_{number}"
        rows = np.array([looks[list(unit.concepts)].sum(axis=0) for unit in units])
        rows += noise * vectors(len(units))[[unit.scene for unit in units]]
        rows = rows.repeat(rows_per_unit, axis=0)
        rows = unit_length(rows + noise * vectors(len(rows))).astype(np.float32)
        clock = Clock(len(rows), Fraction(rows_per_unit, unit_seconds))
        cuts = np.arange(rows_per_unit, len(rows), rows_per_unit)
        features = Features(rows, np.arange(len(rows)), clock, cuts, name, kind="simulated")
        videos.append(SimulatedVideo(Annotation(name, timeline, concepts, units, events), features))
    return videos


def _story(
    concepts: tuple[Concept, ...], length: int, rng: np.random.Generator
) -> tuple[tuple[Unit, ...], tuple[Event, ...]]:
    def draw(category: str) -> int:
        """The higher a concept is rated, the rarer it is."""
        members = [k for k, concept in enumerate(concepts) if concept.category == category]
        odds = np.array([1 / (1 + concepts[k].rating) for k in members])
        return int(rng.choice(members, p=odds / odds.sum()))

    units: list[Unit] = []
    events = []
    for scene in range(length):
        setting = {draw("place"), draw("person")}
        is_event = rng.random() < EVENT_CHANCE
        if is_event:
            shots = [{draw("action")} for _ in range(rng.integers(2, 6))]
            shots.insert(len(shots) - 1, {climax := draw("climax")})
        else:
            shots = []
            for _ in range(rng.integers(1, 4)):
                shot = {draw("action")} if rng.random() < 0.6 else set()
                shot |= {draw("flaw")} if rng.random() < FLAW_CHANCE else set()
                shots += [shot] * rng.geometric(0.4)
        span = tuple(range(len(units), len(units) + len(shots)))
        if is_event and span[-1] < length:
            events.append(Event(concepts[climax].name, span))
        units += [Unit(tuple(sorted(setting | shot)), scene=scene) for shot in shots]
        if len(units) >= length:
            break
    return tuple(units[:length]), tuple(events)


def write_videos(videos: list[SimulatedVideo], folder: Path) -> None:
    """Write NAME.json and NAME.npz, as `submodsum gen-gt` and `submodsum train` read them."""
    folder.mkdir(parents=True, exist_ok=True)
    for annotation, features in videos:
        write_annotation(annotation, folder / f"{annotation.video}.json")
        write_features(features, folder / f"{annotation.video}.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--videos", type=int, default=10)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    write_videos(simulate_videos(options.videos, options.minutes, options.seed), options.folder)

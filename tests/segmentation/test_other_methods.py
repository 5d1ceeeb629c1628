from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from submodsum.errors import SubmodsumError
from submodsum.features import Clock
from submodsum.segmentation import (
    CutDetector,
    group_lasso,
    merge_short,
    split_long,
    superframes,
    uniform,
)

seeds = st.integers(0, 10**6)


def textbook_group_lars(y, n_cuts):
    n = len(y)
    places = np.arange(1, n)
    design = (np.arange(n)[:, None] >= places) * np.sqrt(n / (places * (n - places)))
    design -= design.mean(axis=0)
    residual = y - y.mean(axis=0)
    active = [np.argmax(np.linalg.norm(design.T @ residual, axis=1))]
    while len(active) < n_cuts:
        fit = design[:, active] @ np.linalg.lstsq(design[:, active], residual)[0]
        c, a = design.T @ residual, design.T @ fit
        top = c[active[0]] @ c[active[0]]
        step, entering = min(
            (root.real, i)
            for i in set(range(n - 1)) - set(active)
            for root in np.roots([a[i] @ a[i] - top, 2 * (top - a[i] @ c[i]), c[i] @ c[i] - top])
            if root.real > 0
        )
        residual -= step * fit
        active.append(entering)
    return sorted(places[active])


@given(seeds, st.integers(1, 4), st.integers(1, 8))
def test_group_lasso_follows_the_lars_path(seed, d, n_cuts):
    y = np.random.default_rng(seed).normal(size=(20, d)).cumsum(axis=0)
    assert group_lasso(y, n_cuts) == textbook_group_lars(y, n_cuts)


def test_group_lasso_stops_at_an_exact_fit_and_keeps_a_minimum_length():
    assert group_lasso(np.repeat(np.eye(3), [5, 9, 4], axis=0), 6) == [5, 14]
    assert group_lasso(np.ones(9), 2) == []
    cuts = group_lasso(np.random.default_rng(0).random((200, 3)), mean_length=20, min_length=7)
    assert len(cuts) == 9
    assert np.diff([0, *cuts, 200]).min() >= 7


def test_superframes_move_to_the_pauses():
    frames = np.arange(300)
    pauses = [52, 127, 185, 236]
    motion = np.abs(frames[:, None] + 0.5 - pauses).min(axis=1)
    assert superframes(motion, 60) == pytest.approx(pauses, abs=1)  # the prior pulls a little
    assert superframes(np.zeros(300), 60) == [60, 120, 180, 240]
    assert superframes([3], 60) == []


@st.composite
def segmentations(draw):
    rng = np.random.default_rng(draw(seeds))
    n = draw(st.integers(1, 200))
    edges = np.append(0, rng.choice([0.01, 0.04, 0.7], n).cumsum()) if draw(st.booleans()) else None
    cuts = (np.flatnonzero(rng.random(n - 1) < 0.1) + 1).tolist()
    return cuts, Clock(n, Fraction(30000, 1001), edges)


@given(segmentations(), st.floats(0.02, 3))
def test_splitting_keeps_cuts_and_leaves_only_single_frames_too_long(segmentation, longest):
    cuts, clock = segmentation
    split = split_long(cuts, clock, longest)
    frames = np.diff([0, *split, clock.n_frames])
    assert set(cuts) <= set(split)
    assert frames.min() >= 1
    assert ((clock.timeline(split).durations <= longest) | (frames == 1)).all()
    assert split_long(split, clock, longest) == split


@given(segmentations(), st.floats(0.02, 3))
def test_merging_leaves_nothing_short_and_keeps_cuts_between_long_shots(segmentation, shortest):
    cuts, clock = segmentation
    merged = merge_short(cuts, clock, shortest)
    long = clock.timeline(cuts).durations >= shortest
    assert set(np.compress(long[:-1] & long[1:], cuts)) <= set(merged) <= set(cuts)
    assert not merged or clock.timeline(merged).durations.min() >= shortest


def test_uniform_cuts_do_not_drift_at_ntsc_rates():
    clock = Clock(107_892, Fraction(30000, 1001))
    times = clock.seconds(uniform(clock, 2))
    assert np.abs(times - np.arange(2, 3600, 2)).max() <= 1001 / 60000


@pytest.mark.parametrize("length", [0, -1, float("nan")])
def test_a_length_must_be_positive(length):
    with pytest.raises(SubmodsumError, match="above 0"):
        uniform(Clock(5), length)


def pan(seed, n, speed=1, hold=1):
    """A camera that moves over a blocky scene, and shows each picture `hold` times."""
    scene = np.random.default_rng(seed).integers(0, 256, (3, 60, 3), np.uint8)
    scene = scene.repeat(12, axis=0).repeat(12, axis=1)
    return [scene[:, (at := t // hold * speed) : at + 64] for t in range(n)]


def detect(pictures):
    detector = CutDetector()
    for picture in pictures:
        detector.add(picture)
    return detector.finish()


@given(st.lists(st.integers(4, 30), min_size=1, max_size=6), st.integers(0, 3))
def test_cuts_are_found_at_their_frames(lengths, speed):
    pictures = [p for shot, n in enumerate(lengths) for p in pan(shot, n, speed)]
    assert detect(pictures) == np.cumsum(lengths)[:-1].tolist()


def test_cuts_in_the_dark_and_at_the_ends():
    pictures = pan(0, 1) + pan(1, 20) + pan(2, 20) + pan(3, 1)
    assert detect(pictures) == detect([p // 6 for p in pictures]) == [1, 21, 41]


def test_flashes_fades_fast_pans_and_held_frames_are_not_cuts():
    flashed = pan(0, 40)
    flashed[10] = flashed[25] = flashed[26] = np.full_like(flashed[0], 255)
    faded = [(p * min(t / 10, 1)).astype(np.uint8) for t, p in enumerate(pan(0, 30))]
    for pictures in flashed, faded, pan(0, 40, speed=9), pan(0, 40, speed=4, hold=2):
        assert detect(pictures) == []

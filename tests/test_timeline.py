from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from submodsum.errors import SubmodsumError
from submodsum.references.baselines import random_summary, uniform_summary
from submodsum.timeline import Budget, Timeline

TEN_MINUTES = Timeline.from_durations([6] * 100)


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("5%", (30, 30)),
        ("29 %", (174, 174)),
        ("1-5%", (6, 30)),
        ("90S", (90, 90)),
        ("1.5min", (90, 90)),
        ("2:30", (150, 150)),
        ("30s-1:00:00", (30, 3600)),
        ("40 units", (40, 40)),
    ],
)
def test_budgets_as_people_write_them(text, limits):
    budget = Budget.parse(text)
    assert budget.limits(TEN_MINUTES) == limits
    assert Budget.parse(str(budget)) == budget


@pytest.mark.parametrize(
    "text", ["", "5", "nan%", "0%", "101%", "5%-1%", "1%-9s", "2.5units", "2:75", "2:30%", "1e9s"]
)
def test_unclear_budgets_are_refused(text):
    with pytest.raises(SubmodsumError, match="budget"):
        Budget.parse(text)


def test_units_of_equal_frames_have_equal_durations_but_for_a_nanosecond():
    timeline = Timeline.from_durations([float(7 / Fraction(30000, 1001))] * 10_000)
    assert np.ptp(timeline.durations) < 2e-9
    assert len(timeline.segments(range(10_000))) == 1


@given(costs=st.lists(st.integers(1, 9), min_size=1, max_size=30), budget=st.integers(1, 60))
def test_baselines_fit_and_leave_no_room(costs, budget):
    costs = np.array(costs, float)
    rng = np.random.default_rng(0)
    for chosen in (random_summary(costs, budget, rng), uniform_summary(costs, budget)):
        assert len(set(chosen)) == len(chosen)
        assert 0 <= budget - costs[chosen].sum() < np.delete(costs, chosen).min(initial=np.inf)

"""Every function keeps the contract: its gains are those of its definition, as it declares."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.functions.catalogue import FUNCTIONS

N = 9
every_function = pytest.mark.parametrize("make", FUNCTIONS.values(), ids=FUNCTIONS)


def gains_by_definition(f, chosen):
    return np.array([f(sorted(chosen | {i})) - f(sorted(chosen)) for i in range(f.n)])


@every_function
@settings(max_examples=8)
@given(seed=st.integers(0, 999), toggled=st.lists(st.integers(0, N - 1), min_size=4, max_size=14))
def test_gains_are_differences_of_values_after_any_adds_and_removes(make, seed, toggled):
    f = make(np.random.default_rng(seed), N)
    state, chosen = f.link(N), set()
    for item in toggled:
        state.gains(range(item))  # states that work lazily must cope with being half up to date
        (state.remove if item in chosen else state.add)(item)
        chosen ^= {item}
    assert state.gains(range(N)) == pytest.approx(gains_by_definition(f, chosen), abs=1e-8)


@every_function
@pytest.mark.parametrize("seed", range(3))
def test_what_a_function_declares_is_true(make, seed):
    rng = np.random.default_rng(seed)
    f = make(rng, N)
    state, before = f.start(), np.full(N, np.inf)
    unchosen = [i for i in rng.permutation(N) if i not in getattr(f, "excluded", ())]
    if (bounds := (1 * f).summed_gain_bounds()) is not None:
        assert (state.gains(unchosen) <= bounds[unchosen]).all()
    while unchosen:
        gains = np.asarray(state.gains(unchosen))
        assert not f.is_monotone or (gains >= -1e-9).all()
        assert not f.is_submodular or (gains <= before[unchosen] + 1e-9).all()
        assert not f.is_modular or gains == pytest.approx([f([i]) for i in unchosen])
        before[unchosen] = gains
        state.add(unchosen.pop())


@every_function
def test_functions_travel_to_other_processes_and_runs_do_not_change_them(make):
    f = make(np.random.default_rng(0), N)
    first = f.start().gains(range(N))
    f.start().add(2)
    assert pickle.loads(pickle.dumps(f)).start().gains(range(N)) == pytest.approx(first)

import itertools

import numpy as np
import pytest

from submodsum.errors import SubmodsumError
from submodsum.optimize import knapsack as module
from submodsum.optimize.knapsack import knapsack


def textbook(values, weights, capacity):
    table = np.zeros((len(values) + 1, capacity + 1))
    for i, (value, weight) in enumerate(zip(values, weights, strict=True)):
        table[i + 1] = table[i]
        if weight <= capacity:
            taking = table[i, : capacity + 1 - weight] + value
            table[i + 1, weight:] = np.maximum(table[i, weight:], taking)
    taken = np.zeros(len(values), bool)
    for i in reversed(range(len(values))):
        taken[i] = table[i + 1, capacity] > table[i, capacity]
        capacity -= weights[i] * taken[i]
    return taken


@pytest.mark.parametrize("table_bytes", [2**25, 1], ids=["one block", "many blocks"])
def test_it_equals_the_textbook_table_even_in_ties(monkeypatch, table_bytes):
    monkeypatch.setattr(module, "TABLE_BYTES", table_bytes)
    rng = np.random.default_rng(0)
    for _ in range(300):
        n = rng.integers(1, 50)
        weights = rng.integers(0, rng.choice([3, 12, 90]), n) * rng.choice([1, 1, 7])
        values = rng.integers(-1, rng.choice([3, 8, 1000]), (3, n)) / rng.choice([1, 10, 3])
        capacity = int(rng.random() * 1.2 * weights.sum())
        expected = [textbook(row, weights, capacity) for row in values]
        np.testing.assert_array_equal(knapsack(values, weights, capacity), expected)


@pytest.mark.parametrize("levels", [0, 3, 1000], ids=["one price", "ties", "few ties"])
def test_many_more_items_than_the_capacity(levels):
    rng = np.random.default_rng(levels)
    weights = rng.integers(1, 20, 900)
    values = rng.integers(levels, size=900) / 10 if levels else weights / 10
    np.testing.assert_array_equal(knapsack(values, weights, 150), textbook(values, weights, 150))


def test_it_finds_the_optimum_of_brute_force():
    rng = np.random.default_rng(1)
    subsets = np.array(list(itertools.product([0, 1], repeat=10)))
    for _ in range(50):
        values, weights = rng.normal(1, 1, 10), rng.integers(1, 20, 10)
        taken = knapsack(values, weights, 40)
        assert weights @ taken <= 40
        assert values @ taken == pytest.approx((subsets @ values)[subsets @ weights <= 40].max())


def test_ties_favour_earlier_items_and_worthless_ones_stay_out():
    assert knapsack([1, 1, 1], [2, 2, 2], 5).tolist() == [True, True, False]
    assert knapsack([0, 1, -1], [1, 1, 1], 10**12).tolist() == [False, True, False]
    assert knapsack([], [], 3).tolist() == []


@pytest.mark.parametrize(
    ("values", "weights", "capacity", "message"),
    [
        ([1, 2], [1], 1, r"\(2,\).*\(1,\)"),
        ([np.nan], [1], 1, "NaN"),
        ([1], [0.5], 1, "whole numbers"),
        ([1], [1], -1, "0 or above"),
        ([1, 1], [10**9, 10**9 + 1], 2 * 10**9, "too large"),
    ],
)
def test_bad_input_is_named(values, weights, capacity, message):
    with pytest.raises(SubmodsumError, match=message):
        knapsack(values, weights, capacity)

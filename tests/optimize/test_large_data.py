"""Streams and shards."""

import os
import signal
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import submodsum as ss

ROWS = np.random.default_rng(0).exponential(size=(600, 6)) ** 2
WHOLE = ss.FeatureBased(ROWS)


def streamed(make_function, batches, budget, costs=None, **options):
    stream = ss.Stream(make_function, budget, **options)
    for batch in batches:
        stream.add(batch, costs and costs(batch))
    return stream.selection()


def sharded(*arguments, **options):
    return ss.maximize_shards(*arguments, workers=1, **options)


both_ways = pytest.mark.parametrize("select", [streamed, sharded])


@both_ways
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, np.ndarray.tolist])
def test_items_are_positions_in_the_whole_data(select, form):
    best = select(ss.FeatureBased, map(form, np.split(ROWS, [1, 1, 250, 400])), 12)
    dense = ss.maximize(WHOLE, 12)
    assert len(set(best.items)) == 12
    assert best.value == pytest.approx(WHOLE(best.items))
    assert 0.99 * dense.value <= best.value
    assert dense.value <= best.upper_bound


@both_ways
def test_costs_initial_rows_and_labels(select):
    frame = pd.DataFrame(ROWS, index=[f"row {k}" for k in range(600)])
    batches = [frame[k : k + 100] for k in range(100, 600, 100)]
    best = select(ss.FeatureBased, batches, 9, costs=lambda b: 1 + b[0], initial=frame[:3])
    assert best.labels == [f"row {100 + item}" for item in best.items]
    assert best.cost == pytest.approx((1 + frame.loc[best.labels, 0]).sum())
    assert best.cost <= 9
    assert best.value == pytest.approx(WHOLE([0, 1, 2, *np.add(best.items, 100)]))


@both_ways
def test_facility_location_is_judged_on_a_sample_of_all_the_rows(select):
    rows = ROWS[ROWS[:, 0].argsort()] ** 0.25  # later batches differ from earlier ones
    make = partial(ss.FacilityLocation.from_features, metric="rbf", gamma=1)
    best, whole = select(make, np.split(rows, 4), 10, sample=200), make(rows)
    assert whole(best.items) > 0.9 * ss.maximize(whole, 10).value
    best = select(make, np.split(rows, 4), 10, sample=600)
    assert best.value == pytest.approx(whole(best.items))


@both_ways
def test_rows_are_not_preferred_for_being_in_the_sample(select):
    rows = np.random.default_rng(0).normal(size=(2000, 30))
    make = partial(ss.FacilityLocation.from_features, metric="rbf", gamma=0.08)
    best, whole = select(make, np.split(rows, 5), 10, sample=100), make(rows)
    assert whole(best.items) > 0.85 * ss.maximize(whole, 10).value


@pytest.mark.parametrize("seed", range(10))
def test_a_streams_guarantee_and_bound_hold_in_any_order(seed):
    rng = np.random.default_rng(seed)
    scores, costs = np.sort(rng.lognormal(0, 2, 30))[:: (-1) ** seed], rng.integers(1, 6, 30)
    stream, truth = ss.Stream(ss.Modular, 8), ss.maximize(ss.Modular(scores), 8, costs).value
    for k in range(0, 30, 5):
        stream.add(scores[k : k + 5], costs[k : k + 5])
    assert (
        truth / 2
        <= stream.selection().value
        <= truth + 1e-9
        <= stream.selection().upper_bound + 2e-9
    )


def test_a_refused_batch_leaves_the_stream_as_it_was():
    stream = ss.Stream(ss.FeatureBased, 3)
    stream.add(ROWS[:50])
    for bad in ROWS[:5, :2], -ROWS[:5]:
        with pytest.raises(ss.SubmodsumError):
            stream.add(bad)
    stream.add(ROWS[50:100])
    assert stream.selection() == streamed(ss.FeatureBased, [ROWS[:50], ROWS[50:100]], 3)


@pytest.mark.parametrize("on_dask", [False, True], ids=["joblib", "dask"])
def test_a_killed_worker_does_not_change_the_answer(tmp_path, on_dask):
    paths = [tmp_path / f"{k}.npy" for k in range(4)]
    for path, rows in zip(paths, np.split(ROWS, 4), strict=True):
        np.save(path, rows)
    grave, parent = tmp_path / "killed", os.getpid()

    def load(path):
        assert os.getpid() != parent
        if path.stem == "2" and not grave.exists():
            grave.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return np.load(path)

    calm = sharded(ss.FeatureBased, paths, 10, load=np.load)
    if on_dask:
        distributed = pytest.importorskip("distributed")
        settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
        with distributed.Client(n_workers=2, processes=True, **settings) as client:
            best = ss.maximize_shards(ss.FeatureBased, paths, 10, load=load, cluster=client)
    else:
        best = ss.maximize_shards(ss.FeatureBased, paths, 10, load=load, workers=2)
    assert grave.exists()
    assert best == calm

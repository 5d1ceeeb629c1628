"""Kernels from features, and the forms in which users bring their data."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import submodsum as ss
from submodsum.functions import kernels, neighbours

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(70, 5)), rng.normal(size=(9, 5))
KERNEL = np.exp(-cdist(X, X))
BY_SCIPY = {
    "cosine": lambda a, b: 1 - cdist(a, b, "cosine"),
    "dot": lambda a, b: a @ b.T,
    "euclidean": lambda a, b: cdist(a, b).max() - cdist(a, b),
    "sqeuclidean": lambda a, b: cdist(a, b).max() ** 2 - cdist(a, b) ** 2,
    "rbf": lambda a, b: np.exp(-(cdist(a, b) ** 2) / 5),
    "exponential": lambda a, b: np.exp(-cdist(a, b) / 5),
    "iou": lambda a, b: (1 - cdist(a, b, "jaccard")) * a.any(axis=1)[:, None],  # empty sets give 0
}


@pytest.mark.parametrize("metric", BY_SCIPY)
@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, pd.DataFrame, np.float32])
def test_kernels_agree_with_scipy(metric, form, monkeypatch):
    monkeypatch.setattr(kernels, "TILE_ROWS", 16)
    monkeypatch.setattr(kernels, "TILE_COLUMNS", 25)
    x, y = (X > 0, Y > 0) if metric == "iou" else (X, Y)
    tolerance = 1e-4 if form is np.float32 else 1e-9
    kernel = ss.similarity_kernel(form(x), metric, served=form(y))
    assert np.allclose(kernel, BY_SCIPY[metric](y, x), atol=tolerance)
    assert np.allclose(
        ss.similarity_kernel(form(x), metric), BY_SCIPY[metric](x, x), atol=tolerance
    )


def test_distances_survive_a_far_origin():
    assert np.allclose(ss.distance_matrix(X + 1e7), cdist(X, X), atol=1e-7)


@pytest.mark.parametrize("metric", ["rbf", "cosine", "iou"])
@pytest.mark.parametrize(("tile", "n_served"), [(33, 0), (7, 0), (16, 40)])
def test_neighbours_are_the_nearest_across_tiles_and_ties_go_to_the_first(
    metric, tile, n_served, monkeypatch
):
    monkeypatch.setattr("submodsum.functions.bands.THREADS_FROM", 0)
    monkeypatch.setattr(neighbours, "TILE", tile)
    x = X > 0 if metric == "iou" else X
    served = x[::-1][:n_served] if n_served else None
    dense = ss.similarity_kernel(x, metric, served=served)
    nearest = np.sort(np.argsort(-dense, kind="stable")[:, :6])
    graph = ss.similarity_kernel(x, metric, served=served, n_neighbors=6)
    assert graph.indices.tolist() == nearest.ravel().tolist()
    assert np.allclose(graph.data, np.take_along_axis(dense, nearest, 1).ravel())


@pytest.mark.parametrize("kind", [ss.FacilityLocation, ss.GraphCut, ss.SaturatedCoverage])
def test_every_form_of_a_kernel_gives_one_answer(kind):
    forms = [np.asfortranarray, np.float32, sparse.coo_matrix, pd.DataFrame, np.ndarray.tolist]
    expected = ss.maximize(kind(KERNEL), 5, method="lazy").items
    for form in [*forms, lambda kernel: np.repeat(kernel, 2, axis=1)[:, ::2]]:
        assert ss.maximize(kind(form(KERNEL)), 5, method="lazy").items == expected


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_one_entry_that_breaks_symmetry_is_noticed(form):
    kernel = KERNEL.copy()
    kernel[3, 60] += 1e-3
    assert ss.FacilityLocation(form(kernel))([60]) == pytest.approx(kernel[:, 60].sum(), rel=1e-12)
    with pytest.raises(ss.SubmodsumError, match=r"\[3, 60\]"):
        ss.SumRedundancy(form(kernel))


def test_results_and_costs_go_by_a_data_frames_labels():
    frame = pd.DataFrame(abs(X), index=[f"row {k}" for k in range(70)])
    f = ss.FacilityLocation.from_features(frame) + ss.FeatureBased(frame)
    costs = pd.Series(np.linspace(1, 3, 70), frame.index)
    best = ss.maximize(f, 6, costs[::-1], "lazy", initial=f.items_of(["row 5"]))
    assert best.items == ss.maximize(f, 6, costs.to_numpy(), "lazy", initial=[5]).items
    assert best.labels == frame.index[best.items].tolist()
    with pytest.raises(ss.SubmodsumError, match="one order"):
        f + ss.Modular(costs[::-1])
    with pytest.raises(ss.SubmodsumError, match="nothing for the item 'row 0'"):
        ss.maximize(f, 6, costs[1:])


def test_every_series_goes_by_its_labels():
    frame = pd.DataFrame(abs(X), index=[f"row {k}" for k in range(70)])
    times, kinds = 30 * frame[0], (frame[1] > 1).map({True: "b", False: "a"})
    for make in (
        lambda order: ss.TemporalUniformity(times, weights=frame[1][order]),
        lambda order: ss.DiversityReward(frame, times=times[order]),
        lambda order: ss.ClusteredDiversity(kinds[order], times.to_dict()),
        lambda order: ss.MegaEventContinuity(kinds, pd.Series({"a": 1, "b": 3})[order]),
    ):
        assert make(slice(None, None, -1))(range(20)) == make(slice(None))(range(20))


@pytest.mark.parametrize(
    "kinds",
    [
        ["a", "a", None, "b", None],
        pd.Series(["a", "a", np.nan, "b", np.nan]),
        [1.0, 1.0, np.nan, 2.0, np.nan],
        [10**9, 10**9, -1, -5, -1],
        pd.array([3, 3, None, 4, None], "Int64"),
        pd.to_datetime(["2020", "2020", None, "2021", None]),
    ],
)
def test_items_without_a_label_are_in_no_group(kinds):
    best = ss.maximize(ss.Modular([5, 4, 3, 2, 1]), 5, limits=ss.GroupLimits(kinds, 1))
    assert sorted(best.items) == [0, 2, 3, 4]


def test_results_go_by_a_graphs_nodes():
    graph = nx.les_miserables_graph()
    cut = ss.maximize(ss.GraphCut(graph), 4)
    assert cut.value == nx.cut_size(graph, cut.labels, weight="weight")
    assert nx.is_dominating_set(graph, ss.cover(ss.SetCover(graph), len(graph)).labels)
    star = nx.DiGraph([("leaf", "other"), ("hub", "leaf"), ("hub", "other")])
    for kind in ss.FacilityLocation, ss.SetCover:
        best = ss.maximize(kind(star), 1)
        assert (best.labels, best.value) == (["hub"], 3)


def test_a_pickled_selection_has_its_bound_and_not_the_kernel():
    best = ss.maximize(ss.FacilityLocation(KERNEL), 3)
    stored = pickle.dumps(best)
    assert len(stored) < 1000
    assert pickle.loads(stored).upper_bound == best.upper_bound


def test_concepts_of_any_kind_take_weights():
    assert ss.SetCover([[0, 2, 2], [2]], [1, 2, 4, 8])([0]) == 5
    assert ss.SetCover([[0, 2], [2]], {0: 1, 2: 4})([0]) == 5
    assert ss.SetCover({"a": {-1, "x"}, "b": {10**12}}, {-1: 1, "x": 2, 10**12: 4})([0, 1]) == 7
    assert ss.SetCover(pd.DataFrame({"x": [1, 0], "y": [1, 1]}), {"y": 2, "x": 1})([1]) == 2


@pytest.mark.parametrize("rows", [np.zeros((0, 3)), np.zeros((1, 3)), np.ones((3, 3))])
def test_no_rows_one_row_and_equal_rows(rows):
    kinds = [ss.FacilityLocation, ss.GraphCut, ss.LogDeterminant, ss.DisparityMin]
    others = [ss.FeatureBased, ss.DiversityReward, ss.RepresentativenessReward]
    for make in [kind.from_features for kind in kinds] + others:
        best = ss.maximize(make(rows), 2)
        assert best.value == make(rows)(best.items) <= (best.upper_bound or np.inf)


@pytest.mark.parametrize("metric", ["cosine", "dot", "sqeuclidean"])
def test_sums_over_pairs_need_no_kernel_for_metrics_that_factor(metric, monkeypatch):
    rows = abs(rng.normal(size=(300, 5)))
    expected = ss.maximize(ss.GraphCut(BY_SCIPY[metric](rows, rows), 0.7), 9)
    monkeypatch.setattr("submodsum.functions.kernels._all_pairs", None)
    best = ss.maximize(ss.GraphCut.from_features(rows, metric, penalty=0.7), 9)
    assert (best.items, best.value) == (expected.items, pytest.approx(expected.value))


@pytest.mark.parametrize("options", [{}, {"n_neighbors": 5}])
def test_threads_make_the_same_kernel(options, monkeypatch):
    rows = np.random.default_rng(0).random((1100, 4))
    alone = ss.similarity_kernel(rows, "euclidean", **options)
    monkeypatch.setattr("submodsum.functions.bands.THREADS_FROM", 1)
    assert (ss.similarity_kernel(rows, "euclidean", **options) != alone).sum() == 0


def test_a_matrix_that_is_checked_in_bands_hides_no_fault(monkeypatch):
    monkeypatch.setattr("submodsum.functions.bands.THREADS_FROM", 1)
    monkeypatch.setattr("submodsum.functions.matrices.BAND", 1)
    kernel = ss.similarity_kernel(np.random.default_rng(0).random((50, 4)))
    assert ss.GraphCut(kernel, penalty=0)([49]) == pytest.approx(kernel[49].sum())
    kernel[48, 1] += 0.01
    with pytest.raises(ss.SubmodsumError, match="symmetric"):
        ss.GraphCut(kernel)
    kernel[49, 2] = np.inf
    with pytest.raises(ss.SubmodsumError, match=r"\[49, 2\] is inf"):
        ss.FacilityLocation(kernel)

"""Values and greedy selections beside those of submodlib and apricot."""

import numpy as np
import pytest

import submodsum as ss
from benchmarks.peer_cases import CASES
from benchmarks.peer_cases.inputs import Inputs

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def inputs():
    return Inputs(80, seed=0)


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.submodlib], ids=lambda c: c.name + ", raw" * c.is_raw
)
def test_values_and_greedy_choices_agree_with_submodlib(case, inputs):
    pytest.importorskip("submodlib")
    ours, theirs = case.ours(inputs), case.submodlib(inputs)
    picks = [item for item, _ in theirs.maximize(8, "NaiveGreedy", show_progress=False)]
    assert ours(picks) == pytest.approx(theirs.evaluate(set(picks)), rel=1e-4)
    start = picks[: ours.starts_blind]  # submodlib breaks that tie to the highest index
    best = ss.maximize(ours, 8 - len(start), method="lazy", initial=start)
    for step, (our, their) in enumerate(zip(start + best.items, picks, strict=True)):
        if our != their:  # only a tie may part them, once coverage is nearly whole
            assert step >= 2
            assert ours([*picks[:step], our]) == pytest.approx(ours(picks[: step + 1]), rel=1e-7)
            break


@pytest.fixture(scope="module")
def apricot():
    """apricot compiles for seconds on each fit, so its kernels run as plain Python here."""
    peer = pytest.importorskip("apricot")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("facilityLocation", "featureBased", "maxCoverage", "graphCut"):
            patch.setattr(f"apricot.functions.{name}.njit", lambda *_, **__: lambda f: f)
        coverage = peer.functions.saturatedCoverage
        patch.setattr(coverage, "select_next", coverage.select_next.py_func)
        yield peer


ROWS = np.random.default_rng(0).random((40, 6))
SELECTORS = {
    "facility": lambda a, **o: a.FacilityLocationSelection(5, **o),
    "cosine": lambda a, **o: a.FacilityLocationSelection(5, "cosine", initial_subset=[3, 4], **o),
    "features": lambda a, **o: a.FeatureBasedSelection(5, "sigmoid", initial_subset=ROWS[:2], **o),
    "callable": lambda a, **o: a.FeatureBasedSelection(5, np.tanh, **o),
    "coverage": lambda a, **o: a.MaxCoverageSelection(5, threshold=3.5, **o),
    "saturated": lambda a, **o: a.SaturatedCoverageSelection(5, alpha=0.15, **o),
    "cut": lambda a, **o: a.GraphCutSelection(5, "manhattan", alpha=0.1, **o),
    "redundancy": lambda a, **o: a.SumRedundancySelection(5, initial_subset=[3], **o),
    "custom": lambda a, **o: a.CustomSelection(5, lambda rows: np.sqrt(rows.sum(0)).sum(), **o),
    "mixture": lambda a, **o: a.MixtureSelection(
        5, [a.FeatureBasedSelection(5), a.MaxCoverageSelection(5)], np.array([1, 0.3]), **o
    ),
}


@pytest.mark.parametrize("name", SELECTORS)
def test_a_converted_selector_makes_apricots_choices(name, apricot):
    from submodsum.interop import from_apricot

    selector = SELECTORS[name](apricot, optimizer="naive")
    best = ss.maximize(from_apricot(selector, ROWS), selector.n_samples, method="lazy")
    selector.fit(ROWS)
    assert best.items == selector.ranking.tolist()
    assert best.gains == pytest.approx(selector.gains)


def test_a_selector_with_neighbours_converts_although_apricot_cannot_fit_it(apricot):
    from submodsum.interop import from_apricot

    f = from_apricot(apricot.FacilityLocationSelection(5, n_neighbors=8), ROWS)
    graph = apricot.utils._calculate_pairwise_distances(ROWS, metric="euclidean", n_neighbors=8)
    assert f([2, 9]) == pytest.approx(graph[[2, 9]].max(axis=0).sum())

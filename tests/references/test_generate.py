"""References are within budget, different, and as good as they claim."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import submodsum as ss
from submodsum.errors import SubmodsumWarning
from submodsum.references.strategies import is_pareto_optimal

may_fall_short = pytest.mark.filterwarnings("ignore::submodsum.errors.SubmodsumWarning")


@pytest.fixture(scope="module")
def picnic():
    return ss.example_annotation()


@pytest.fixture(scope="module")
def references(picnic):
    return ss.generate_references(picnic, n=100, budget="5%")


@pytest.fixture(scope="module")
def annotate(tmp_path_factory):
    path = tmp_path_factory.mktemp("annotation") / "tiny.json"

    def annotate(units, **header):
        document = {"format": "submodsum.annotation", "version": 1, "units": units} | header
        path.write_text(json.dumps(document))
        return ss.read_annotation(path)

    return annotate


def worst_f1(references, annotation):
    def seconds(units):
        return annotation.timeline.durations[list(units)].sum()

    pairs = itertools.combinations((set(r.units) for r in references), 2)
    return max((2 * seconds(a & b) / (seconds(a) + seconds(b)) for a, b in pairs), default=0)


def random_units(rng, n):
    return [
        {
            "seconds": int(rng.integers(1, 5)),
            "concepts": list(rng.choice(list("abcdz"), rng.integers(0, 3), replace=False)),
            "event": f"e{i // 3}" if i // 3 % 2 else None,
        }
        for i in range(n)
    ]


RATINGS = {"a": 1, "b": 3, "c": 6, "d": 10, "z": 0}


def test_a_hundred_references_fit_and_differ(references, picnic):
    assert len(references) == 100
    assert worst_f1(references, picnic) <= 0.7 + 1e-9
    for reference in references:
        assert reference.budget_seconds == pytest.approx(0.05 * picnic.timeline.total)
        assert 0.9 * reference.budget_seconds < reference.length <= reference.budget_seconds + 1e-6
        assert sum(reference.weights.values()) == pytest.approx(1)


def test_references_cover_the_front_and_its_middle(references):
    continuity = np.array([reference.measures["MC"] for reference in references])
    assert np.ptp(continuity) > 50
    assert np.histogram(continuity, 3)[0].min() >= 10
    assert np.mean([list(r.weights.values()) for r in references], axis=0).min() >= 0.1


def test_the_same_seed_gives_the_same_references(references, picnic):
    assert ss.generate_references(picnic, n=100, budget="5%") == references
    assert ss.generate_references(picnic, n=100, budget="5%", seed=1)[:] != references[:]


def test_the_first_references_of_distinct_weights_do_not_dominate_each_other(picnic):
    few = ss.generate_references(picnic, n=6, budget="5%", max_overlap=1)
    assert is_pareto_optimal(np.array([list(r.measures.values()) for r in few])).sum() >= 5


def test_nash_stays_near_a_better_compromise_than_the_front_has_on_average(references, picnic):
    nash = ss.generate_references(picnic, n=10, budget="5%", strategy="nash", max_overlap=1)
    welfare = [np.prod(list(reference.measures.values())) for reference in references]
    assert np.prod(list(nash[0].measures.values())) > np.quantile(welfare, 0.9)
    weights = np.array([list(reference.weights.values()) for reference in nash])
    assert (weights >= weights[0] / 2 - 1e-9).all()


def test_the_default_budget_uses_the_whole_range(picnic):
    budgets = {reference.budget_seconds for reference in ss.generate_references(picnic, n=20)}
    assert sorted(budgets) == pytest.approx(np.arange(1, 6) * picnic.timeline.total / 100)


@may_fall_short
@settings(max_examples=25)
@given(seed=st.integers(0, 999), cap=st.sampled_from([0, 0.4, 0.7, 1]))
def test_certified_shares_agree_with_brute_force(annotate, seed, cap):
    units = [{"seconds": 2, "concepts": ["c"]}, *random_units(np.random.default_rng(seed), 8)]
    annotation = annotate(units, concepts=RATINGS)
    found = ss.generate_references(annotation, n=3, budget="7s", max_overlap=cap, certify=True)
    assert worst_f1(found, annotation) <= min(cap + 1e-9, 1 - 1e-9)

    seconds, terms = annotation.timeline.durations, ss.annotation_terms(annotation)
    subsets = (list(s) for k in range(8) for s in itertools.combinations(range(9), k))
    allowed = [subset for subset in subsets if seconds[subset].sum() <= 7]
    values = {name: np.array([f(subset) for subset in allowed]) for name, f in terms.items()}
    for reference in found:
        worth = sum(w * values[name] / values[name].max() for name, w in reference.weights.items())
        share = worth[allowed.index(list(reference.units))] / worth.max()
        assert reference.certified_share == pytest.approx(share, abs=2e-4)
        for unit in reference.units:  # a unit rated 0 needs a better part of its event beside it
            company = [
                u
                for u in reference.units
                if annotation.event_of[u] == annotation.event_of[unit] >= 0
            ]
            assert annotation.ratings[[unit, *company]].max() > 0


def test_too_few_good_references_are_not_padded(annotate):
    units = [{"concepts": [c]} for c in "ddzzzaaa"]
    annotation = annotate(units, concepts=RATINGS, unit_seconds=5)
    with pytest.warns(SubmodsumWarning, match="Only 2 of 10 .* --max-overlap"):
        found = ss.generate_references(annotation, n=10, budget="5s")
    assert sorted(reference.units for reference in found) == [(0,), (1,)]
    assert "Only 2 of 10" in found.shortfall


@may_fall_short
def test_worthless_units_do_not_fill_a_long_budget(annotate):
    annotation = annotate(
        [{"concepts": c} for c in (["d"], ["z"], [], ["d", "z"])], concepts=RATINGS
    )
    assert ss.generate_references(annotation, n=1, budget="100%")[0].units == (0,)


@may_fall_short
def test_lengths_that_hold_no_unit_are_skipped_or_name_one_that_works(annotate):
    annotation = annotate([{"concepts": ["d"]}] * 30, concepts=RATINGS, unit_seconds=5)
    assert {r.budget_seconds for r in ss.generate_references(annotation)} == {6, 7.5}
    with pytest.raises(ss.SubmodsumError, match=r"--budget 5s \(3.4%\)"):
        ss.generate_references(annotation, budget="1%-3%")
    assert len(ss.generate_references(annotation, n=5, budget="3.4%")) == 5


def test_equal_units_favour_no_part_of_the_video(annotate):
    annotation = annotate(
        [{"concepts": ["ab"[i % 2]]} for i in range(1000)], concepts={"a": 5, "b": 5}
    )
    (only,) = ss.generate_references(annotation, n=1, budget="100units")
    assert 400 < np.mean(only.units) < 600


def test_without_ratings_or_durations_nothing_is_invented(annotate):
    annotation = annotate([{"concepts": [c]} for c in "aabbaaccaabb"])
    found = ss.generate_references(annotation, n=3, budget="3units", certify=True)
    assert found.time_unit == "units"
    for reference in found:
        assert (reference.budget_seconds, reference.budget_units) == (None, 3)
        assert reference.weights == pytest.approx(
            {"representativeness": 0.8, "time_diversity": 0.2}
        )
        assert {annotation.units[unit].concepts for unit in reference.units} == {(0,), (1,), (2,)}
        assert set(reference.measures) == {"DT", "DC", "DSi"}
    with pytest.raises(ss.SubmodsumError, match="--unit-seconds"):
        ss.generate_references(annotation, budget="10s")


def test_fixed_weights_are_kept_and_reach_the_exact_optimum(picnic):
    weights = {"importance": 3, "mega_event": 1}
    (best,) = ss.generate_references(picnic, n=1, budget="60s", weights=weights, certify=True)
    assert best.weights == {"importance": 0.75, "mega_event": 0.25}
    assert best.certified_share > 0.995


@pytest.mark.parametrize("term", ["scene_diversity", "similarity_diversity", "representativeness"])
def test_each_further_term_steers_the_references(picnic, term):
    (steered,) = ss.generate_references(picnic, n=1, budget="12units", terms=[term])
    (other,) = ss.generate_references(picnic, n=1, budget="12units", terms=["importance"])
    f = ss.annotation_terms(picnic, [term])[term]
    assert f(steered.units) > f(other.units)


def test_a_term_in_plain_python_steers_the_references(picnic):
    late = ss.Custom(lambda units: sum(u > 300 for u in units), len(picnic), is_submodular=True)
    terms = {"importance": "importance", "late": late}
    found = ss.generate_references(picnic, n=3, budget="10units", terms=terms, weights=[1, 9])
    assert [min(reference.units) > 300 for reference in found] == [True] * 3


def test_events_can_be_rated_by_name(annotate):
    dull, grand = ({"id": 1, "rating": 1}, {"id": 2, "rating": 9})
    units = [{"concepts": ["d"], "event": dull}] * 2 + [{"concepts": ["a"], "event": grand}] * 2
    request = {"n": 1, "budget": "2units", "terms": ["mega_event"]}
    annotation = annotate(units, concepts=RATINGS)
    assert ss.generate_references(annotation, **request)[0].units == (0, 1)
    assert ss.generate_references(annotation, **request, events_by_name=True)[0].units == (2, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "Ask for 1 to"),
        ({"budget": "0%"}, "above 0"),
        ({"budget": "-5%"}, "Cannot read"),
        ({"budget": "5"}, "Cannot read"),
        ({"max_overlap": float("nan")}, "between 0 and 1"),
        ({"terms": ["importanse"]}, "Did you mean 'importance'"),
        ({"terms": [ss.Modular([1])]}, "has 1 items"),
        ({"weights": [1, 2]}, "2 weights for the 4 terms"),
        ({"weights": {"importance": float("nan")}}, "Give a number"),
        ({"weights": [0, 0, 0, 0]}, "All weights are 0"),
        ({"terms": ["similarity_diversity"], "certify": True}, "similarity_diversity is neither"),
    ],
)
def test_bad_requests_name_the_cause(picnic, options, message):
    with pytest.raises(ss.SubmodsumError, match=message):
        ss.generate_references(picnic, **options)


def test_references_that_end_far_below_the_budget_say_so(annotate):
    annotation = annotate([{"concepts": [c]} for c in "a" * 20 + "b" * 20])
    with pytest.warns(SubmodsumWarning, match="fill only 10% of the budget"):
        ss.generate_references(annotation, n=2, budget="50%")


def test_a_large_vocabulary_gives_the_measures_of_a_small_one(annotate):
    units = random_units(np.random.default_rng(0), 40)
    unused = {f"unused {k}": 1 for k in range(2000)}
    small, large = (annotate(units, concepts=RATINGS | more) for more in ({}, unused))
    request = {"n": 2, "budget": "20%", "terms": ["representativeness", "importance"]}
    assert (
        ss.generate_references(large, **request)[:] == ss.generate_references(small, **request)[:]
    )


def test_arguments_of_the_wrong_type_get_the_way_out():
    with pytest.raises(ss.SubmodsumError, match="Choose from: pareto"):
        ss.generate_references(ss.example_annotation(), strategy=None)
    with pytest.raises(ss.SubmodsumError, match="read_annotation"):
        ss.generate_references("picnic.json")

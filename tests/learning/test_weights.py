import itertools

import numpy as np
import pytest
from scipy.optimize import linprog

import submodsum as ss
from recipes.simulation import simulate_videos
from submodsum.learning.cutting_planes import SHRINKAGE, CuttingPlanes
from submodsum.learning.losses import Loss
from submodsum.learning.rivals import Contest
from submodsum.metrics.annotated import annotation_measures
from submodsum.metrics.overlap import f1_table

N, SIZE = 40, 6


def terms_of(rng):
    points = rng.normal(size=(N, 5))
    terms = {
        "coverage": ss.FacilityLocation(np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 5)),
        "score": ss.Modular(rng.random(N)),
        "variety": ss.ClusteredDiversity(rng.integers(0, 6, N), rng.random(N)),
        "noise": ss.Modular(rng.random(N)),
    }
    return {name: term.normalized(SIZE) for name, term in terms.items()}


def mixture(terms, weights):
    return sum(weight * terms[name] for name, weight in weights.items())


def planted_examples(rng, weights, count, method="auto"):
    problems = [terms_of(rng) for _ in range(count)]
    chosen = [ss.maximize(mixture(t, weights), SIZE, method=method).items for t in problems]
    return [ss.Example(t, [items], SIZE) for t, items in zip(problems, chosen, strict=True)]


@pytest.mark.parametrize(("seed", "method"), [(0, "auto"), (1, "greedy")])
def test_planted_weights_are_recovered_from_twelve_problems(seed, method):
    rng = np.random.default_rng(seed)
    planted = dict(zip(["coverage", "score", "variety"], rng.dirichlet([3] * 3), strict=True))
    learned = ss.learn_weights(planted_examples(rng, planted, 12, method), workers=1).weights
    assert learned == pytest.approx(planted | {"noise": 0}, abs=0.1)
    shares, overlaps = [], []
    for example in planted_examples(rng, planted, 20, method):
        truth, [reference] = mixture(example.terms, planted), example.references
        chosen = ss.maximize(mixture(example.terms, learned), SIZE, method=method).items
        shares.append(truth(chosen) / truth(reference))
        overlaps.append(np.isin(chosen, reference).mean())
    assert np.mean(shares) >= 0.99 and np.mean(overlaps) >= 0.85


def test_references_that_greedy_cannot_find_are_reproduced():
    """Greedy takes the first item, which covers most. Many idle items make `auto` greedy."""
    covers = np.zeros((100, 6))
    covers[0, 1:5] = covers[1, :3] = covers[2, 3:] = 1
    example = ss.Example({"cover": ss.SetCover(covers > 0)}, [[1, 2]], 2)
    assert ss.learn_weights([example]).history[0].training_loss == 0


def test_neither_workers_nor_the_units_of_a_term_change_the_result():
    examples = planted_examples(np.random.default_rng(2), {"coverage": 0.5, "score": 0.5}, 3)
    learned = ss.learn_weights(examples, refine=False, workers=1)
    assert ss.learn_weights(examples, refine=False, workers=2) == learned
    rescaled = [
        ss.Example(e.terms | {"score": 1024 * e.terms["score"]}, e.references, SIZE)
        for e in examples
    ]
    weights = ss.learn_weights(rescaled, refine=False, workers=1).weights
    ratio = learned.weights["score"] / learned.weights["coverage"]
    assert 1024 * weights["score"] / weights["coverage"] == pytest.approx(ratio)


def test_validation_chooses_the_pass_and_ends_training():
    rng, steps = np.random.default_rng(3), []
    training = planted_examples(rng, {"coverage": 0.6, "score": 0.2, "variety": 0.2}, 4)
    contrary = planted_examples(rng, {"noise": 1}, 3)
    options = {"refine": False, "workers": 1, "progress": lambda *step: steps.append(step)}
    stopped = ss.learn_weights(training, validation=contrary, patience=2, **options)
    assert (stopped.best, len(stopped.history)) == (0, 3)
    assert stopped.weights == stopped.history[0].weights
    assert steps == sorted(steps) and steps[-1][0] == steps[-1][1]
    whole = ss.learn_weights(training, **options)
    assert whole.history[whole.best].training_loss < stopped.history[0].training_loss


def test_the_nearest_reference_keeps_one_of_two_tastes():
    rng, examples = np.random.default_rng(4), []
    for _ in range(6):
        first, second = rng.random((2, N))
        terms = {"first": ss.Modular(first), "second": ss.Modular(second)}
        references = [scores.argsort()[-SIZE:] for scores in (first, second)]
        examples.append(ss.Example(terms, references, SIZE))
    nearest = ss.learn_weights(examples, against="nearest", workers=1)
    assert max(nearest.weights.values()) > 0.9
    assert nearest.history[nearest.best].training_loss == 0

    example = ss.Example({"a": ss.Modular(np.arange(5))}, [[0, 1], [0, 2], [0, 1, 3]], 3)
    assert example.merged_reference().tolist() == [0, 1]
    assert len(Contest(example, ["a"], "f1", "merged").references) == 1


def test_a_term_and_a_loss_in_plain_python_work_like_ours():
    rng, examples = np.random.default_rng(5), []
    for good, bad in rng.random((4, 2, 10)):
        own = ss.Custom(lambda items, s=good: s[items].sum(), 10, True, True)
        examples.append(ss.Example({"own": own, "bad": ss.Modular(bad)}, [good.argsort()[-3:]], 3))

    def wrong_share(summary, reference):
        return len(set(summary) - set(reference)) / len(summary)

    for loss in (wrong_share, {wrong_share: 1, "f1": 1}):
        assert ss.learn_weights(examples, loss=loss, workers=1).weights["own"] > 0.85


def test_losses_are_the_measures_of_the_annotation():
    [(annotation, _)] = simulate_videos(1, 10, seed=1)
    costs = annotation.timeline.durations
    example = ss.Example(
        {"a": ss.Modular(costs)}, [annotation.events[0].units], 40, costs, annotation
    )
    summary, [reference] = np.array([3, 50, *annotation.events[0].units[:2]]), example.references
    ours, theirs = (annotation_measures(units, annotation, 40) for units in (summary, reference))
    expected = {
        "f1": 1 - f1_table([summary], [reference], costs)[0, 0],
        "importance": (theirs["IMP"] - ours["IMP"]) / 100,
        "continuity": (theirs["MC"] ** 2 - ours["MC"] ** 2) / 100**2,
        "diversity": (theirs["DT"] + theirs["DC"] - ours["DT"] - ours["DC"]) / 200,
    }
    expected["combined"] = np.mean(list(expected.values()))
    for name, value in expected.items():
        loss = Loss(name, example, example.references)
        assert loss(np.unique(summary), np.array([0])) == pytest.approx([value]), name


@pytest.mark.parametrize("loss", ["f1", "importance", {"f1": 1, "importance": 2}])
def test_rivals_are_the_worst_sets_of_each_reference_s_length(loss):
    [(annotation, _)] = simulate_videos(1, 1, seed=2)
    scores = np.random.default_rng(6).random(12) + 1
    references = [[0, 1, 2], [5, 9], scores.argsort()[-3:], [4, 7]]
    example = ss.Example({"a": ss.Modular(scores)}, references, 3, annotation=annotation)
    contest = Contest(example, ["a"], loss, "each")
    for number, margin, [lead] in zip(*contest.rivals({"a": 0.5}), strict=True):
        reference = example.references[number]
        worst = max(
            contest.loss(np.array(s), np.array([number]))[0] + scores[list(s)].sum() / 2
            for s in itertools.combinations(range(12), len(reference))
        )
        assert margin + lead / 2 == pytest.approx(worst - scores[reference].sum() / 2)


def test_the_cutting_planes_solve_the_whole_linear_programme():
    rng, planes, shares = (
        np.random.default_rng(7),
        CuttingPlanes(8, np.ones(3, bool)),
        np.full(8, 1 / 8),
    )
    losses, leads = rng.random((5, 8)), rng.normal(-0.3, 1, (5, 8, 3))
    for layer in zip(losses, leads, strict=True):
        planes.add(np.arange(8), *layer)
    rows = np.vstack([np.c_[leads.reshape(40, 3), -np.tile(np.eye(8), (5, 1))], [-1] * 3 + [0] * 8])
    exact = linprog([SHRINKAGE] * 3 + list(shares), rows, [*-losses.ravel(), -1])
    found = planes.solve(np.ones(3), shares)
    assert planes.objective(found, shares) == pytest.approx(exact.fun, abs=1e-5)


def small(**changes):
    given = {"terms": {"a": ss.Modular([1, 2, 3])}, "references": [[2]], "budget": 1}
    return ss.Example(**given | changes)


def test_the_smallest_cases_give_weights():
    assert ss.learn_weights([small()]).weights == {"a": 1}
    flat = {"a": ss.Modular([1, 2, 3]), "flat": ss.Modular([1, 1, 1]), "none": ss.Modular([0] * 3)}
    for reference in ([2], [0]):  # a term that says nothing is no way out where the others err
        learned = ss.learn_weights([small(terms=flat, references=[reference])])
        assert learned.weights == {"a": 1, "flat": 0, "none": 0}
    assert ss.learn_weights([small(references=[[0], [0, 1, 2]])]).weights == {"a": 1}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ss.learn_weights([]), "one or more Example"),
        (lambda: ss.learn_weights([small(), small(terms={"b": ss.Modular([1] * 3)})]), "terms b"),
        (lambda: ss.learn_weights([small()], loss="f2"), "Unknown loss"),
        (lambda: ss.learn_weights([small()], loss={"f1": -1}), "from 0"),
        (lambda: ss.learn_weights([small()], loss=lambda *_: np.nan), "must be finite"),
        (lambda: ss.learn_weights([small()], loss="diversity"), "needs an annotation"),
        (lambda: ss.learn_weights([small()], against="all"), "each, nearest, merged"),
        (lambda: ss.learn_weights([small(terms={"a": ss.Modular([1] * 3)})]), "nothing to learn"),
        (lambda: small(references=[[3]]), "Reference 0 has 3"),
        (lambda: small(references=[0, 1]), "list of lists"),
        (lambda: small(references=[[1], []]), "Reference 1 is empty"),
        (lambda: small(references=[]), "at least one reference"),
        (lambda: small(terms=[ss.Modular([1])]), "by name"),
    ],
)
def test_faults_are_named(call, message):
    with pytest.raises(ss.SubmodsumError, match=message):
        call()

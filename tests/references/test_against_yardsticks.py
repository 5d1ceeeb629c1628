"""gen-gt against an independent grader on simulated videos, and against people on real ones."""

import json
import subprocess
import sys

import numpy as np
import pytest

import submodsum as ss
from submodsum.metrics import concept_matching


def tool(shared, name, *arguments):
    command = [sys.executable, shared / "tools" / name, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def simulated(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    tool(shared, "simulate.py", folder, "--seed", 2027)
    return lambda domain: folder / domain / f"{domain}_1.json"


@pytest.fixture
def grade(shared, simulated, run, tmp_path):
    def grade(domain, *options):
        output = tmp_path / "references.json"
        assert (
            run("gen-gt", simulated(domain), "--budget", "5%", *options, "-o", output).exit_code
            == 0
        )
        printed = tool(shared, "yardstick.py", simulated(domain), output, "--sample", 4)
        return json.loads(printed.splitlines()[-1])

    return grade


@pytest.mark.parametrize("domain", ["soccer", "birthday", "techtalk"])
def test_a_hundred_references_are_good_and_varied(grade, domain):
    figures = grade(domain, "-n", 100)
    assert (figures["distinct"], figures["over_budget"]) == (100, 0)
    assert figures["nearest_f1"] <= 0.7
    assert figures["quality_worst"] >= 0.9


@pytest.mark.parametrize("seed", [15, 33])
def test_a_video_with_little_room_still_gets_all_references_and_terms(shared, tmp_path, seed):
    tool(shared, "simulate.py", tmp_path, "--seed", seed)
    references = ss.generate_references(
        ss.read_annotation(tmp_path / "friends" / "friends_1.json"), 100, "5%"
    )
    assert len(references) == 100
    assert np.mean([list(r.weights.values()) for r in references], axis=0).min() >= 0.1


def test_without_the_cap_references_are_near_optimal(grade):
    figures = grade("friends", "-n", 10, "--max-overlap", 1)
    assert figures["quality_mean"] >= 0.995
    assert figures["quality_worst"] >= 0.98


@pytest.mark.parametrize(("domain", "seed", "index"), [("soccer", 47, 6), ("friends", 206, 4)])
def test_hard_cases_without_the_cap(shared, tmp_path, domain, seed, index):
    """In one a whole event must displace many units. In the other the optimum is already taken."""
    tool(shared, "simulate.py", tmp_path, "--seed", seed)
    annotation = ss.read_annotation(tmp_path / domain / f"{domain}_1.json")
    reference = ss.generate_references(annotation, 10, "5%", max_overlap=1)[index]
    terms, seconds = ss.annotation_terms(annotation), annotation.timeline.durations
    f = sum(weight * terms[name] for name, weight in reference.weights.items())
    f = f.normalized(reference.budget_seconds, seconds)
    optimum = ss.maximize(f, reference.budget_seconds, seconds, "exact").value
    assert f(reference.units) >= 0.98 * optimum


def test_unrated_references_agree_with_people(shared):
    folder, scores = shared / "data" / "qfvs", []
    for video, length in {"P01": 64, "P02": 48, "P03": 50, "P04": 31}.items():
        annotation = ss.read_annotation(folder / "Dense_per_shot_tags" / video / f"{video}.txt")
        tags = annotation.concept_sets
        for reference in ss.generate_references(annotation, n=10, budget=f"{length}units"):
            for person in sorted((folder / "Global_Summaries" / video).glob("user*.txt")):
                theirs = [tags[int(shot) - 1] for shot in person.read_text().split()]
                scores.append(concept_matching([tags[unit] for unit in reference.units], theirs).f1)
    assert len(scores) == 120
    assert np.mean(scores) >= 0.53

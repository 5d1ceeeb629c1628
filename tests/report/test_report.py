"""The report, in a real browser and as figures."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import submodsum as ss
from submodsum import report as reports
from submodsum.annotations.model import Annotation, Concept, Event, Unit
from submodsum.timeline import Timeline
from tests.browser import browser, page  # noqa: F401

ODD = "</script><b>"


def annotation_of(n_units, caption=""):
    rng = np.random.default_rng(0)
    concepts = (Concept(ODD, "", 10), *(Concept(f"$\\c{k}$", "<!--", k % 9 + 1) for k in range(59)))
    held = [{0, *rng.choice(60, 4).tolist()} - {0 if k % 3 else -1} for k in range(n_units)]
    units = tuple(Unit(tuple(sorted(h)), caption=f"{k} {caption}") for k, h in enumerate(held))
    events = tuple(Event(ODD, (k, k + 1, k + 2)) for k in range(0, n_units - 2, 30))
    return Annotation(
        ODD, Timeline.from_durations(np.full(n_units, 2)), concepts, units, events, ODD
    )


def report_of(annotation, n_references, **summaries):
    rng, n = np.random.default_rng(1), len(annotation)
    references = [rng.choice(n, n // 20, replace=False) for _ in range(n_references)]
    return reports.Report.of(annotation, references, summaries, trials=20)


@pytest.fixture(scope="module")
def small():
    return report_of(annotation_of(120, ODD), 8, **{ODD: [0, 1, 2, 30, 31, 32]})


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def opened(report):
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        reports.write_report(report, path := tmp_path / "report.html")
        page.context.set_offline(True)
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        return page

    return opened


def point_at(tab, time, track):
    """`track` is a JavaScript test of a track `t`."""
    place = tab.evaluate(f"timeline.locate({time}, timeline.tracks.findIndex((t) => {track}))")
    return place["x"], place["y"]


def colour_at(tab, time, track):
    return tab.evaluate(
        """async ([x, y]) => {
            await new Promise(requestAnimationFrame);
            const box = timeline.canvas.getBoundingClientRect();
            const context = timeline.canvas.getContext("2d");
            return [...context.getImageData(x - box.x, y - box.y, 1, 1).data];
        }""",
        point_at(tab, time, track),
    )


def test_markup_in_any_name_shows_as_text(show, small):
    tab = show(small)
    assert tab.title().startswith(ODD)
    for place in ("h1", "#description", "#clips span", "#measures tbody th", "#verdicts"):
        assert ODD in tab.locator(place).first.inner_text()
    assert tab.locator("#front .name").text_content() == ODD
    tab.mouse.move(*point_at(tab, 1, f"t.label === '{ODD}' && t.title"))
    assert tab.get_by_role("tooltip").inner_text().startswith(f"{ODD} (rated 10)\nUnit 0")
    assert tab.locator("b:not(.meter b)").count() == 0
    assert tab.locator("script").count() == 2


def test_picking_a_point_shows_its_summary(show, small):
    tab = show(small)
    index = int(small.on_front("IMP", "MC").argmax())
    tab.locator(f'#front [data-index="{index}"]').click()
    entry = small.references[index]
    assert tab.locator("#picked").input_value() == entry.name
    assert tab.locator("#clips li").count() == len(entry.intervals)
    assert f"IMP importance\n{entry.measures['IMP']:.1f}" in tab.locator("#meters").inner_text()
    track, (start, end) = "t.heading && t.entry", entry.intervals[1]
    assert colour_at(tab, (start + end) / 2, track) == [228, 87, 46, 255]
    assert colour_at(tab, start - 1, track) != [228, 87, 46, 255]


def test_the_timeline_and_the_agreement_pick_too_and_the_table_is_the_evaluations(show, small):
    tab = show(small)
    tab.mouse.click(*point_at(tab, 50, "t.entry?.name === 'Reference 5'"))
    assert tab.locator("#picked").input_value() == "Reference 5"
    tab.locator("#heat").click(position={"x": 100, "y": 5})
    assert tab.locator("#picked").input_value() == f"Reference {small.order[0]}"
    row = tab.locator("#measures tr.references td").all_inner_texts()
    expected = small.evaluation["references"].measures.values()
    assert [float(cell) for cell in row] == pytest.approx(list(expected), abs=0.051)

    tab.get_by_label("Zoom in").click()
    assert tab.evaluate("[timeline.from, timeline.to]") == [60, 180]
    tab.locator("#timeline").press("0")
    assert tab.evaluate("[timeline.from, timeline.to]") == [0, 240]


def test_a_long_video_makes_a_small_page_that_draws_every_reference(show):
    report = report_of(annotation_of(3600, "<é> " * 200), 100)
    assert len(reports.report_html(report).encode()) < 2_000_000
    tab = show(report)
    assert tab.locator("#front .point").count() == 100
    assert tab.locator("body *").count() < 2000  # the units are on a canvas
    tab.get_by_text("All 60 concepts").click()
    assert tab.evaluate("timeline.tracks.length") == 60 + 100 + 4


def test_one_reference_of_an_annotation_without_times_ratings_or_events(show):
    rated = annotation_of(60)
    concepts = tuple(concept._replace(rating=None) for concept in rated.concepts)
    tab = show(
        report_of(replace(rated, timeline=Timeline.untimed(60), concepts=concepts, events=()), 1)
    )
    assert "only one reference" in tab.locator("#pair").inner_text()
    assert tab.locator("#weights").inner_text().startswith("3 units in")


def test_the_figures_draw_the_reports_numbers(small):
    pytest.importorskip("matplotlib")
    people = np.random.default_rng(0).integers(1, 6, (3, 40))
    figures = [
        front := reports.plot_front(small, "DT", "AF1"),
        agreement := reports.plot_agreement(small),
        reports.plot_timeline(small),
        reports.plot_measures(small.evaluation),
        reports.plot_accumulation({"$\\bad$": people[0]}, people),
    ]
    points = [[entry.measures["DT"], entry.measures["AF1"]] for entry in small.references]
    assert front.axes[0].collections[1].get_offsets().tolist() == points
    assert agreement.axes[0].images[0].get_array().diagonal().tolist() == [100] * 8
    for figure in figures:
        figure.savefig(io.BytesIO(), format="svg")  # fails on text that is read as a formula


def test_the_command_takes_its_files_in_either_order_and_spares_other_pages(
    run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    ss.write_annotation(annotation_of(60), "a.json")
    Path("r.csv").write_text("user,unit\na,1\na,2\nb,2\n")
    pages = set()
    for files in (
        ["a.json", "r.csv"],
        ["r.csv", "--annotation", "a.json"],
        ["a.json", "--references", "r.csv"],
    ):
        assert run("report", *files, "--trials", 20).exit_code == 0
        pages.add(Path("report.html").read_text("utf-8"))
    assert len(pages) == 1
    Path("report.html").write_text("my own")
    assert "not a report of ours" in run("report", "a.json", "r.csv").stderr
    assert "is an input" in run("report", "a.json", "r.csv", "-o", "a.json").stderr

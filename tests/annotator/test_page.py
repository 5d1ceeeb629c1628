# ruff: noqa: F811
import json
from pathlib import Path

import pytest

from submodsum.annotations.model import Concept, Event
from submodsum.io.references import read_references
from tests.annotator.tabs import Tab, names
from tests.browser import browser, page  # noqa: F401
from tests.video.clips import write_clip

SUMMARY = "human-summaries/clip.references.json"


def test_from_the_keyboard_to_references(page, serve, run):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    tab = Tab(page, (address := serve().address))
    tab.answer("/", "who: rider = 4")
    tab.answer("/", "doing: falling")
    tab("#findings").to_contain_text("'doing: falling' has no rating")
    tab.answer("r", "9")
    tab.press("2 f Enter Enter Enter")  # untick it here; two units repeat the first
    tab.press("c 2 f Enter Enter Shift+ArrowLeft Shift+ArrowLeft")
    tab.answer("e", "Crash")
    tab.answer("w", "She skids.")
    tab.press("n t n")
    tab.answer("g", "7-10")
    tab.press("1 r Home")
    tab.saved()

    tab.reload()
    tab("#done").to_have_text("10 of 10 annotated")
    tab(".chip[aria-pressed=true] span").to_have_text(["rider"])
    tab.press("ArrowRight ArrowRight ArrowRight")
    tab(".chip[aria-pressed=true] span").to_have_text(["rider", "falling"])
    tab("#event span").to_have_text("Crash")
    tab("#caption").to_have_value("She skids.")
    annotation = tab.saved()
    assert names(annotation) == ["rider"] * 3 + ["rider falling"] * 2 + [""] + ["rider"] * 4
    assert annotation.concepts == (Concept("rider", "who", 4), Concept("falling", "doing", 9))
    assert annotation.events == (Event("Crash", (3, 4, 5)),)
    assert [unit.transition for unit in annotation.units] == [i == 5 for i in range(10)]

    assert run("gen-gt", "clip.annotation.json", "-n", 2, "--budget", "50%").exit_code == 0
    assert {3, 4} <= set(read_references("references.json")[0].units)

    with page.expect_response("**/api/preview*") as response:
        tab.press("p")
    chosen = max(response.value.json()["references"], key=lambda r: len(r["segments"]))
    number = response.value.json()["references"].index(chosen) + 1
    tab("#references button").not_to_have_count(0)
    page.evaluate(
        """() => { const video = document.querySelector("video"); window.seeks = [];
        video.onseeking = () => seeks.push(Math.round(video.currentTime)); }"""
    )
    tab.press(f"] ] ] {number}")
    starts = [start for start, _ in chosen["segments"]]
    assert len(starts) > 1
    page.wait_for_function("(starts) => `,${seeks},`.includes(`,${starts},`)", arg=starts)
    assert all(url.startswith((address.split("?")[0], "data:")) for url in requests)


def test_ranges_events_and_undo(page, serve):
    tab = Tab(page, serve().address)
    tab.answer("/", "a")
    tab.press("Shift+ArrowRight Shift+ArrowRight Shift+ArrowRight f")
    tab.answer("e", "first")
    tab.press("Shift+ArrowRight Shift+ArrowRight")
    tab.answer("e", "second")  # takes a unit from the first
    tab.press("Home Shift+E Delete Control+v")
    annotation = tab.saved()
    assert annotation.events == (Event("first", (1, 2)), Event("second", (3, 4, 5)))
    assert names(annotation)[:5] == ["", "a", "a", "a", ""]

    tab.press("End")
    tab.answer("e", "alone")
    tab("#findings").to_contain_text("Unit 10The event 'alone' has only one unit")
    tab.press("Home i")
    tab("#place").to_contain_text("Unit 10 of 10")
    tab.press("z Control+z z z")
    assert tab.saved().events == (Event("first", (0, 1, 2, 3)),)
    tab.press("z z z")
    assert (tab.saved().concepts, set(names(tab.saved()))) == ((), {""})
    tab.press(" ".join(["Shift+Z"] * 6))
    assert tab.saved() == annotation


def test_concepts_are_renamed_merged_and_removed(page, serve):
    tab = Tab(page, serve().address)
    for name in ("cart", "gaol", "goal"):
        tab.answer("/", name)
        tab.press("ArrowRight")
    tab.press("/ c a r Shift+Enter")  # a new one, though another begins like it
    assert names(tab.saved())[:4] == ["cart", "gaol", "goal", "car"]
    tab.press("r Shift+Tab")
    page.keyboard.insert_text("wagon")
    tab.press("Enter G O A L Enter")
    tab("#vocabulary tbody tr").to_have_count(3)
    page.get_by_role("button", name="Remove").last.click()
    annotation = tab.saved()
    assert names(annotation)[:4] == ["wagon", "goal", "goal", ""]
    assert annotation.concepts == (Concept("wagon"), Concept("goal"))


def test_a_human_summary_is_metered_and_read_by_other_commands(page, serve, run):
    tab = Tab(page, serve().address)
    tab.answer("/", "a")
    tab.press("s")
    tab.answer("b", "25%")
    tab.press("Enter Enter End x")
    tab("#length").to_have_text("3 s of 2.5 s")
    tab("#room").to_have_text("0.5 s over the budget.")
    tab.press("Home x")
    tab.saved()
    (summary,) = read_references(SUMMARY)
    assert (summary.segments, summary.budget_seconds) == (((1, 2), (9, 10)), 2.5)
    tab.reload()
    tab.press("s Home x")
    tab("#length").to_have_text("3 s of 2.5 s")
    tab.saved()

    from submodsum.io.training import read_training_videos

    (video,) = read_training_videos(".", references="human-summaries")
    assert [units.tolist() for units in video.reference_units] == [[0, 1, 9]]
    scored = run("evaluate", SUMMARY, "--annotation", "clip.annotation.json", "--json")
    assert scored.exit_code == 0, scored.output


def test_markup_shows_as_text(page, serve):
    markup = '<img src=x onerror="throw 1"><u>x</u>'
    unit = {"concepts": [markup], "caption": markup, "event": markup}
    concepts = {markup: {markup: None, "__proto__": 1}}
    header = {"format": "submodsum.annotation", "version": 1, "unit_seconds": 5}
    Path("in.json").write_text(json.dumps({**header, "concepts": concepts, "units": [unit, {}]}))
    tab = Tab(page, serve(source="in.json").address)
    for shown in (".chip span", ".category h3 span", "#ticked", ".frame .names", "#event span"):
        assert page.locator(shown).first.text_content() == markup
    tab("#caption").to_have_value(markup)
    tab("#findings").to_contain_text(markup)
    tab.press("r Escape / Escape e Escape i s x")
    tab("#picks").to_contain_text(markup)
    page.locator("#timeline").hover(position={"x": 200, "y": 28})
    tab("[role=tooltip]").to_contain_text(markup)
    tab.press("a ArrowRight")
    tab.answer("/", "<u>new</u>")
    tab.answer("w", markup)
    assert (names(tab.saved("in.json"))[1], tab.saved("in.json").units[1].caption) == (
        "<u>new</u>",
        markup,
    )
    tab("u, img[src=x]").to_have_count(0)


def test_names_that_the_server_takes_for_one_are_one_in_the_page(page, serve):
    tab = Tab(page, serve().address)
    for typed in ("fine goal = 1", "Fine  goal. = 2", "\N{LATIN SMALL LIGATURE FI}ne goal = 3"):
        tab.answer("/", typed)
    assert tab.saved().concepts == (("fine goal", "", 3),)
    tab(".chip").to_have_count(1)


def test_two_hours_in_3600_units(page, serve, tmp_path):
    video = write_clip(tmp_path / "long.mp4", 3600, fps="1/2")
    tab = Tab(page, serve(video, unit_seconds=2).address)
    tab.answer("g", "1:59:00")
    tab("#place").to_contain_text("Unit 3571 of 3600")
    tab.wait_for_time(7140, 7142)
    tab.answer("/", "a")
    tab.press("Shift+Home 1 a")
    assert names(tab.saved("long.annotation.json")) == ["a"] * 3571 + [""] * 29
    tab(".frame.current img").to_have_class("load")


SHOWN_NUMBER = """() => {
  const pen = new OffscreenCanvas(96, 48).getContext("2d");
  pen.drawImage(document.querySelector("video"), 0, 0, 96, 48);
  const isSet = (bit) => pen.getImageData(4 + 8 * bit, 8, 1, 1).data[1] > 128;
  return [...Array(12).keys()].filter(isSet).reduce((number, bit) => number + 2 ** bit, 0);
}"""


@pytest.mark.parametrize(
    ("name", "settings", "is_converted"),
    [
        ("plain.mp4", {}, False),
        ("old.avi", {"codec": "mpeg4"}, True),
        ("late.mkv", {"stamps": range(50, 90)}, True),
    ],
)
def test_the_player_shows_the_unit(page, serve, tmp_path, name, settings, is_converted):
    video = write_clip(tmp_path / name, 40, **settings)
    tab = Tab(page, serve(video, unit_seconds=0.5).address)
    tab.press("ArrowRight ArrowRight ArrowRight")
    page.wait_for_function(f"() => ({SHOWN_NUMBER})() === 15")
    assert ("/copy." in page.locator("video").get_attribute("src")) == is_converted
    tab.press("Space")
    tab.wait_for_time(1.7, 2.1)
    tab.wait_for_time(1.5, 1.7)  # it loops

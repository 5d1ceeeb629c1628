"""Fixtures that drive the Chromium on PATH. A test module imports `browser` and `page`."""

import shutil

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")  # a process can run only one Playwright at a time
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := next(filter(None, map(shutil.which, _NAMES)), None)):
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A tab of laptop size in a fresh profile. An uncaught error in any tab fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.on("weberror", lambda event: errors.append(event.error.stack))
        yield context.new_page()
    assert not errors

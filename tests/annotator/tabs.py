"""A browser tab with the annotator in it, worked from the keyboard."""

import pytest

from submodsum.io.annotations.read import read_annotation

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


class Tab:
    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.wait_until_ready()

    def __call__(self, selector):
        return expect(self.page.locator(selector))

    def wait_until_ready(self):
        self("#starting").to_have_count(0)
        self.press("Space")  # playing without a graphics card would take most of the tests' time

    def reload(self):
        self.page.reload()
        self.wait_until_ready()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def answer(self, key, text):
        """Press the key that opens a field, fill that in, and confirm."""
        self.press(key)
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def saved(self, path="clip.annotation.json"):
        self("#status").to_have_text("Saved")
        return read_annotation(path)

    def wait_for_time(self, start, end):
        self.page.wait_for_function(
            """([start, end]) => {
              const { currentTime, seeking, readyState } = document.querySelector("video");
              return readyState > 1 && !seeking && start <= currentTime && currentTime < end;
            }""",
            arg=[start, end],
        )


def names(annotation):
    return [" ".join(annotation.concepts[c].name for c in u.concepts) for u in annotation.units]

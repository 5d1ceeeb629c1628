"""How quickly the annotator's page answers, on a generated two-hour video with simulated tags.

Times are taken inside Chromium, from the key to the frame that shows its result, or to the word
"Saved". Each is the median of many presses.
"""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from harness import Row, Setting, Timing, run, time_call
from playwright.sync_api import Page, sync_playwright

from submodsum.annotations.model import Annotation, Concept, Event, Unit
from submodsum.io.annotations.native import write_annotation
from submodsum.timeline import Timeline

SECONDS, FPS, LOOP_SECONDS = 7200, 25, 4
PRESSES = 25

# Resolves, after the next key, to the milliseconds until the page has drawn what is awaited.
STOPWATCH = """(awaited) => { window.elapsed = new Promise((done) => {
  addEventListener("keydown", (key) => {
    const stop = () => done(performance.now() - key.timeStamp);
    const status = document.querySelector("#status"), video = document.querySelector("video");
    if (awaited === "frame") requestAnimationFrame(() => setTimeout(stop));
    if (awaited === "picture") video.addEventListener("seeked", stop, { once: true });
    if (awaited === "saved") new MutationObserver((_, observer) => {
      if (status.textContent === "Saved") observer.disconnect(), stop();
    }).observe(status, { childList: true });
  }, { once: true, capture: true });
}); }"""


def write_long_video(path: Path, rng: np.random.Generator) -> None:
    """A few seconds are encoded, with one keyframe, and their packets are repeated."""
    ground = rng.integers(0, 255, (9, 16, 3), np.uint8).repeat(40, 0).repeat(40, 1)
    n = LOOP_SECONDS * FPS
    with av.open(str(loop := path.with_stem("loop")), "w") as output:
        stream = output.add_stream("libx264", FPS, {"preset": "veryfast"}, width=640, height=360)
        for i in range(n):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(np.roll(ground, 2 * i, 1))))
        output.mux(stream.encode(None))
    with av.open(str(loop)) as source, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux() if packet.size]
        for start in range(0, SECONDS, LOOP_SECONDS):
            for packet in packets:
                shift, copy = int(start / packet.time_base), av.Packet(bytes(packet))
                copy.pts, copy.dts = packet.pts + shift, packet.dts + shift
                copy.time_base, copy.is_keyframe = packet.time_base, packet.is_keyframe
                copy.stream = stream
                output.mux(copy)


def tagged(n_units: int, rng: np.random.Generator) -> Annotation:
    """100 concepts, five to a unit, and an event in every twenty units. The last 100 are empty."""
    concepts = [Concept(f"concept {c}", f"kind {c // 13}", 1.0 + c % 10) for c in range(100)]
    units = [Unit(tuple(sorted(rng.choice(100, 5, False).tolist()))) for _ in range(n_units - 100)]
    events = [Event("event", (u, u + 1, u + 2)) for u in range(0, n_units - 103, 20)]
    timeline = Timeline.from_durations([SECONDS / n_units] * n_units, Fraction(FPS))
    return Annotation("long", timeline, tuple(concepts), (*units, *[Unit()] * 100), tuple(events))


@contextmanager
def served(video: Path, annotation: Path) -> Iterator[str]:
    command = ["-m", "submodsum", "annotate", video, "--annotation", annotation, "--no-browser"]
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def presses(page: Page, keys: list[str], awaited: str) -> tuple[Timing, str]:
    """Only the last of the keys is timed."""
    seconds = []
    for _ in range(PRESSES):
        for key in keys[:-1]:
            page.keyboard.press(key)
        page.evaluate(STOPWATCH, awaited)
        page.keyboard.press(keys[-1])
        seconds.append(page.evaluate("window.elapsed") / 1000)
        page.wait_for_selector("#status.saved")
        page.wait_for_timeout(150)  # a quick typist
    return Timing(statistics.median(seconds)), f"9 in 10 within {np.quantile(seconds, 0.9):.3f} s"


def previewing(page: Page) -> tuple[Timing, str]:
    ask = "fetch(`/api/preview${location.search}`, { method: 'POST' }).then((r) => r.json())"
    return Timing(time_call(lambda: page.evaluate(ask)["references"], repeats=2).seconds), ""


def measure(setting: Setting) -> Iterator[Row]:
    rng = np.random.default_rng(setting.seed)
    write_long_video(video := setting.scratch / "long.mp4", rng)
    usual: dict[str, Timing] = {}
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for n_units in (3600,) if setting.quick else (3600, 36_000):
            write_annotation(tagged(n_units, rng), file := setting.scratch / f"{n_units}.json")
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            started = time.perf_counter()
            with served(video, file) as address, page.context:
                page.goto(address)
                page.wait_for_selector("#starting", state="detached")
                results = {
                    "start, until the page is ready": (Timing(time.perf_counter() - started), "")
                }
                page.wait_for_selector(".frame img.load")
                results["next unit, drawn"] = presses(page, ["ArrowRight"], "frame")
                results["next unit, its video playing"] = presses(page, ["ArrowRight"], "picture")
                results["tick a concept, drawn"] = presses(page, ["1", "c"], "frame")
                results["tick a concept, saved"] = presses(page, ["1", "c"], "saved")
                page.keyboard.press("n")
                results["same as previous (one key), saved"] = presses(page, ["Enter"], "saved")
                if not usual:  # beyond the usual size, this would only time the generator
                    results["six references for the preview"] = previewing(page)
            for name, (timing, note) in results.items():
                yield Row(f"{n_units} units: {name}", timing, smaller=usual.get(name), note=note)
                usual.setdefault(name, timing)


if __name__ == "__main__":
    run(measure)

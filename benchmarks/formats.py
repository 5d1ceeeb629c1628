"""Reading annotations, writing references, and datasets on one and two workers. All simulated."""

import csv
import json
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from harness import Row, Setting, run, time_call, time_command

import submodsum as ss
from submodsum.errors import SubmodsumWarning
from submodsum.timeline import format_clock

DOMAINS = "soccer", "friends", "surveillance", "techtalk", "birthday", "wedding"


def tables(n: int, seed: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(seed)
    concept = rng.integers(60, size=n)
    names = [f"concept {k}" for k in concept]
    edges = np.cumsum(np.append(0, rng.uniform(1, 9, n))).round(2)
    starts = np.sort(rng.uniform(0, 3 * n, n)).round(2)
    ends = (starts + rng.uniform(0.5, 12, n)).round(2)
    overlapping = pd.DataFrame({"start": starts, "end": ends, "concept": names})
    events = [f"event {i // 10}" if i % 10 < 3 else "" for i in range(n)]
    return {
        "shots": pd.DataFrame({"start": edges[:-1], "end": edges[1:], "concept": names}),
        "overlapping": overlapping,
        "clock times": overlapping.assign(
            start=list(map(format_clock, starts)), end=list(map(format_clock, ends))
        ),
        "ratings and events": overlapping.assign(category="all", rating=concept % 11, event=events),
        "a rating for each row": overlapping.assign(rating=rng.integers(11, size=n)),
        "100 videos": overlapping.assign(
            start=(starts % 600).round(2), end=(starts % 600 + 4).round(2), video=starts // 600
        ),
    }


def reading(setting: Setting) -> Iterator[Row]:
    usual, large = setting.scratch / "usual.csv", setting.scratch / "large.csv"
    for shape, table in tables(20_000, setting.seed).items():
        table.to_csv(usual, index=False)
        ours = time_call(partial(ss.read_annotations, usual), 9)
        theirs = time_call(partial(pd.read_csv, usual), 9)
        yield Row(f"table of 20,000 rows, {shape}", ours, theirs, "pandas.read_csv")
        if shape in ("overlapping", "100 videos"):
            tables(200_000, setting.seed)[shape].to_csv(large, index=False)
            timing = time_call(partial(ss.read_annotations, large))
            yield Row(f"ten times the rows, {shape}".replace("100", "1,000"), timing, smaller=ours)


def write_formats(rows: pd.DataFrame, folder: Path) -> None:
    """The same intervals as each tool would save them."""
    folder.mkdir()
    listed = list(enumerate(rows.itertuples(index=False)))
    slots = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="t{i}-{k}" TIME_VALUE="{row[k] * 1000:.0f}"/>'
        for i, row in listed
        for k in (0, 1)
    )
    marks = "".join(
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{i}" TIME_SLOT_REF1="t{i}-0" '
        f'TIME_SLOT_REF2="t{i}-1"><ANNOTATION_VALUE>{row.concept}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
        for i, row in listed
    )
    body = f'<TIME_ORDER>{slots}</TIME_ORDER><TIER TIER_ID="tier">{marks}</TIER>'
    (folder / "elan.eaf").write_text(f"<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>")
    cues = (
        f"{i}\n{format_clock(start)} --> {format_clock(end)}\nHere is {name}th of many\n\n"
        for i, (start, end, name) in listed
    )
    (folder / "captions.srt").write_text("".join(cues))
    boris = rows.set_axis(["Start (s)", "Stop (s)", "Behavior"], axis=1)
    boris.assign(Subject="cat", Status="STATE").to_csv(folder / "boris.csv", index=False)
    rows.to_excel(folder / "workbook.xlsx", index=False)
    annotation = ss.read_annotation(rows)
    ss.write_annotation(annotation, folder / "own.json")
    tags = ([annotation.concepts[c].name for c in some] for some in annotation.concept_sets)
    (folder / "tags.txt").write_text("".join(f"{','.join(some)}\n" for some in tags))


def lines_of(path: Path) -> list[list[str]]:
    return list(csv.reader(path.read_text().splitlines()))


def json_of(path: Path) -> object:
    return json.loads(path.read_text())


def other_formats(setting: Setting) -> Iterator[Row]:
    """Each beside the library call that only parses the file."""
    small, large = setting.scratch / "2000", setting.scratch / "20000"
    for folder, scale in ((small, 1), (large, 10)):
        write_formats(tables(int(folder.name), setting.seed)["overlapping"], folder)
        (simulated,) = setting.simulate("surveillance", scale=scale)
        simulated.with_name("surveillance.json").replace(folder / "surveillance.json")
        simulated.replace(folder / "visiocity.json")
    for name, floor, floor_name in (
        ("visiocity.json", json_of, "json.loads"),
        ("own.json", json_of, "json.loads"),
        ("tags.txt", lines_of, "csv.reader"),
        ("elan.eaf", ElementTree.parse, "ElementTree.parse"),
        ("captions.srt", lines_of, "csv.reader"),
        ("boris.csv", pd.read_csv, "pandas.read_csv"),
        ("workbook.xlsx", pd.read_excel, "pandas.read_excel"),
    ):
        usual, ours = (time_call(partial(ss.read_annotation, f / name), 2) for f in (small, large))
        parsed = time_call(partial(floor, large / name), 2)
        yield Row(f"read {name}, ten times the usual size", ours, parsed, floor_name, usual)


def writing(setting: Setting) -> Iterator[Row]:
    annotation = ss.read_annotation(*setting.simulate("soccer"))
    references = ss.generate_references(annotation)
    for to, name in {"csv": "r.csv", "npy": "r.npy", "h5": "r.h5", "visiocity": "r"}.items():
        job = partial(ss.export_references, references, annotation, setting.scratch / name, to)
        yield Row(f"write 100 references as {to}", time_call(job))


def contents(folder: Path) -> dict[Path, bytes]:
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def datasets(setting: Setting) -> Iterator[Row]:
    paths = setting.simulate(*DOMAINS, videos=2 if setting.quick else 11)
    folder, one, two = paths[0].parents[1], setting.scratch / "one", setting.scratch / "two"
    for path in paths[:: len(paths) // len(DOMAINS)]:  # so that neither run has to compile
        ss.generate_references(ss.read_annotation(path))
    alone = time_command("gen-gt", folder, "-o", one, "--workers", 1, repeats=1)
    shared = time_command("gen-gt", folder, "-o", two, "--workers", 2, repeats=1)
    verdict = "identical files" if contents(one) == contents(two) else "THE FILES DIFFER"
    name = f"gen-gt, {len(paths)} videos x 100"
    yield Row(f"{name}, two workers", shared, alone, "one worker", note=verdict)
    yield Row(f"{name}, nothing changed", time_command("gen-gt", folder, "-o", two, repeats=1))


def measure(setting: Setting) -> Iterator[Row]:
    warnings.simplefilter("ignore", SubmodsumWarning)  # random rows overlap, and say so
    yield from reading(setting)
    yield from other_formats(setting)
    yield from writing(setting)
    yield from datasets(setting)


if __name__ == "__main__":
    run(measure)

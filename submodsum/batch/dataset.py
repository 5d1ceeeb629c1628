"""References for every video of a folder, or of a file that holds many."""

import contextlib
import glob
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from submodsum import defaults
from submodsum.batch.stamps import FOLDER, Stamps, digest_of
from submodsum.batch.video import Job, Outcome, Video
from submodsum.errors import SubmodsumError
from submodsum.io import h5
from submodsum.io.annotations.folders import AnnotationFile, find_annotations, no_annotations
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.exports.write import TABLE_HEADER, Export, format_of
from submodsum.io.files import PathLike, check_output, natural_key, remove_scratch
from submodsum.io.handwork import spare_handwork
from submodsum.io.tables import read_table, write_table
from submodsum.parallel import Progress, no_progress, parallel_map
from submodsum.timeline import Budget


@dataclass(frozen=True)
class DatasetRun:
    """An outcome for each video, by name. `joined` is the one file of them all, if there is one."""

    folder: Path
    outcomes: list[Outcome]
    joined: Path | None = None

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "failed"]


def generate_dataset(
    source: PathLike | Any,
    output: PathLike = "references",
    *,
    to: str | None = None,
    features: PathLike | None = None,
    stride: int | None = None,
    reading: Mapping[str, Any] | None = None,
    workers: int | None = None,
    cluster: Any = None,
    progress: Progress = no_progress,
    **generating: Any,
) -> DatasetRun:
    """Write `NAME.references.json` for each video, and the format `to` beside it.

    `source` is a folder, a file, a data frame, or annotations by name. `output` is a folder, or an
    .h5 or .csv file that joins all videos. `reading` holds keywords of `read_annotation`, and
    `generating` those of `generate_references`. A video that fails does not stop the others. What
    an earlier run made from the same content and settings is kept.
    """
    # Checked once, and not once for each video.
    Budget.parse(generating.get("budget", defaults.REFERENCE_BUDGET))
    export = Export.for_path(output, to, features=features, stride=stride)
    folder, joined = _destination(Path(output), export)
    job = Job(folder, ReadOptions(**reading or {}), generating, export)
    files, videos = _work(source, job.reading)
    _check(job, joined, files, several=len(files) + len(videos) > 1)
    if generating.get("query") or generating.get("avoid"):
        _check_words(job, files, videos)
        job = replace(job, generating=generating | {"strict": False})
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)

    outcomes: list[Outcome] = []
    spread: dict[str, Any] = {"workers": workers, "cluster": cluster}
    total = len(files) + len(videos)
    for result in parallel_map(job.do_file, sorted(files, key=_size, reverse=True), **spread):
        if isinstance(result, Outcome):
            outcomes.append(result)
        else:
            videos += result
            total += len(result) - 1
        progress(len(outcomes), total)
    videos.sort(key=lambda video: -len(video[1].units))  # long ones first, so that all end together
    for outcome in parallel_map(job.do_video, videos, **spread):
        outcomes.append(outcome)
        progress(len(outcomes), total)

    outcomes.sort(key=lambda outcome: natural_key(outcome.name))
    if all(outcome.status == "skipped" for outcome in outcomes):
        raise no_annotations(source)
    done = [outcome for outcome in outcomes if outcome.output]
    if joined and done:
        _join(done, joined, job)
    _remove_scratch(job, outcomes, joined)
    return DatasetRun(folder, outcomes, joined if done else None)


def _destination(output: Path, export: Export) -> tuple[Path, Path | None]:
    """The folder for each video's files, and the file that joins them."""
    if output.is_dir() or format_of(output) is None:
        if output.is_file():
            raise SubmodsumError(f"{output} is a file. Name a folder for the references.")
        return output, output / "references.h5" if export.to == "h5" else None
    if export.to != "h5" and output.suffix.lower() != ".csv":
        raise SubmodsumError(
            f"There are several videos, and {output} can hold one. Name a folder, an .h5 file or "
            "a .csv file with -o, or choose one video with --video."
        )
    return output.with_suffix(".references"), output


def _work(source: Any, reading: ReadOptions) -> tuple[list[AnnotationFile], list[Video]]:
    """Files for the workers to read, and videos that have been read."""
    if isinstance(source, Mapping):
        if outside := [n for n in source if Path(n).is_absolute() or ".." in Path(n).parts]:
            raise SubmodsumError(f"The name {outside[0]!r} leads out of the folder. Change it.")
        return [], list(source.items())
    files = find_annotations(source, reading)
    return (files, []) if files[0].name else ([], list(files[0].read(reading).items()))


def _check(job: Job, joined: Path | None, files: list[AnnotationFile], several: bool) -> None:
    features = None if job.export.features is None else Path(job.export.features)
    if features and not features.exists():
        raise SubmodsumError(f"{features}: there is no such file or folder.")
    if features and several and features.is_file() and features.suffix.lower() not in h5.SUFFIXES:
        raise SubmodsumError(
            f"{features} holds one video's features. Give a folder with a file for each video, "
            "or an .h5 file that names them."
        )
    if joined and joined.parent != job.output:
        check_output(joined)
    if joined and joined.is_file():
        inputs: list[Any] = [features, *job.reading.files]
        inputs += features.glob("*") if features and features.is_dir() else ()
        with joined.open(encoding="utf-8-sig", errors="replace") as file:
            if file.readline(100).strip() != ",".join(TABLE_HEADER):  # else an earlier output
                inputs += (file.path for file in files)
        check_output(joined, inputs)
        spare_handwork(joined)


def _check_words(job: Job, files: list[AnnotationFile], videos: list[Video]) -> None:
    """A word may be missing from some videos, but not from all. Reading stops once all are seen."""
    from submodsum.objectives.query import as_words, named_by
    from submodsum.objectives.steering import check_words

    query, avoid = (as_words(job.generating.get(name)) for name in ("query", "avoid"))
    concepts = [concept for _, video in videos for concept in video.concepts]
    for file in files:
        if all(named_by(word, concepts) for word in query + avoid):
            return
        with contextlib.suppress(SubmodsumError):  # the file fails again in its turn
            concepts += (c for draft in file.read(job.reading).values() for c in draft.concepts)
    check_words(query, avoid, concepts, "The data set")


def _remove_scratch(job: Job, outcomes: list[Outcome], joined: Path | None) -> None:
    """Of an earlier run that was killed. Another program may be writing in the same folders."""
    for folder in {job.path(outcome.name).parent for outcome in outcomes}:
        remove_scratch(folder, "*.references")
    for own in (job.output / FOLDER, *(job.path(o.name, "visiocity") for o in outcomes)):
        remove_scratch(own)
    if joined:
        remove_scratch(joined.parent, glob.escape(joined.stem))


def _size(file: AnnotationFile) -> int:
    return file.path.stat().st_size if file.path.exists() else 0


def _join(outcomes: list[Outcome], joined: Path, job: Job) -> None:
    """Videos go by their own names, or by those in the dataset where that is ambiguous."""
    namesakes = Counter(outcome.video for outcome in outcomes)
    parts = {
        str(o.video if namesakes[o.video] == 1 else o.name): Path(str(o.output)) for o in outcomes
    }
    stamps, key, made_from = Stamps(job.output), f"\0{joined.name}", digest_of(list(parts), parts)
    if stamps.is_current(key, made_from):
        return
    if job.export.to == "h5":
        h5.join_h5(parts, joined)
    else:
        write_table(joined, TABLE_HEADER, _joined_rows(parts))
    stamps.record(key, made_from, [joined])


def _joined_rows(parts: dict[str, Path]) -> Iterable[tuple[str, ...]]:
    for name, path in parts.items():
        table = read_table(path, {heading: [heading] for heading in TABLE_HEADER})
        columns = map(table.texts, range(1, table.width))
        yield from ((name, *row) for row in zip(*columns, strict=True))

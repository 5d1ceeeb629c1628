"""Write the result of an evaluation, in the format that the file's suffix names."""

from pathlib import Path

from submodsum.errors import SubmodsumError
from submodsum.evaluation.result import Evaluation
from submodsum.io.files import PathLike, format_json, write_text
from submodsum.io.handwork import spare_others
from submodsum.io.tables import write_table

SUFFIXES = (".json", ".csv", ".tsv", ".xlsx", ".tex")
_MARKS = {".json": b'"submodsum.evaluation"', ".tex": rb"\begin{table}\centering\caption{"}


def check_evaluation_output(path: PathLike) -> str:
    """Returns the suffix. JSON and LaTeX replace only an earlier evaluation."""
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise SubmodsumError(f"{path}: an evaluation's file ends in one of {', '.join(SUFFIXES)}.")
    if suffix in _MARKS:
        spare_others(path, _MARKS[suffix], "an evaluation")
    return suffix


def write_evaluation(evaluation: Evaluation, path: PathLike, per_video: bool = False) -> None:
    match check_evaluation_output(path):
        case ".json":
            write_text(path, format_json(evaluation.to_dict(per_video)))
        case ".tex":
            write_text(path, evaluation.to_latex())
        case _:
            write_table(path, *evaluation.records(per_video))

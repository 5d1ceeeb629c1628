"""The made-up annotation that comes with the package."""

from pathlib import Path

from submodsum.annotations.model import Annotation
from submodsum.io.annotations.read import read_annotation

EXAMPLE = Path(__file__).parents[1] / "data" / "picnic.json"


def example_annotation() -> Annotation:
    """A home film of a family's day at a lake. It is made up: there is no such video."""
    return read_annotation(EXAMPLE)

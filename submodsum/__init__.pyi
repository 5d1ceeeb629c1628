from .annotations.model import Annotation as Annotation
from .errors import SubmodsumError as SubmodsumError
from .io.annotations.read import read_annotation as read_annotation
from .io.references import read_references as read_references
from .io.references import write_references as write_references

__version__: str

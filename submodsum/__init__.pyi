from .annotations.model import Annotation as Annotation
from .errors import SubmodsumError as SubmodsumError
from .functions.base import Custom as Custom
from .functions.base import Mixture as Mixture
from .functions.base import SetFunction as SetFunction
from .functions.clustered_diversity import ClusteredDiversity as ClusteredDiversity
from .functions.disparity_min import DisparityMin as DisparityMin
from .functions.disparity_sum import DisparitySum as DisparitySum
from .functions.facility_location import FacilityLocation as FacilityLocation
from .functions.log_determinant import LogDeterminant as LogDeterminant
from .functions.mega_event import MegaEventContinuity as MegaEventContinuity
from .functions.modular import Modular as Modular
from .io.annotations.read import read_annotation as read_annotation
from .io.references import read_references as read_references
from .io.references import write_references as write_references

__version__: str
from .annotations.checks import validate as validate
from .io.annotations.native import write_annotation as write_annotation
from .io.annotations.read import read_annotations as read_annotations
from .io.annotations.read import read_intervals as read_intervals
from .io.example import example_annotation as example_annotation
from .objectives.terms import annotation_terms as annotation_terms
from .optimize.constraints import GroupLimits as GroupLimits
from .optimize.maximize import maximize as maximize
from .optimize.problem import Selection as Selection
from .references.generate import generate_references as generate_references

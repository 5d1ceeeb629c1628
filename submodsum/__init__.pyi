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
from .optimize.constraints import GroupLimits as GroupLimits
from .optimize.maximize import maximize as maximize
from .optimize.problem import Selection as Selection

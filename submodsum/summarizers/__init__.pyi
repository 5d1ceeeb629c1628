from .archetypes import CoArchetypes as CoArchetypes
from .interest import Interestingness as Interestingness
from .interface import Summarizer as Summarizer
from .interface import Task as Task
from .methods import METHODS as METHODS
from .methods import summarize as summarize
from .submodular import WeightedTerms as WeightedTerms

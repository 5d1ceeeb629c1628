from .archetypes import CoArchetypes as CoArchetypes
from .interest import Interestingness as Interestingness
from .interface import Summarizer as Summarizer
from .interface import Task as Task

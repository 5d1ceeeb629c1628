from .hard_cuts import CutDetector as CutDetector
from .kernel import kts as kts
from .lasso import group_lasso as group_lasso
from .lengths import merge_short as merge_short
from .lengths import split_long as split_long
from .lengths import uniform as uniform
from .methods import Segmenter as Segmenter
from .motion import superframes as superframes

from .examples import Example as Example
from .folds import Fold as Fold
from .folds import plan_folds as plan_folds
from .held_out import cross_validate as cross_validate
from .videos import TrainingVideo as TrainingVideo
from .weights import learn_weights as learn_weights

"""The values of many sets at once, without a trip through Python for each."""

import numpy as np

from submodsum.functions.base import SetFunction
from submodsum.functions.groups import Groups
from submodsum.functions.handles import add, gain, remove
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place


def values_of(function: SetFunction, sets: Groups) -> np.ndarray:
    """The value of each set, whose items must be distinct."""
    state = function.link(int(sets.sizes.max(initial=0)))
    values = np.full(len(sets), float(function([])))
    with python_errors():
        _add_up_gains(state.handle, sets.starts, sets.members, values)
    return values


@compiled_in_place
def _add_up_gains(state: int, starts: np.ndarray, members: np.ndarray, values: np.ndarray) -> None:
    for k in range(len(values)):
        for place in range(starts[k], starts[k + 1]):
            values[k] += gain(state, members[place])
            add(state, members[place])
        for place in range(starts[k + 1] - 1, starts[k] - 1, -1):
            remove(state, members[place])

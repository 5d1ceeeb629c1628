"""Random numbers for compiled searches, which touch no generator of the user's."""

import numpy as np

from submodsum.jit import inlined


def seeded(seed: int) -> np.ndarray:
    return np.array([seed % 2**64], np.uint64)


@inlined
def chance(random: np.ndarray) -> float:
    """A number in [0, 1), by SplitMix64."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / 2.0**53

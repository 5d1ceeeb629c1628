"""Every function that we share with apricot or submodlib, built by each from the same inputs.

The benchmark times these, and the tests check that values and selections agree.
"""

from .plain import PLAIN_CASES
from .queries import QUERY_CASES

CASES = PLAIN_CASES + QUERY_CASES

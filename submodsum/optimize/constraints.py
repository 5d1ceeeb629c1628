"""Limits that hold beside the budget."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_numbers
from submodsum.functions.groups import Groups, are_labels


@dataclass(frozen=True, eq=False)
class GroupLimits:
    """Take at most so much from each group: a count of items, or a sum of `amounts`.

    `groups` is a label for each item, or the members of each group, which may then overlap.
    `at_most` is one number for all groups, one for each, or a mapping from label to number.
    """

    groups: Any
    at_most: ArrayLike | Mapping[Any, float]
    amounts: ArrayLike | None = None

    def checked(self, n: int) -> tuple[Groups, np.ndarray, np.ndarray]:
        """The groups, the capacity of each group, and the amount of each item."""
        groups, at_most = self.groups, self.at_most
        if isinstance(at_most, Mapping):
            if isinstance(groups, Groups) or not are_labels(groups):
                raise SubmodsumError("Limits by label need a label for each item.")
            index = {label: k for k, label in enumerate(at_most)}
            if unused := index.keys() - set(groups):
                raise SubmodsumError(f"There are limits for {unused}, but no item has that label.")
            groups, at_most = [index.get(label, -1) for label in groups], list(at_most.values())
        groups = Groups.of(groups, n)
        at_most = np.full(len(groups), at_most) if np.ndim(at_most) == 0 else at_most
        amounts = np.ones(n) if self.amounts is None else as_numbers(self.amounts, "amounts", n)
        return groups, as_numbers(at_most, "at_most", len(groups)), amounts

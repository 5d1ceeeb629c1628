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
from submodsum.functions.labels import Labels, aligned, is_pandas


@dataclass(frozen=True, eq=False)
class GroupLimits:
    """Take at most so much from each group: a count of items, or a sum of `amounts`.

    `groups` is a label for each item, or the members of each group, which may then overlap.
    `at_most` is one number for all groups, one for each, or a mapping from label to number.
    Initial items use up their groups' limits, and a group that they overfill gives no more.
    """

    groups: Any
    at_most: ArrayLike | Mapping[Any, float]
    amounts: ArrayLike | None = None

    def checked(
        self, n: int, labels: Labels, initial: np.ndarray
    ) -> tuple[Groups, np.ndarray, np.ndarray]:
        """The groups, what the initial items leave of each one's limit, and each item's amount."""
        groups, at_most = aligned(self.groups, labels, "groups"), self.at_most
        if is_pandas(at_most):
            at_most = at_most.to_dict()  # type: ignore[union-attr]
        if isinstance(at_most, Mapping):
            if isinstance(groups, Groups) or not are_labels(groups):
                raise SubmodsumError("Limits by label need a label for each item.")
            index = {label: k for k, label in enumerate(at_most)}
            if unused := index.keys() - set(groups):
                raise SubmodsumError(f"There are limits for {unused}, but no item has that label.")
            groups, at_most = [index.get(label, -1) for label in groups], list(at_most.values())
        groups = Groups.of(groups, n)
        at_most = np.full(len(groups), at_most) if np.ndim(at_most) == 0 else at_most
        amounts = np.ones(n)
        if self.amounts is not None:
            amounts = as_numbers(self.amounts, "amounts", n, labels=labels).copy()
        capacities = as_numbers(at_most, "at_most", len(groups))
        if len(initial):
            held = amounts[groups.members] * np.isin(groups.members, initial)
            capacities = np.maximum(capacities - np.bincount(groups.owners, held, len(groups)), 0)
        return groups, capacities, amounts

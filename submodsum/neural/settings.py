"""The networks by name, and the settings of a training run. Nothing here imports PyTorch."""

import math
from dataclasses import dataclass, replace

from submodsum.defaults import AGAINST
from submodsum.errors import SubmodsumError, unknown_choice

NETWORKS = {  # the module and the class of each
    "vslstm": "vslstm.VsLstm",
    "dpplstm": "dpplstm.DppLstm",
    "vasnet": "vasnet.VasNet",
    "dr-dsn": "dr_dsn.DrDsn",
    "dr-dsn-sup": "dr_dsn.SupervisedDrDsn",
    "sum-gan": "sum_gan.SumGan",
    "sum-gan-dpp": "sum_gan.DppSumGan",
    "sum-gan-sup": "sum_gan.SupervisedSumGan",
}
EPOCHS = 30
MAX_WIDTH = 4096
MAX_FEATURES = 65_536
MAX_STEPS = 100_000  # rows of one video: 14 hours at two a second


def network_name(name: str) -> str | None:
    """A network's name however it is spelt, or None if there is no such network.

    >>> network_name("DR_DSN"), network_name("SUM-GANdpp"), network_name("mixture")
    ('dr-dsn', 'sum-gan-dpp', None)
    """
    letters = "".join(filter(str.isalnum, name.lower()))
    return next((known for known in NETWORKS if known.replace("-", "") == letters), None)


@dataclass(frozen=True)
class Settings:
    """`width` is that of the hidden layers. It and the learning rate follow the features' size.

    `against` says how many references are used: `each` in turn, the `nearest` to what the network
    predicts, or one that is `merged` from them.
    """

    network: str
    epochs: int = EPOCHS
    width: int | None = None
    learning_rate: float | None = None
    against: str = "each"
    seed: int = 0

    def __post_init__(self) -> None:
        if (name := network_name(self.network)) is None:
            raise unknown_choice("network", self.network, NETWORKS)
        object.__setattr__(self, "network", name)
        if self.against not in AGAINST:
            raise unknown_choice("use of references", self.against, AGAINST)
        if self.epochs < 1:
            raise SubmodsumError(f"There are {self.epochs} epochs. Give 1 or more.")
        if self.width is not None and not 2 <= self.width <= MAX_WIDTH:
            raise SubmodsumError(f"The width is {self.width}. Give from 2 to {MAX_WIDTH}.")
        if self.learning_rate is not None and not 0 < self.learning_rate <= 1:
            raise SubmodsumError(
                f"The learning rate is {self.learning_rate:g}. Give one above 0 and up to 1."
            )

    def fitted_to(self, n_features: int) -> "Settings":
        """With the defaults filled in. Adam moves every weight alike, so wide layers go slower.

        >>> Settings("vslstm").fitted_to(1024).width, Settings("vslstm").fitted_to(32).width
        (256, 64)
        """
        if not 1 <= n_features <= MAX_FEATURES:
            raise SubmodsumError(f"{n_features} features: expected from 1 to {MAX_FEATURES:,}.")
        width = self.width or min(max(2 ** math.ceil(math.log2(n_features)), 64), 256)
        rate = self.learning_rate or 0.2 / max(width, n_features, 64)
        return replace(self, width=width, learning_rate=rate)

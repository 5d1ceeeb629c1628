"""Neural scorers: vsLSTM, dppLSTM, VASNet, DR-DSN and SUM-GAN. They need the extra `torch`."""

from typing import Any

import lazy_loader

from submodsum.errors import require

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__:
        require("torch", "torch")
    return _load(name)

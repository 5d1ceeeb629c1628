"""Submodular optimization, and ground-truth video summaries from concept annotations."""

import lazy_loader

__version__ = "0.1.0"

# Names load on first use, so that nobody waits for numba, SciPy or pandas without needing them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

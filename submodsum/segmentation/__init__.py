"""Where to cut a sequence. A cut is the first index of a new segment."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

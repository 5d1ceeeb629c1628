"""Video files: frames and their true times, cuts, features and rendering. Needs `[video]`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

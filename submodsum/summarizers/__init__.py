"""Ways to summarize a video. A summarizer is a callable that takes a `Task` and returns units."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

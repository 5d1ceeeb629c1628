"""Set functions, one per file, and their weighted mixtures."""

"""Measures of a summary, as pure functions, one family per file."""

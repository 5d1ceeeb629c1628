"""Maximization of set functions, one algorithm per file."""

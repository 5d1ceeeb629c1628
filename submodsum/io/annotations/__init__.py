"""Readers of annotations, one per format. Each fills a `Draft`."""

"""The named terms of a summary, built from an annotation or from features."""

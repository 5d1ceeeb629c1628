"""Defaults that the library uses and `--help` shows. Nothing is imported here, so help is quick."""

N_REFERENCES = 100
REFERENCE_BUDGET = "1%-5%"
STRATEGY = "pareto"
MAX_OVERLAP = 0.7
MIN_QUALITY = 0.91

SUMMARY_BUDGET = "15%"  # as the benchmarks TVSum and SumMe have it
ANNOTATION_BUDGET = "5%"  # at which VISIOCITY judges scores

FOLDS = 5
AGAINST = ("each", "nearest", "merged")  # the ways to learn from many references
TRIALS = 100

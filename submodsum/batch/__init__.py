"""References for whole datasets: in parallel, and resumable."""

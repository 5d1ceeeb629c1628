"""Many good and different reference summaries from one annotation."""

"""References in the forms that training code reads. `io.summaries` reads them all back."""

"""The list of the rows behind a count."""

"""One score against the truth, and the account of the rows that were left out."""

"""The evidence for each column's role, and what to ask when it is not enough."""

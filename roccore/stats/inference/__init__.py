"""Uncertainty: intervals, bands, tests and the bootstrap."""

"""Turns a table and the settings into truth, scores, groups and weights."""

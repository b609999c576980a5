"""Choosing a threshold: rules, guarantees and the convex hull."""

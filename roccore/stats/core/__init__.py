"""Sorted classes, the curve and its counts. It imports none of the other statistics."""

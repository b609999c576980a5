"""The test of an AUC against 0.5."""

import math
from typing import Any

import numpy as np

from roccore.stats.core.curve import Curve
from roccore.stats.inference.distributions import two_sided_p
from roccore.tasks import checkpoint

NOISE_FACTOR = 2.5  # the variance factor of a cross-validated fit that is all noise


def auc_p(curve: Curve) -> float:
    """Mann and Whitney's two-sided p: the normal approximation, corrected for ties, with no continuity correction.

    With sampling weights or clusters, the standard error is at least the design's own.
    """
    return curve.cache.get("auc p", lambda: _auc_p(curve))


def null_variance(positives: Any, negatives: Any, cubes: Any) -> Any:
    """Of the AUC by chance. `cubes` is the sum, over distinct scores, of the cube of their share of all rows."""
    rows = positives + negatives
    return (1 - cubes) * rows * rows / ((rows - 1) * 12.0 * positives * negatives)


def _auc_p(curve: Curve) -> float:
    if not curve.has_both_classes:
        return math.nan
    positives, negatives = (float(side.effective_size) for side in curve.classes)
    least = curve.auc_se if curve.weighted or curve.clustered else 0.0
    degrees = curve.cluster_influence.clusters - 1 if curve.clustered else math.inf
    factor = 1 if curve.variance_factor == 1 else NOISE_FACTOR
    if math.isnan(least):
        return math.nan

    def p(cubes: float) -> float:
        error = max(least, math.sqrt(max(0.0, factor * null_variance(positives, negatives, cubes))))
        return two_sided_p((curve.auc - 0.5) / error, degrees) if error else 1.0

    return p(0.0) and p(_cubes(curve))  # ties only lower it, so a large file is rarely read again


def _cubes(curve: Curve) -> float:
    """With shares a and b in the two classes, a score adds (a + b)³: a²(a + 3b) from one, b²(b + 3a) from the other."""
    total, found = curve.positives + curve.negatives, 0.0
    for own, other in (curve.classes, curve.classes[::-1]):
        for span in own.spans():
            checkpoint()
            scores, edges = own.runs(span)
            below, through = (other.mass_below(other.values.searchsorted(scores, side)) for side in ("left", "right"))
            ours = np.diff(own.mass_below(edges)) / total
            found += float(np.sum(ours * ours * (ours + 3 * (through - below) / total)))
    return found

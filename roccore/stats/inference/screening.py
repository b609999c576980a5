"""The AUCs of many markers at once, and false discovery rates."""

import math

import numpy as np

from roccore.stats.core.arrays import Array, Floats
from roccore.stats.inference.chance import null_variance


def rank_markers(is_positive: Array, markers: Floats) -> Floats:
    """`markers` has a row for each, with NaN where a case has no value.

    The result's rows are the AUC, DeLong's standard error, the p against 0.5, the positives and the negatives.
    """
    order = markers.argsort(axis=1)  # NaN comes last
    values = np.take_along_axis(markers, order, axis=1)
    present, positive = ~np.isnan(values), is_positive[order]
    positive &= present
    negative = present & ~positive
    # Each case's number of the other class below it, with those tied counted as a half.
    positives_below, negatives_below = (side.cumsum(axis=1, dtype=np.float64) for side in (positive, negative))
    m, n = positives_below[:, -1].copy(), negatives_below[:, -1].copy()
    cubes = m + n
    marker, first, last = _ties(values)
    sizes = last - first + 1
    runs = np.repeat(np.arange(len(sizes)), sizes)
    members = first[runs] + np.arange(len(runs)) - (sizes.cumsum() - sizes)[runs]
    for below, side in ((positives_below, positive), (negatives_below, negative)):
        flat = below.reshape(-1)
        flat[members] = ((flat[first] - side.reshape(-1)[first] + flat[last]) / 2)[runs]
    cubes += np.bincount(marker, sizes.astype(np.float64) ** 3 - sizes, len(markers))

    with np.errstate(invalid="ignore", divide="ignore"):
        variance = np.zeros(len(markers))
        for below, side, own, other in ((positives_below, negative, n, m), (negatives_below, positive, m, n)):
            below *= side
            total = below.sum(axis=1)
            squares = np.maximum(np.einsum("ij,ij->i", below, below) - total * total / own, 0)
            variance += squares / (other * other * own * (own - 1))
        auc = total / (m * n)
        z = np.where(auc == 0.5, 0, np.abs(auc - 0.5) / np.sqrt(null_variance(m, n, cubes / (m + n) ** 3)))
    p = [*map(math.erfc, (z / math.sqrt(2)).tolist())]
    return np.array([auc, np.sqrt(variance), p, m, n])


def _ties(values: Floats) -> tuple[Array, Array, Array]:
    """For each run of equal values in a row: that row, and the flat places of the run's first and last value."""
    as_next = np.zeros(values.shape, np.bool_)
    np.equal(values[:, :-1], values[:, 1:], out=as_next[:, :-1])
    edges = np.flatnonzero(np.diff(as_next.reshape(-1), prepend=False))
    return edges[::2] // values.shape[1], edges[::2], edges[1::2]


def q_values(ps: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p values. NaN stays NaN and is not counted as a test."""
    tests = int(np.count_nonzero(~np.isnan(ps)))
    order = ps.argsort()[:tests]
    found = np.full(len(ps), np.nan)
    found[order] = np.minimum.accumulate((ps[order] * tests / np.arange(1, tests + 1))[::-1])[::-1]
    return found

"""The costs that speaker and face recognition report: the detection cost function (DCF) and Cllr."""

import math
from dataclasses import dataclass

import numpy as np

from roccore.settings import Costs
from roccore.stats.core.arrays import BLOCK, dot, slices
from roccore.stats.core.curve import Curve
from roccore.stats.operating.hull import convex_hull, iso_cost_slope
from roccore.tasks import checkpoint


@dataclass(frozen=True)
class Detection:
    """The minima are those of the best monotone recalibration. The rest need log likelihood ratios, or are None."""

    min_dcf: float
    min_cllr: float
    actual_dcf: float | None = None
    cllr: float | None = None
    bayes_threshold: float | None = None


def detection(curve: Curve, costs: Costs, *, llr: bool) -> Detection:
    """The DCF is normalised as NIST does: 1 is the cost of the better of accepting all and rejecting all."""
    slope, hull = iso_cost_slope(curve, costs), convex_hull(curve)
    min_dcf = float((1 - hull.tpr + slope * hull.fpr).min()) / min(1, slope)
    # Each edge of the hull is one block of pool-adjacent-violators, and its slope is that block's likelihood ratio.
    steps = np.diff(hull.tpr), np.diff(hull.fpr)
    both = steps[0] + steps[1]
    min_cllr = sum(dot(own[own > 0], np.log2(both[own > 0] / own[own > 0])) for own in steps) / 2
    if not llr:
        return Detection(min_dcf, float(min_cllr))
    threshold = math.log(slope) * (1 if curve.direction == "higher" else -1)
    point = curve.at(threshold)
    actual = (point.fnr + slope * point.fpr) / min(1, slope)
    return Detection(min_dcf, float(min_cllr), actual, curve.cache.get("cllr", lambda: _cllr(curve)), threshold)


def _cllr(curve: Curve) -> float:
    nats = 0.0
    for side, sign in zip(curve.classes, (-1, 1) if curve.direction == "higher" else (1, -1), strict=True):
        for block in slices(len(side), BLOCK):
            checkpoint()
            losses, masses = np.logaddexp(0, sign * side.values[block].astype(np.float64)), side.masses(block)
            nats += float((losses if masses is None else losses * masses).sum()) / side.total
    return nats / (2 * math.log(2))

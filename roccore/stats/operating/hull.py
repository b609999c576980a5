"""The convex hull of the curve, on which every cheapest point lies, and the lines of equal cost."""

import numpy as np

from roccore.settings import Costs
from roccore.stats.core.arrays import Array
from roccore.stats.core.curve import Counts, Curve
from roccore.stats.operating.cutoffs import RULES, check_costs


def convex_hull(curve: Curve) -> Counts:
    """The upper convex hull of the curve. For any costs, the cheapest point is one of its corners.

    Parameters
    ----------
    curve : Curve

    Returns
    -------
    Counts
        The corners, from (0, 0) to (1, 1).

    Examples
    --------
    >>> roccore.convex_hull(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])).thresholds
    array([ inf, 0.8 , 0.35, 0.1 ])
    """
    kind = np.int64 if not curve.weighted and curve.positives * curve.negatives < 2**62 else np.float64

    def compute() -> Counts:
        parts = [part for batch in curve.map_blocks(lambda block: _upper_hull(block, kind)) for part in batch]
        return _upper_hull(Counts.joined([parts], sum(map(len, parts))), kind)

    return curve.cache.get("hull", compute)


def _upper_hull(points: Counts, kind: type) -> Counts:
    places = np.arange(len(points))
    x: Array = points.fp.astype(kind, copy=False)
    y: Array = points.tp.astype(kind, copy=False)
    # Whole-array passes drop most points at once; Andrew's monotone chain does the rest.
    while len(places) > 32:
        across, up = np.diff(x), np.diff(y)
        keep = np.concatenate(([True], up[:-1] * across[1:] > up[1:] * across[:-1], [True])).nonzero()[0]
        if len(keep) > 0.95 * len(places):
            break
        places, x, y = places[keep], x[keep], y[keep]
    stack: list[tuple[int, float, float]] = []
    for place, right, top in zip(places.tolist(), x.tolist(), y.tolist(), strict=True):
        while len(stack) > 1:
            (_first, x0, y0), (_second, x1, y1) = stack[-2:]
            if (y1 - y0) * (right - x1) > (top - y1) * (x1 - x0):
                break
            stack.pop()
        stack.append((place, right, top))
    return points[[place for place, _x, _y in stack]]


def iso_cost_slope(curve: Curve, costs: Costs) -> float:
    """The slope, TPR over FPR, of the lines along which the expected cost stays the same.

    Parameters
    ----------
    curve : Curve
        It gives the prevalence, unless `costs` does.
    costs : Costs

    Returns
    -------
    float

    Examples
    --------
    >>> roccore.iso_cost_slope(roccore.roc([0, 1], [1, 2]), roccore.Costs(false_negative=4))
    0.25
    """
    check_costs(costs)
    if not curve.has_both_classes:
        return float("nan")
    return float(1 / RULES["cost"].positive_share(curve, costs) - 1)

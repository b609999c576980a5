"""A confidence interval for the partial AUC."""

import math

import numpy as np

from roccore.settings import Methods, PartialRange
from roccore.stats.core.arrays import Floats
from roccore.stats.core.curve import Curve
from roccore.stats.inference.auc_intervals import ONE_CLASS, TOO_FEW, effective_sizes
from roccore.stats.inference.intervals import Interval
from roccore.stats.inference.partial import partial_auc
from roccore.stats.inference.resampling import bootstrap_method, corners, grid, percentiles, resample


def partial_interval(curve: Curve, limits: PartialRange, methods: Methods) -> Interval:
    """For the raw area. The plain bootstrap, unless the AUC's interval is the default one. Slow the first time."""
    plain = _bootstrap(curve, limits, methods)
    if plain.undefined or methods.auc_interval != "default":
        return plain
    # No resample holds a worse row than the sample does, so allow for one more row of each class, ranked worst.
    positives, negatives = effective_sizes(curve)
    along, across = (negatives, positives) if limits.focus == "specificity" else (positives, negatives)
    width = limits.high - limits.low
    low = plain.low * across / (across + 1) * max(0.0, 1 - 1 / (width * (along + 1)))
    return Interval(low, plain.high + (width - plain.high) / (across + 1), f"{plain.method}-widened")


def _bootstrap(curve: Curve, limits: PartialRange, methods: Methods) -> Interval:
    """Percentiles of the resampled raw areas, as in pROC's `ci.auc`."""
    method = bootstrap_method(curve)
    if math.isnan(curve.auc_se):
        return Interval(math.nan, math.nan, method, TOO_FEW if curve.has_both_classes else ONE_CLASS)

    def areas() -> Floats:
        points = corners(grid(curve))
        found = resample(curve, points, lambda drawn: _areas(*drawn.rates(), limits), methods.resamples, methods.seed)
        # On a grid the rows of a cell count as tied, which moves the area a little.
        return found + partial_auc(curve, limits).raw - _areas(points.tpr, points.fpr, limits)

    found = curve.cache.get((limits, methods.resamples, methods.seed), areas)
    low, high = np.clip(percentiles(found, methods.level, curve.variance_factor), 0, limits.high - limits.low).tolist()
    return Interval(low, high, method)


def _areas(tpr: Floats, fpr: Floats, limits: PartialRange) -> Floats:
    """The partial area of each row of points."""
    if limits.focus == "specificity":
        x, y, start, stop = fpr, tpr, 1 - limits.high, 1 - limits.low
    else:
        x, y, start, stop = tpr, 1 - fpr, limits.low, limits.high
    inside = np.clip(x, start, stop)
    progress = ((inside[..., :-1] + inside[..., 1:]) / 2 - x[..., :-1]) / np.maximum(np.diff(x), 1e-300)
    areas: Floats = (np.diff(inside) * (y[..., :-1] + np.diff(y) * np.clip(progress, 0, 1))).sum(axis=-1)
    return areas

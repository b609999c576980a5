"""Confidence intervals for the AUC."""

import math
from typing import Any

import numpy as np

from roccore.errors import InputError
from roccore.i18n import N_, _
from roccore.stats.core.arrays import Array, Floats, ratio
from roccore.stats.core.curve import Curve
from roccore.stats.inference.distributions import critical_value
from roccore.stats.inference.intervals import Interval
from roccore.stats.inference.resampling import Resample, bootstrap_method, corners, grid, percentiles, resample

SMALL_CLASS = 200  # below this many rows in a class, DeLong's variance is too unsteady to be trusted alone

ONE_CLASS = N_("Only one class has rows.")
TOO_FEW = N_("A standard error needs at least two rows, or two clusters, of each class.")


def auc_interval(curve: Curve, method: str, level: float, resamples: int, seed: int) -> Interval:
    """By the method "default" (which holds its level on small samples), "delong" or "bootstrap"."""
    arguments = method, level, resamples, seed
    return curve.cache.get(("auc interval", *arguments), lambda: _auc_interval(curve, *arguments))


def _auc_interval(curve: Curve, method: str, level: float, resamples: int, seed: int) -> Interval:
    if method not in ("default", "delong", "bootstrap"):
        raise InputError(
            _("There is no AUC interval “{method}”. Choose default, delong or bootstrap.").format(method=method)
        )
    z = critical_value(level)
    name = "ipcw" if curve.censored else "obuchowski" if curve.clustered else "delong"
    if not curve.has_both_classes:
        return Interval(math.nan, math.nan, name, ONE_CLASS)
    error, auc = curve.auc_se, curve.auc
    if method != "default" and math.isnan(error):
        return Interval(math.nan, math.nan, name if method == "delong" else bootstrap_method(curve), TOO_FEW)
    if method == "bootstrap":
        low, high = percentiles(bootstrap_aucs(curve, resamples, seed), level, curve.variance_factor).tolist()
        return Interval(low, high, bootstrap_method(curve))
    if method == "delong":
        return Interval(max(0.0, auc - z * error), min(1.0, auc + z * error), name)

    sizes = effective_sizes(curve)
    degrees = curve.cluster_influence.clusters - 1 if curve.clustered else None
    low, high = map(float, default_ends(auc, error, sizes[0], sizes[1], level, degrees))
    if not (error > 0 and 0 < auc < 1):
        return Interval(low, high, "newcombe")
    return Interval(low, high, f"{name}-logit" if round(min(sizes)) >= SMALL_CLASS else f"{name}-logit-newcombe")


def default_ends(auc: Any, error: Any, positives: Any, negatives: Any, level: float, degrees: Any) -> tuple[Any, Any]:
    """The recommended interval, of one AUC or of an array. `degrees` of freedom are None without clusters."""
    z, smaller = critical_value(level), np.minimum(positives, negatives)
    if degrees is None:  # Student's t to first order (Fisher 1925), which spares every run the import of SciPy
        errors = z + (z**3 + z) / (4 * np.maximum(1, smaller - 1))
    else:
        errors = np.vectorize(critical_value, [float])(level, degrees)
    with np.errstate(all="ignore"):
        odds = np.divide(1 - auc, auc)
        reach = np.exp(np.divide(errors * error, auc * (1 - auc)))
        # A sample that misses the few badly ranked rows has both too good an AUC and too small an error.
        # So the end nearer 0.5 allows for one more row of the smaller class, ranked by chance.
        unseen = (0.5 - auc) / (smaller + 1)
        low = np.maximum(0.0, 1 / (1 + odds * reach) + np.minimum(unseen, 0))
        high = np.minimum(1.0, 1 / (1 + odds / reach) + np.maximum(unseen, 0))
    is_usable = np.logical_and(error > 0, auc * (1 - auc) > 0)
    is_enough = is_usable & (np.rint(smaller) >= SMALL_CLASS)
    if is_enough.all():
        return low, high
    score_low, score_high = newcombe(auc, positives, negatives, z)
    return (
        np.where(is_enough, low, np.where(is_usable, np.minimum(low, score_low), score_low)),
        np.where(is_enough, high, np.where(is_usable, np.maximum(high, score_high), score_high)),
    )


def effective_sizes(curve: Curve) -> list[float]:
    """How many plain rows each class is worth. Clusters divide that by the design effect, down to one a cluster."""
    sizes = [side.effective_size / curve.variance_factor for side in curve.classes]
    if not curve.clustered:
        return sizes
    influence = curve.cluster_influence
    share = min(1.0, curve.summary.variance / influence.variance) if influence.variance > 1e-28 else 0.0
    return [max(size * share, least) for size, least in zip(sizes, influence.sizes, strict=True)]


def newcombe(auc: Any, positives: Any, negatives: Any, z: float) -> tuple[Any, Any]:
    """Newcombe's (2006) score interval: the true values from which this AUC lies within z standard errors."""
    others = (positives + negatives) / 2 - 1

    def plausible(true: Any) -> Any:
        variance = true * (1 - true) * (1 + others * ((1 - true) / (2 - true) + true / (1 + true)))
        return (auc - true) ** 2 * positives * negatives <= z * z * variance

    def bound(outside: float) -> Any:
        inside, step = auc, outside - auc
        for _halving in range(55):
            step = step / 2
            inside = inside + step * plausible(inside + step)
        return inside

    return bound(0.0), bound(1.0)


def _areas(positives: Array, negatives: Array) -> Floats:
    """The AUC of each row of cell masses, strictest cell first."""
    through = positives.cumsum(axis=-1)
    doubled = 2 * np.einsum("...i,...i", through, negatives) - np.einsum("...i,...i", positives, negatives)
    return ratio(doubled, 2 * through[..., -1] * negatives.sum(axis=-1))  # type: ignore[no-any-return]


def bootstrap_aucs(curve: Curve, resamples: int, seed: int) -> Floats:
    points = corners(grid(curve))
    exact_type = np.int64 if not curve.weighted and curve.positives * curve.negatives < 2**61 else np.float64

    def areas(drawn: Resample) -> Floats:
        kind = np.result_type(exact_type, drawn.positives)
        return _areas(drawn.positives.astype(kind, copy=False), drawn.negatives.astype(kind, copy=False))

    # On a grid the rows of a cell count as tied; this puts back the little that changes.
    shift = curve.auc - _areas(np.diff(points.tp).astype(exact_type), np.diff(points.fp).astype(exact_type))
    return np.clip(resample(curve, points, areas, resamples, seed) + (shift if abs(shift) > 1e-14 else 0), 0, 1)

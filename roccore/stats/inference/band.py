"""Pointwise confidence bands: at each FPR, an interval for the true TPR."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.settings import Methods
from roccore.stats.core import curve_search
from roccore.stats.core.arrays import Floats, ratio
from roccore.stats.core.curve import Curve
from roccore.stats.core.interval_kinds import FN, FP, TN, TP
from roccore.stats.inference.cell_variance import Design
from roccore.stats.inference.distributions import critical_value, wilson
from roccore.stats.inference.resampling import Resample, bootstrap_method, corners, grid, percentiles, resample
from roccore.stats.operating.objectives import NOISE


def _crossing(curve: Curve, fpr: Floats) -> Any:
    """The score at which the curve first passes each FPR."""
    allowed = np.clip(fpr, 0, 1) * curve.negatives * (1 + NOISE)
    return curve.negative.score_reaching(
        allowed + NOISE * curve.negatives / len(curve.negative) if curve.weighted else np.floor(allowed) + 1,
        curve.direction,
    )


def height(curve: Curve, fpr: Floats, *, interpolate: bool = True) -> Floats:
    """The curve's TPR at each FPR: on the line between points, or at the last real point within that FPR."""
    score = _crossing(curve, fpr)
    tp, fp = curve_search.masses_at(curve, score, strictly=True)
    if interpolate:
        next_tp, next_fp = curve_search.masses_at(curve, score)
        tp = tp + (next_tp - tp) * np.clip(np.nan_to_num(ratio(fpr * curve.negatives - fp, next_fp - fp)), 0, 1)
    return np.where(fpr >= 1, 1.0, np.where(fpr < 0, 0.0, np.minimum(tp / curve.positives, 1)))


@dataclass(frozen=True, eq=False)
class _Margins:
    """The two sources of error in a TPR at a fixed FPR."""

    tpr: Floats
    low: Floats  # if the threshold were known
    high: Floats
    fpr_margin: Floats  # how far off the threshold's FPR may be
    correlation: Any

    @classmethod
    def of(cls, curve: Curve, fpr: Floats, level: float, interpolate: bool = True) -> _Margins:
        tpr = height(curve, fpr, interpolate=interpolate)
        score = _crossing(curve, fpr)
        design = Design(curve, curve.counts(score), score)
        positives, negatives = design.proportion([TP], [FN], level)[1], design.proportion([FP], [TN], level)[1]
        reach = critical_value(level) * np.sqrt(fpr * (1 - fpr) / negatives)
        return cls(tpr, *wilson(tpr, positives, level), reach, design.rate_correlation())


def _has_band(curve: Curve) -> bool:
    """A band needs both classes, and at least two clusters in each."""
    return curve.has_both_classes and (not curve.clustered or min(curve.cluster_products.class_clusters) > 1)


def analytic_band(
    curve: Curve, fpr: ArrayLike, level: float = 0.95, *, interpolate: bool = True
) -> tuple[Floats, Floats]:
    """A pointwise confidence band for the curve, without resampling.

    Wilson's margin for the TPR is added in quadrature to the curve's rise over the threshold's own margin.

    Parameters
    ----------
    curve : Curve
    fpr : array_like
        The false positive rates at which to give the band.
    level : float
        The confidence level.
    interpolate : bool
        Whether the TPR is read from the line between points, or at the last real point within each FPR.

    Returns
    -------
    low, high : ndarray
        The limits of the TPR at each FPR.

    Examples
    --------
    >>> curve = roccore.roc([0] * 100 + [1] * 100, [*range(100), *range(50, 150)])
    >>> low, high = roccore.analytic_band(curve, [0.2])
    >>> low.round(2), high.round(2)
    (array([0.58]), array([0.81]))
    """
    rates = np.clip(np.atleast_1d(np.asarray(fpr, np.float64)), 0, 1)
    if not _has_band(curve):
        return np.full(rates.shape, np.nan), np.full(rates.shape, np.nan)
    margins = _Margins.of(curve, rates, level, interpolate)
    tpr = margins.tpr

    def margin(own: Floats, moved: Floats) -> Floats:
        return np.sqrt(np.abs(own**2 + moved**2 - 2 * margins.correlation * own * moved))  # type: ignore[no-any-return]

    down = margin(tpr - margins.low, tpr - height(curve, rates - margins.fpr_margin, interpolate=interpolate))
    up = margin(margins.high - tpr, height(curve, rates + margins.fpr_margin, interpolate=interpolate) - tpr)
    return _clipped(rates, margins, tpr - down, tpr + up)


def _clipped(fpr: Floats, margins: _Margins, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Below about four false positives, the true threshold may lie beyond every negative seen: no lower bound."""
    low = np.where(fpr <= margins.fpr_margin, 0.0, np.where(fpr >= 1, 1.0, low))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)


@dataclass(frozen=True, eq=False)
class Band:
    """A pointwise confidence band, as `bootstrap_band` returns it.

    Attributes
    ----------
    fpr, low, high : ndarray
        A grid of false positive rates, and the limits of the TPR at each.
    method : str
    resamples : int

    Examples
    --------
    >>> roccore.bootstrap_band(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), roccore.Methods()).resamples
    2000
    """

    fpr: Floats
    low: Floats
    high: Floats
    method: str
    resamples: int

    def at(self, fpr: ArrayLike) -> tuple[Floats, Floats]:
        """The band between its grid points, by linear interpolation.

        Parameters
        ----------
        fpr : array_like

        Returns
        -------
        low, high : ndarray

        Examples
        --------
        >>> roccore.bootstrap_band(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), roccore.Methods()).at([1.0])
        (array([1.]), array([1.]))
        """
        rates = np.asarray(fpr, np.float64)
        return np.interp(rates, self.fpr, self.low), np.interp(rates, self.fpr, self.high)


def bootstrap_band(curve: Curve, methods: Methods) -> Band:
    """A pointwise band from percentiles of resampled curves, never narrower than Wilson's interval for the TPR.

    Parameters
    ----------
    curve : Curve
    methods : Methods
        The level, the number of resamples and the seed.

    Returns
    -------
    Band

    Examples
    --------
    >>> curve = roccore.roc([0] * 100 + [1] * 100, [*range(100), *range(50, 150)])
    >>> low, high = roccore.bootstrap_band(curve, roccore.Methods(level=0.9)).at([0.2])
    >>> low.round(1), high.round(1)
    (array([0.6]), array([0.8]))
    """
    key = ("band", methods.level, methods.resamples, methods.seed)
    return curve.cache.get(key, lambda: _bootstrap_band(curve, methods))


def _bootstrap_band(curve: Curve, methods: Methods) -> Band:
    if not _has_band(curve):
        nothing = np.full(2, np.nan)
        return Band(np.array([0.0, 1.0]), nothing, nothing, bootstrap_method(curve), 0)
    tail = np.geomspace(0.1 / curve.negative.observed, 0.2, 160)  # for logarithmic and normal-deviate axes
    fpr = np.sort(np.concatenate((np.linspace(0, 1, 257), tail, 1 - tail[::4])))

    def heights(drawn: Resample) -> Floats:
        return np.array([np.interp(fpr * (1 + NOISE), x, y) + 0 * x[-1] for y, x in zip(*drawn.rates(), strict=True)])

    values = resample(curve, corners(grid(curve)), heights, methods.resamples, methods.seed)
    low, high = percentiles(values, methods.level, curve.variance_factor)
    margins = _Margins.of(curve, fpr, methods.level)
    low, high = _clipped(fpr, margins, np.minimum(low, margins.low), np.maximum(high, margins.high))
    return Band(fpr, low, high, bootstrap_method(curve), methods.resamples)

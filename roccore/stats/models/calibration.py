"""Calibration and net benefit, for scores that are probabilities."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.i18n import N_
from roccore.stats.core import curve_search
from roccore.stats.core.arrays import BLOCK, Array, Floats, distinct, dot, each, ratio, slices
from roccore.stats.core.clusters import cluster_slots
from roccore.stats.core.curve import Curve
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.inference.distributions import wilson
from roccore.stats.models.logistic import Likelihood, likelihood, newton, total

BINS = 10

NOT_PROBABILITIES = N_("The scores are not probabilities: they must lie from 0 to 1, higher meaning positive.")
_NO_FIT = N_("The slope and intercept need classes whose scores overlap, apart from scores of exactly 0 or 1.")


@dataclass(frozen=True, eq=False)
class Calibration:
    """How well probabilities match the observed shares of positives. The arrays have an entry for each bin.

    Attributes
    ----------
    predicted, observed : ndarray
        The mean score, and the share of positives.
    low, high, sizes : ndarray
        Wilson's interval for that share, and the number or total weight of the rows.
    brier : float
        The mean squared difference between the score and the truth.
    slope, intercept : float
        Of the logistic regression of the truth on the score's logit; ideally 1 and 0.
    undefined : str
        Why values are NaN; otherwise empty.
    log_loss : float
        The mean of minus the natural logarithm of the true class's probability, which counts as at least 2.2e-16.
    calibration_error : float
        The mean gap between `predicted` and `observed`, weighted by `sizes`; also known as ECE.

    Examples
    --------
    >>> roccore.calibration(roccore.roc([0, 1, 1, 1], [0.4, 0.4, 0.9, 0.9])).observed
    array([0.5, 1. ])
    """

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    sizes: Array
    brier: float
    slope: float
    intercept: float
    undefined: str = ""
    log_loss: float = math.nan
    calibration_error: float = math.nan


def calibration(curve: Curve, level: float = 0.95) -> Calibration:
    """The reliability curve in tenths of the rows, the Brier score, and the calibration slope and intercept.

    Parameters
    ----------
    curve : Curve
        Of scores that are probabilities of the positive class.
    level : float
        The confidence level.

    Returns
    -------
    Calibration

    Examples
    --------
    >>> round(roccore.calibration(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])).brier, 4)
    0.1581
    """
    if not curve.is_probability:
        nothing = np.empty(0)
        return Calibration(nothing, nothing, nothing, nothing, nothing, math.nan, math.nan, math.nan, NOT_PROBABILITIES)

    def compute() -> Calibration:
        losses = _total(curve, [slice(0, len(side)) for side in curve.classes], _losses)
        intercept, slope = curve.cache.get("logistic fit", lambda: _logistic_fit(curve))
        brier, log_loss = (losses / (curve.positives + curve.negatives)).tolist()
        bins = predicted, observed, _low, _high, sizes = _reliability(curve, level)
        gap = float(np.average(np.abs(predicted - observed), weights=sizes))
        return Calibration(*bins, brier, slope, intercept, _NO_FIT if math.isnan(slope) else "", log_loss, gap)

    return curve.cache.get(("calibration", level), compute)


def _losses(scores: Floats, truth: int, masses: Floats) -> Floats:
    """The sums for the Brier score and the log loss. The floor is scikit-learn's."""
    right = np.maximum(scores if truth else 1 - scores, np.finfo(float).eps)
    return np.array([dot(masses, (scores - truth) ** 2), -dot(masses, np.log(right))])


def _total(curve: Curve, ranges: list[slice], term: Callable[[Floats, int, Floats], Any]) -> Any:
    return sum(_by_block(curve, ranges, term))


def _by_block(curve: Curve, ranges: list[slice], term: Callable[[Floats, int, Floats], Any]) -> list[Any]:
    """`term(scores, truth, masses)` for blocks of a range of rows in each class."""

    def block(item: tuple[SortedClass, int, slice]) -> Any:
        side, truth, rows = item
        scores, masses = side.values[rows].astype(np.float64, copy=False), side.masses(rows)
        return term(scores, truth, np.ones(len(scores)) if masses is None else masses.astype(np.float64, copy=False))

    blocks = [
        (side, truth, slice(rows.start + part.start, rows.start + part.stop))
        for side, truth, rows in zip(curve.classes, (1, 0), ranges, strict=True)
        for part in slices(rows.stop - rows.start, BLOCK)
    ]
    return each(block, blocks, sum(rows.stop - rows.start for rows in ranges))


def _reliability(curve: Curve, level: float) -> tuple[Floats, Floats, Floats, Floats, Array]:
    whole = curve.positives + curve.negatives
    floors = curve_search.few_distinct([side.values for side in curve.classes], BINS)
    if floors is None:  # a tie is never split, so bins may be uneven or fewer
        targets = [whole * share / BINS * (1 - 1e-12) for share in range(1, BINS + 1)]
        floors = distinct(
            np.array([curve_search.first_score(curve, partial(_calls_at_least, target)) for target in targets])
        )
    edges = [np.append(side.values.searchsorted(floors), len(side)).tolist() for side in curve.classes]
    rows = []
    for index in range(len(floors)):
        ranges = [slice(edge[index], edge[index + 1]) for edge in edges]
        hits, mass, scores = _total(curve, ranges, lambda p, y, w: np.array([y * w.sum(), w.sum(), dot(w, p)]))
        rows.append((scores / mass, hits / mass, mass, _effective_size(curve, ranges, hits / mass, mass)))
    predicted, observed, masses, sizes = np.array(rows).T
    return predicted, observed, *wilson(observed, sizes, level), masses if curve.weighted else masses.astype(np.int64)


def _calls_at_least(target: float, tp: float, fp: float) -> bool:
    return tp + fp >= target


def _effective_size(curve: Curve, ranges: list[slice], share: float, mass: float) -> float:
    """The number of plain rows that would tell a bin's share of positives as precisely."""
    size, parts = mass, list(zip(curve.classes, ranges, (1 - share, -share), strict=True))
    if curve.weighted:
        size = mass / sum(abs(residual) * _row_weight(side, rows) for side, rows, residual in parts)
    if curve.clustered:
        slots = cluster_slots(*curve.classes)
        sums = [
            np.bincount(np.asarray(side.clusters)[rows], side.masses(rows), slots) / mass for side, rows, _r in parts
        ]
        amounts = sums[0] * (1 - share) - sums[1] * share if 0 < share < 1 else sums[0] + sums[1]
        size = float(np.fmin(size, ratio(share * (1 - share) or 1.0, dot(amounts, amounts))))
    return size


def _row_weight(side: SortedClass, rows: slice) -> float:
    if not len(side):
        return 1.0
    ends = np.array([rows.start, rows.stop])
    return float(side.typical_weight(np.diff(side.squares_below(ends))[0], np.diff(side.mass_below(ends))[0]))


def _logistic_fit(curve: Curve) -> tuple[float, float]:
    """Intercept and slope by Newton's method. Scores of 0 and 1 have no logit and are left out, as in rms."""
    zero, one = curve.dtype.type(0), curve.dtype.type(1)
    ranges = [slice(int(s.values.searchsorted(zero, "right")), int(s.values.searchsorted(one))) for s in curve.classes]
    positives, negatives = (side.values[rows] for side, rows in zip(curve.classes, ranges, strict=True))
    if not (len(positives) and len(negatives) and positives[0] < negatives[-1] and negatives[0] < positives[-1]):
        return math.nan, math.nan

    def block(line: Floats, p: Floats, truth: int, w: Floats) -> Likelihood:
        return likelihood((2 * truth - 1) * np.stack((np.ones(len(p)), np.log(p / (1 - p)))), w, line)

    for start in ([0.0, 1.0], [0.0, 0.0]):  # most scores are near the ideal line
        line, settled = newton(lambda line: total(_by_block(curve, ranges, partial(block, line))), np.array(start))
        if settled:
            return float(line[0]), float(line[1])
    return math.nan, math.nan


@dataclass(frozen=True, eq=False)
class NetBenefit:
    """A decision curve. Treating nobody has a net benefit of 0.

    Attributes
    ----------
    thresholds, model, treat_all : ndarray
        At each threshold probability, the net benefit of treating by the score, and of treating everybody.
    undefined : str
        Why values are NaN; otherwise empty.

    Examples
    --------
    >>> roccore.net_benefit(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), [0.2]).treat_all
    array([0.375])
    """

    thresholds: Floats
    model: Floats
    treat_all: Floats
    undefined: str = ""


def net_benefit(curve: Curve, thresholds: ArrayLike, prevalence: float | None = None) -> NetBenefit:
    """The net benefit ``(TP - FP * t / (1 - t)) / rows`` at each threshold probability t (Vickers and Elkin 2006).

    Parameters
    ----------
    curve : Curve
        Of scores that are probabilities of the positive class.
    thresholds : array_like
        Probabilities from 0 to below 1.
    prevalence : float, optional
        The share of positives where the test will be used; by default the data's.

    Returns
    -------
    NetBenefit

    Examples
    --------
    >>> roccore.net_benefit(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), [0.2, 0.5]).model
    array([0.4375, 0.25  ])
    """
    risks = np.atleast_1d(np.asarray(thresholds, np.float64))
    if not curve.is_probability:
        return NetBenefit(risks, risks * np.nan, risks * np.nan, NOT_PROBABILITIES)
    share = curve.positives / (curve.positives + curve.negatives) if prevalence is None else prevalence
    odds = ratio(risks, np.where((risks >= 0) & (risks < 1), 1 - risks, 0))
    counts = curve.counts(risks)
    return NetBenefit(risks, counts.tpr * share - counts.fpr * (1 - share) * odds, share - (1 - share) * odds)

"""Tests between two scores, or between two groups."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from roccore.i18n import N_
from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, each, slices
from roccore.stats.core.censoring import Censoring
from roccore.stats.core.class_pair import nonzero_rows
from roccore.stats.core.clusters import ClusterInfluence
from roccore.stats.core.curve import Curve
from roccore.stats.core.placements import RowPlacements, small_sample_factor
from roccore.stats.core.sorted_class import SortedClass, select
from roccore.stats.core.sorting import sort_with_order
from roccore.stats.core.thresholds import calls
from roccore.stats.inference.auc_intervals import ONE_CLASS, TOO_FEW
from roccore.stats.inference.distributions import critical_value, two_sided_p

__all__ = ["Comparison", "Discordance", "McNemar", "calls", "holm", "mcnemar", "paired_tests", "unpaired_delong"]

_NEARLY_EQUAL = 0.01  # of two scores' variances: above this, covariances cost a difference at most two digits
_NO_SPREAD = N_("The difference has no estimated variance, as happens when a score separates the classes perfectly.")


@dataclass(frozen=True)
class Comparison:
    """A test of two AUCs.

    Attributes
    ----------
    difference, low, high : float
        AUC a minus AUC b, and its confidence interval.
    z, p : float
        The test statistic and the two-sided p value.
    method : str
    undefined : str
        Why `p` is NaN; otherwise empty.
    se : float
        The standard error of the difference.

    Examples
    --------
    >>> roccore.compare([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4]).method
    'paired-delong'
    """

    difference: float
    low: float
    high: float
    z: float
    p: float
    method: str
    undefined: str = ""
    se: float = math.nan


def _test(difference: float, variance: float, degrees: float, level: float, method: str) -> Comparison:
    critical_value(level)
    if math.isnan(variance):
        reason = ONE_CLASS if math.isnan(difference) else TOO_FEW
        return Comparison(difference, math.nan, math.nan, math.nan, math.nan, method, reason)
    if variance < 1e-28:  # rounding noise on placements that are all alike
        if abs(difference) < 1e-14:
            return Comparison(0.0, 0.0, 0.0, 0.0, 1.0, method, se=0.0)
        return Comparison(difference, math.nan, math.nan, math.nan, math.nan, method, _NO_SPREAD)
    error = math.sqrt(variance)
    reach, z = critical_value(level, degrees) * error, difference / error
    low, high = max(-1.0, difference - reach), min(1.0, difference + reach)
    return Comparison(difference, low, high, z, two_sided_p(z, degrees), method, se=error)


def _placements(is_positive: Array, scores: Array, direction: Direction, rows: list[SortedClass]) -> RowPlacements:
    """For each class, its rows' placements in their own order."""

    def ordered(which: int) -> tuple[SortedClass, Array]:
        values, order = sort_with_order(select(scores, is_positive, which == 0))
        carried = rows[which].weights, rows[which].frequencies
        return SortedClass(values, *(None if column is None else column[order] for column in carried)), order

    classes, orders = zip(*each(ordered, (0, 1), len(scores)), strict=True)
    return RowPlacements(classes, 1 if direction == "higher" else -1, orders)


def _variance_terms(deviations: Callable[[int, slice], Floats], scores: int, side: SortedClass) -> Floats:
    """One class's part in the variance of each difference, for the pairs in the order of `combinations`.

    Covariances give all pairs at once, but two nearly equal scores would lose their digits that way. The differences
    of those are squared as they are.
    """
    first, second = np.triu_indices(scores, 1)

    def block(rows: slice) -> Floats:
        stacked = np.stack([deviations(score, rows) for score in range(scores)])
        if side.weights is not None:
            stacked *= side.weights[rows]
        if side.frequencies is not None:
            stacked *= np.sqrt(side.frequencies[rows])
        products = stacked @ stacked.T
        squares = products[first, first] + products[second, second]
        sums: Floats = squares - 2 * products[first, second]
        for pair in np.flatnonzero(sums <= _NEARLY_EQUAL * squares):
            gap = stacked[first[pair]] - stacked[second[pair]]
            sums[pair] = dot(gap, gap)
        return sums

    sums: Floats = np.sum(each(block, slices(len(side), max(1024, 8 * BLOCK // scores)), len(side)), axis=0)
    return sums * small_sample_factor(side.observed) / float(side.total) ** 2


def paired_tests(
    is_positive: Array,
    columns: Sequence[Array],
    directions: Sequence[Direction],
    *,
    weights: Array | None = None,
    frequencies: Array | None = None,
    clusters: Array | None = None,
    censoring: Censoring | None = None,
    level: float = 0.95,
    variance_factors: Sequence[float] = (),
) -> list[Comparison]:
    """DeLong's test for each pair of scores of the same rows, in the order of `combinations`. None may be NaN.

    Of `variance_factors`, one a score, a pair takes the larger.
    """
    method = "paired-ipcw" if censoring else "paired-delong" if clusters is None else "paired-obuchowski"
    pairs = list(combinations(range(len(columns)), 2))
    is_positive, first, weights, frequencies, clusters, *others = nonzero_rows(
        is_positive, columns[0], weights, frequencies, clusters, *columns[1:]
    )
    if is_positive.all() or not is_positive.any():
        return [_test(math.nan, math.nan, math.inf, level, method)] * len(pairs)
    # Each class in the rows' own order, with scores that are all equal and so trivially sorted.
    rows = [
        SortedClass(
            np.broadcast_to(0, int(np.count_nonzero(is_positive == positive))),
            *(
                None if column is None else select(column, is_positive, positive)
                for column in (weights, frequencies, clusters)
            ),
        )
        for positive in (True, False)
    ]
    places = [_placements(is_positive, *score, rows) for score in zip((first, *others), directions, strict=True)]
    means = [float(np.average(own.of(0), weights=rows[0].masses())) for own in places]

    def deviations(which: int, score: int, part: slice = slice(None)) -> Floats:
        return places[score].of(which, part, -means[score])

    gaps = ([deviations(which, a) - deviations(which, b) for which in (0, 1)] for a, b in pairs)
    if censoring:
        spreads = [censoring.variance(is_positive, gap) for gap in gaps]
    elif clusters is None:
        variances = sum(
            _variance_terms(partial(deviations, which), len(places), side) for which, side in enumerate(rows)
        )
        spreads = [(variance, math.inf) for variance in np.asarray(variances).tolist()]
    else:
        influences = (ClusterInfluence.of((rows[0], rows[1]), gap) for gap in gaps)
        spreads = [(influence.variance, influence.clusters - 1) for influence in influences]
    factors = variance_factors or [1.0] * len(columns)
    return [
        _test(means[a] - means[b], variance * max(factors[a], factors[b]), degrees, level, method)
        for (a, b), (variance, degrees) in zip(pairs, spreads, strict=True)
    ]


def unpaired_delong(a: Curve, b: Curve, level: float = 0.95, *, shared_clusters: bool = False) -> Comparison:
    """DeLong's test for two sets of rows, with Welch's degrees of freedom as in pROC.

    `shared_clusters` says that equal cluster codes in the two curves are the same cluster, as in groups of one file.
    """
    method = "unpaired-obuchowski" if a.clustered or b.clustered else "unpaired-delong"
    method = "unpaired-ipcw" if a.censored or b.censored else method
    variances = a.auc_se**2, b.auc_se**2
    variance = sum(variances)
    if not variance > 0:
        return _test(a.auc - b.auc, variance, math.inf, level, method)
    units = [
        c.cluster_influence.clusters if c.clustered else sum(side.effective_size for side in c.classes) for c in (a, b)
    ]
    degrees = 1 / sum((part / variance) ** 2 / (count - 1) for part, count in zip(variances, units, strict=True))
    if shared_clusters and a.clustered and b.clustered:
        covariance = a.cluster_influence.covariance(b.cluster_influence)
        if covariance:
            variance, degrees = variance - 2 * covariance, min(degrees, max(units) - 1)
    return _test(a.auc - b.auc, variance, degrees, level, method)


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's adjustment for several tests.

    Parameters
    ----------
    ps : sequence of float
        The p values. NaN stays NaN and is not counted as a test.

    Returns
    -------
    list of float
        The adjusted p values, in the order given.

    Examples
    --------
    >>> roccore.holm([0.04, 0.01])
    [0.04, 0.02]
    """
    adjusted = [math.nan] * len(ps)
    ranked = sorted((p, place) for place, p in enumerate(ps) if not math.isnan(p))
    highest = 0.0
    for rank, (p, place) in enumerate(ranked):
        adjusted[place] = highest = min(1.0, max(highest, p * (len(ranked) - rank)))
    return adjusted


@dataclass(frozen=True)
class Discordance:
    """McNemar's test on one set of rows.

    Attributes
    ----------
    only_a, only_b : float
        The rows that only score a calls correctly, and those that only b does.
    difference, p : float
        The share that a calls correctly minus b's, and the two-sided p value.
    method : str
    undefined : str
        Why `p` is NaN; otherwise empty.

    Examples
    --------
    >>> test = roccore.mcnemar([0, 1, 1, 1], [1, 5, 6, 7], [1, 2, 3, 7], 4, 4).overall
    >>> test.only_a, test.only_b, test.difference
    (2, 0, 0.5)
    """

    only_a: float
    only_b: float
    difference: float
    p: float
    method: str
    undefined: str = ""


@dataclass(frozen=True)
class McNemar:
    """The three tests that `mcnemar` gives.

    Attributes
    ----------
    sensitivity, specificity, overall : Discordance
        Among the positives, among the negatives, and among all rows.

    Examples
    --------
    >>> roccore.mcnemar([0, 1, 1, 1], [1, 5, 6, 7], [1, 2, 3, 7], 4, 4).specificity.p
    1.0
    """

    sensitivity: Discordance
    specificity: Discordance
    overall: Discordance


def mcnemar(
    is_positive: Array,
    called_a: Array,
    called_b: Array,
    *,
    weights: Array | None = None,
    frequencies: Array | None = None,
    clusters: Array | None = None,
    variance_factor: float = 1.0,
) -> McNemar:
    """McNemar's test between two sets of calls: among the positives, among the negatives, and among all rows."""
    differ = (called_a != called_b).nonzero()[0]
    truth = is_positive[differ]
    a_right = called_a[differ] == truth
    repeats = np.ones(len(differ), np.int64) if frequencies is None else frequencies[differ].astype(np.int64)
    masses = repeats if weights is None else repeats * weights[differ].astype(np.float64)
    everything = weights if frequencies is None else frequencies if weights is None else weights * frequencies
    positives = float(np.count_nonzero(is_positive) if everything is None else everything.sum(where=is_positive))
    negatives = float(len(is_positive) - positives if everything is None else everything.sum(where=~is_positive))
    exact = weights is None and clusters is None
    method = "mcnemar-exact" if exact else "mcnemar-adjusted"

    def test(rows: Array, total: float) -> Discordance:
        only_a, only_b = masses[rows & a_right].sum().item(), masses[rows & ~a_right].sum().item()
        if not total:
            return Discordance(only_a, only_b, math.nan, math.nan, method, ONE_CLASS)
        if only_a == only_b:
            p = 1.0
        elif exact:
            from scipy.special import betainc

            fewer, more = sorted((only_a / variance_factor, only_b / variance_factor))
            p = min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))
        else:
            signed = np.where(a_right, masses, -masses)[rows] / total
            if clusters is None:
                squares = dot(signed, signed / np.maximum(repeats[rows], 1))
            else:
                sums = np.bincount(clusters[differ[rows]], signed)
                squares = dot(sums, sums)
            p = two_sided_p(signed.sum() / math.sqrt(squares * variance_factor)) if squares else 1.0
        return Discordance(only_a, only_b, (only_a - only_b) / total, p, method)

    return McNemar(test(truth, positives), test(~truth, negatives), test(np.ones_like(truth), positives + negatives))

"""Tests between two scores, or between two groups."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from roccore.i18n import N_
from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, each, slices
from roccore.stats.core.censoring import Censoring
from roccore.stats.core.class_pair import nonzero_rows
from roccore.stats.core.clusters import ClusterUnits
from roccore.stats.core.curve import Curve
from roccore.stats.core.placements import small_sample_factor
from roccore.stats.core.row_placements import RowPlacements
from roccore.stats.core.sorted_class import SortedClass, row_masses, select
from roccore.stats.core.thresholds import calls
from roccore.stats.inference.auc_intervals import ONE_CLASS, TOO_FEW
from roccore.stats.inference.distributions import critical_value, sign_test_p, two_sided_p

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


def _total(rows: Array, amounts: Array | None) -> Any:
    """Of the rows that a mask marks; their number if there are no amounts."""
    return int(np.count_nonzero(rows)) if amounts is None else np.einsum("i,i->", amounts, rows).item()


def _class_totals(is_positive: Array, amounts: Array | None) -> tuple[Any, Any]:
    positives = _total(is_positive, amounts)
    return positives, len(is_positive) - positives if amounts is None else _total(~is_positive, amounts)


def _paired_variances(
    places: RowPlacements, observed: Sequence[int], scales: Callable[[slice], Array | None]
) -> Floats:
    """Of each difference, for the pairs in the order of `combinations`. `scales` multiply a block's deviations.

    Covariances give all pairs at once, but two nearly equal scores would lose their digits that way. The differences
    of those are squared as they are.
    """
    first, second = np.triu_indices(len(places.means), 1)

    def terms(which: int, block: slice) -> Floats:
        stacked = places.deviations(which, block)
        if (scale := scales(block)) is not None:
            stacked *= scale.take(places.rows(which, block))
        products = np.dot(stacked, stacked.T)  # `@` would hold the GIL
        squares = products[first, first] + products[second, second]
        sums: Floats = squares - 2 * products[first, second]
        for pair in np.flatnonzero(sums < _NEARLY_EQUAL * squares):
            gap = stacked[first[pair]] - stacked[second[pair]]
            sums[pair] = dot(gap, gap)
        return sums * (small_sample_factor(observed[which]) / float(places.totals[which]) ** 2)

    variances = np.zeros(len(first))
    for batch in slices(len(places.blocks), 64):  # or many scores would keep a long array for every block
        variances += sum(each(lambda block: terms(0, block) + terms(1, block), places.blocks[batch], sum(observed)))
    return variances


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
    masses = row_masses(weights, frequencies)
    places = RowPlacements(is_positive, (first, *others), directions, masses)
    means = places.means.tolist()

    def scales(block: slice) -> Array | None:
        own = None if weights is None else weights[block]
        return own if frequencies is None else np.sqrt(frequencies[block]) * (1 if own is None else own)

    def gaps(pair: tuple[int, int], which: int) -> Iterator[tuple[Array, Floats]]:
        for block in places.blocks:
            rows, found = places.rows(which, block), places.gaps(which, *pair, block)
            yield clusters[block].take(rows), found if masses is None else found * masses[block].take(rows)

    if censoring:
        spreads = [censoring.variance(is_positive, [places.gaps(which, *pair) for which in (0, 1)]) for pair in pairs]
    elif clusters is None:
        observed = _class_totals(is_positive, frequencies)
        spreads = [(variance, math.inf) for variance in _paired_variances(places, observed, scales).tolist()]
    else:
        # Each class in the rows' own order, with scores that are all equal and so trivially sorted.
        positive, negative = (
            SortedClass(
                np.broadcast_to(0, int(np.count_nonzero(is_positive == side))),
                *(None if one is None else select(one, is_positive, side) for one in (weights, frequencies, clusters)),
            )
            for side in (True, False)
        )
        units = ClusterUnits(positive, negative)
        spreads = [(units.influence(partial(gaps, pair)).variance, units.clusters - 1) for pair in pairs]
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
    positives, negatives = map(float, _class_totals(is_positive, row_masses(weights, frequencies)))
    columns = is_positive, called_a, weights, frequencies, clusters

    def differing(block: slice) -> list[Any]:
        rows = (called_a[block] != called_b[block]).nonzero()[0]
        return [None if column is None else column[block].take(rows) for column in columns]

    parts = zip(*each(differing, slices(len(is_positive), 8 * BLOCK) or [slice(0)], len(is_positive) / 8), strict=True)
    found: list[Any] = [None if part[0] is None else np.concatenate(part) for part in parts]
    truth, called, weights, frequencies, clusters = found
    a_right = called == truth
    masses = row_masses(weights, frequencies)
    exact = weights is None and clusters is None
    method = "mcnemar-exact" if exact else "mcnemar-adjusted"

    def test(rows: Array, total: float) -> Discordance:
        only_a, only_b = _total(rows & a_right, masses), _total(rows & ~a_right, masses)
        if not total:
            return Discordance(only_a, only_b, math.nan, math.nan, method, ONE_CLASS)
        if only_a == only_b:
            p = 1.0
        elif exact:
            p = sign_test_p(only_a / variance_factor, only_b / variance_factor)
        else:
            signed = np.where(a_right, 1 / total, -1 / total) * rows * (1 if masses is None else masses)
            if clusters is None:
                squares = dot(signed, signed if frequencies is None else signed / np.maximum(frequencies, 1))
            else:
                sums = np.bincount(clusters, signed)
                squares = dot(sums, sums)
            p = two_sided_p(signed.sum() / math.sqrt(squares * variance_factor)) if squares else 1.0
        return Discordance(only_a, only_b, (only_a - only_b) / total, p, method)

    return McNemar(test(truth, positives), test(~truth, negatives), test(np.ones_like(truth), positives + negatives))

"""Where one class's scores fall among the other's. The AUC, its DeLong variance and average precision follow."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import Array, Floats, dot, each
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.core.sorting import locate


def _gaps(edges: Array) -> Array:
    return edges[1:] - edges[:-1]


def _pairs(own: SortedClass, other: SortedClass, masses: Array | None, doubled: Array) -> tuple[Any, Any]:
    """Twice the mass of pairs in which `own` is higher, and lower; a tie is half of each. Exact for counts."""
    pairs = 2 * own.total * other.total
    if isinstance(pairs, int) and pairs < 2**63:
        higher, mass = (int(doubled.sum()), len(doubled)) if masses is None else (dot(masses, doubled), masses.sum())
        return higher, 2 * other.total * int(mass) - higher
    shares, places = (np.ones(len(doubled)) if masses is None else masses) / own.total, doubled / (2 * other.total)
    return dot(shares, places), dot(shares, 1 - places)


def _share_won(pairs: list[tuple[Any, Any]], direction: Direction) -> float:
    higher, lower = (sum(column) for column in zip(*pairs, strict=True))
    return float((higher if direction == "higher" else lower) / (higher + lower))


def area(positive: SortedClass, negative: SortedClass, direction: Direction, merged: Array | None = None) -> float:
    """The AUC: the chance that a positive outranks a negative, ties counting half.

    `merged`, if known, says which of all rows are positive, in ascending order of score.
    """
    if not len(positive) or not len(negative):
        return math.nan
    if len(negative) < len(positive):
        return area(
            negative, positive, "lower" if direction == "higher" else "higher", None if merged is None else ~merged
        )

    def block(span: slice) -> tuple[Any, Any]:
        if positive.has_few_ties(span):
            scores, masses = positive.values[span], positive.masses(span)
            below, not_above = locate(scores, negative.values, None if merged is None else merged[span.start :])
        else:
            scores, edges = positive.runs(span)
            masses = _gaps(positive.mass_below(edges))
            below, not_above = locate(scores, negative.values)
        under = negative.mass_below(below)
        return _pairs(
            positive, negative, masses, under + (under if not_above is below else negative.mass_below(not_above))
        )

    return _share_won(each(block, positive.spans(), len(positive)), direction)


@dataclass(frozen=True)
class _Moments:
    """Weighted sums of placements about a centre near them, so that little is lost to cancellation."""

    centre: float
    weight: float
    first: float
    second: float

    @classmethod
    def of(cls, places: Floats, weights: Array) -> "_Moments":
        centre = float(places[weights.argmax()])
        offsets = places - centre
        weighted = weights * offsets
        return cls(centre, float(weights.sum()), float(weighted.sum()), dot(weighted, offsets))

    def squares_about(self, mean: float) -> float:
        shift = self.centre - mean
        return max(0.0, self.second + 2 * shift * self.first + shift**2 * self.weight)


@dataclass(frozen=True)
class Summary:
    auc: float
    variance: float  # DeLong's, for independent rows; NaN with fewer than two in a class
    average_precision: float


def small_sample_factor(count: float) -> float:
    return count / (count - 1) if count > 1 else math.nan


def summarise(positive: SortedClass, negative: SortedClass, direction: Direction) -> Summary:
    """One pass over the positives' distinct scores. Between two of them all negatives share a placement."""
    if not len(positive) or not len(negative):
        return Summary(math.nan, math.nan, math.nan)
    positives, negatives = positive.total, negative.total
    all_squares = negative.squares_below(len(negative))

    def block(span: slice) -> tuple[tuple[Any, Any], float, _Moments, list[_Moments]]:
        scores, edges = positive.runs(span)
        below, not_above = locate(scores, negative.values)
        own = positive.mass_below(edges)
        masses = _gaps(own)
        under, up_to = negative.mass_below(below), negative.mass_below(not_above)
        doubled = under + up_to
        tp, fp = (positives - own[:-1], negatives - under) if direction == "higher" else (own[1:], up_to)
        precision = dot(masses, tp / np.maximum(tp + fp, np.finfo(float).tiny))

        higher = 1 - own / positives  # the share of positives at or above each run
        passed = negative.values.searchsorted(positive.values[span.start - 1], "right") if span.start else 0
        between = negative.squares_below(below)
        through = between if not_above is below else negative.squares_below(not_above)
        parts = [_Moments.of(higher[:-1], between - np.append(negative.squares_below(passed), through[:-1]))]
        if not_above is not below:
            parts.append(_Moments.of((higher[:-1] + higher[1:]) / 2, through - between))
        if span.stop == len(positive):
            parts.append(_Moments(0.0, float(all_squares - through[-1]), 0.0, 0.0))
        places = _Moments.of(doubled / (2 * negatives), _gaps(positive.squares_below(edges)))
        return _pairs(positive, negative, masses, doubled), precision, places, parts

    pairs, precisions, own_parts, other_parts = zip(*each(block, positive.spans(), len(positive)), strict=True)
    mean = _share_won(list(pairs), "higher")
    variance = small_sample_factor(positive.observed) * sum(part.squares_about(mean) for part in own_parts)
    variance += small_sample_factor(negative.observed) * sum(
        part.squares_about(mean) for parts in other_parts for part in parts
    )
    return Summary(_share_won(list(pairs), direction), variance, min(1.0, sum(precisions) / positives))

"""Finding real points of a curve without listing them all. Scores here have the curve's own type."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, distinct, run_edges
from roccore.stats.core.class_pair import ClassPair

EVERY_POINT = 4096  # an outline leaves nothing out of a curve with at most this many distinct scores


def strictest_first(curve: ClassPair, *scores: Array) -> Array:
    ascending = distinct(*scores)
    return ascending[::-1] if curve.direction == "higher" else ascending


def neighbour(curve: ClassPair, rows: tuple[int, int], *, called: bool) -> Any:
    """With so many rows of each class called: the last score called, or the first not called. `None` at an end."""
    found = [
        side.ranked(curve.direction)[count - called]
        for side, count in zip(curve.classes, rows, strict=True)
        if 0 <= count - called < len(side)
    ]
    return (min if called == (curve.direction == "higher") else max)(found, default=None)


def rows_at(curve: ClassPair, score: Any, *, strictly: bool = False) -> tuple[Any, Any]:
    return (
        curve.positive.rows_called(score, curve.direction, strictly=strictly),
        curve.negative.rows_called(score, curve.direction, strictly=strictly),
    )


def masses_at(curve: ClassPair, score: Any, *, strictly: bool = False) -> tuple[Any, Any]:
    """TP and FP at an observed score, or just short of it."""
    positives, negatives = rows_at(curve, score, strictly=strictly)
    return curve.positive.mass_called(positives, curve.direction), curve.negative.mass_called(
        negatives, curve.direction
    )


def first_score(curve: ClassPair, reached: Callable[[Any, Any], bool]) -> Any:
    """The strictest score whose TP and FP satisfy a condition that stays true from there on; `None` if none does."""

    def holds(score: Any) -> bool:
        tp, fp = masses_at(curve, score)
        return reached(tp.item(), fp.item())

    found: list[Any] = []
    for side in curve.classes:
        scores = side.ranked(curve.direction)
        index = bisect_left(scores, True, key=holds)
        found.extend(scores[index : index + 1])
    return (max if curve.direction == "higher" else min)(found, default=None)


def few_distinct(parts: list[Array], limit: int) -> Array | None:
    """All distinct values of ascending arrays, or `None` if there are more than `limit`. Ties are skipped, not read."""
    found = []
    for values in parts:
        seen = distinct(values[:: max(1, len(values) // (limit + 1))], values[-1:])
        while True:
            if len(seen) > limit:
                return None
            starts, stops = values.searchsorted(seen[:-1], "right"), values.searchsorted(seen[1:], "left")
            middles = ((starts + stops) // 2)[starts < stops]
            if not len(middles):
                break
            seen = distinct(seen, values[middles])
        found.append(seen)
    merged = distinct(*found)
    return merged if len(merged) <= limit else None


def outline_scores(curve: ClassPair, fpr: Array, tpr: Array) -> Array:
    """The scores just before and just after the curve crosses each rate, and the last one."""
    direction = curve.direction
    sides = [(side, rates) for side, rates in zip(curve.classes, (tpr, fpr), strict=True) if len(side)]
    crossings = []
    for side, rates in sides:
        masses = np.asarray(rates, float).ravel() * side.total
        reaching = side.score_reaching(np.append(masses[~np.isnan(masses)], (0, side.total)), direction)
        # Where a rate is met exactly, the curve runs along it up to this class's next score.
        rows = side.rows_called(reaching, direction)
        exact = side.mass_called(rows[:-2], direction) == masses[~np.isnan(masses)]
        crossings += [reaching, side.ranked(direction)[np.minimum(rows[:-2][exact], len(side) - 1)]]
    after = distinct(*crossings)
    before = [
        side.ranked(direction)[np.maximum(side.rows_called(after, direction, strictly=True) - 1, 0)]
        for side, _rates in sides
    ]
    return strictest_first(curve, after, *before)


def scores_between(curve: ClassPair, strict: tuple[int, int], lenient: tuple[int, int], limit: int) -> Array:
    """The distinct scores of the rows between two counts of called rows, or `limit` of them, evenly by rank."""
    parts = [
        side.values[len(side) - stop : len(side) - start] if curve.direction == "higher" else side.values[start:stop]
        for side, start, stop in zip(curve.classes, strict, lenient, strict=True)
    ]
    scores = few_distinct(parts, limit)
    if scores is None:
        stride = max(1, sum(map(len, parts)) // (2 * limit + 1))
        scores = distinct(*(part[::stride] for part in parts), *(part[-1:] for part in parts))
        if len(scores) > limit:
            scores = scores[np.linspace(0, len(scores) - 1, limit).round().astype(int)]
    return strictest_first(curve, scores)


def block_bounds(curve: ClassPair) -> list[tuple[Any, Any]]:
    """Scores (after, last) that cut the curve into blocks with a bounded number of points."""
    marks = [side.ranked(curve.direction)[BLOCK::BLOCK] for side in curve.classes]
    ends = [side.ranked(curve.direction)[-1:] for side in curve.classes]
    last = strictest_first(curve, *ends)[-1:]
    cuts = list(strictest_first(curve, *marks, last))
    return list(zip([None, *cuts[:-1]], cuts, strict=True)) if cuts else []


def block_rows(curve: ClassPair, after: Any, last: Any) -> tuple[Array, Array, Array]:
    """A block's distinct scores, and how many rows of each class they call."""
    starts = (0, 0) if after is None else rows_at(curve, after)
    stops = rows_at(curve, last, strictly=True)  # the ties at `last` may be any number, so they are never read
    own, other = (
        side.ranked(curve.direction)[start:stop] for side, start, stop in zip(curve.classes, starts, stops, strict=True)
    )
    scores = np.concatenate((own, other, [last]), dtype=own.dtype)
    step = -1 if curve.direction == "higher" else 1
    order = scores[::step].argsort(kind="stable")[::step]  # merges two sorted runs in linear time
    scores = scores[::step].take(order)
    positives: Array = np.cumsum(order < len(own) if step == 1 else order >= len(scores) - len(own))
    called = run_edges(scores)[1:]
    if len(called) < len(scores):
        scores, positives = scores[called - 1], positives[called - 1]
    negatives: Array = called - positives
    positives += starts[0]
    negatives += starts[1]
    positives[-1], negatives[-1] = rows_at(curve, last)
    return scores, positives, negatives

"""Summaries of several classes, each with a score column of its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from roccore.stats.core.arrays import Array, Floats, dot, each, ratio, running_total, slices
from roccore.stats.core.sorting import sort_with_order

Columns = Sequence[Array] | Array  # as an array, it has a row for each column

TOP_K = (2, 3, 5, 10)
_CELLS = 1 << 20  # scores worked on at once
_TILE = 512  # rows turned at once, so that both sides stay in the cache


@dataclass(frozen=True)
class Multiclass:
    """Summaries of several classes. An average is NaN where fewer than two classes have both rows and a score.

    Attributes
    ----------
    hand_till : float
        The mean AUC over all ordered pairs of classes (Hand and Till 2001).
    macro_auc, weighted_auc : float
        The mean of each class's AUC against the rest: plain, and weighted by the classes' sizes.
    micro_auc : float
        The AUC of all scores pooled, where a row's score for its own class is positive.
    accuracy : float
        The share of rows whose own class has the best score. Of tied classes, the first is predicted.
    top_k : dict
        For k of 2, 3, 5 and 10 below the number of columns: the share whose own class is among the k best.
    classes : tuple
        The order of `aucs` and `matrix`.
    aucs : ndarray
        Each class against the rest. NaN for a class with no rows or no column, which the means leave out.
    matrix : ndarray
        The confusion matrix: a row for each true class, and a column for each predicted one.

    Examples
    --------
    >>> roccore.multiclass(["a", "b"], {"a": [0.9, 0.2], "b": [0.1, 0.8]})
    Multiclass(hand_till=1.0, macro_auc=1.0, weighted_auc=1.0)
    """

    hand_till: float
    macro_auc: float
    weighted_auc: float
    micro_auc: float = field(repr=False)
    accuracy: float = field(repr=False)
    top_k: Mapping[int, float] = field(repr=False, compare=False)
    classes: tuple[Any, ...] = field(repr=False)
    aucs: Floats = field(repr=False, compare=False)
    matrix: Array = field(repr=False, compare=False)


def multiclass(codes: Array, columns: Columns, classes: Sequence[Any], masses: Array | None = None) -> Multiclass:
    """Column k scores the class with code k, and higher is likelier. Classes past the last column have none.

    Rows with a negative code are left out. A NaN leaves its row out of that column's AUC, and of the matrix.
    """
    count = len(classes)
    predicted, places, own = predict(codes, columns)
    judged = predicted >= 0
    amounts = None if masses is None else masses[judged]
    cells = codes[judged].astype(np.int64) * count + predicted[judged]
    matrix = np.bincount(cells, amounts, count * count).reshape(count, count)
    if masses is not None and masses.dtype.kind != "f":
        matrix = matrix.astype(np.int64)
    within = ratio(np.bincount(places[judged], amounts, len(columns)).cumsum(), matrix.sum())

    per_class, micro = _Ranker(codes, own, count, len(columns), masses).run(columns)
    aucs, sizes, pair_sums, pairs = per_class.T
    known = ~np.isnan(aucs)
    means = [math.nan] * 3
    if np.count_nonzero(known) > 1:
        hand_till = ratio(pair_sums[known].sum(), pairs[known].sum())
        means = [hand_till, aucs[known].mean(), np.average(aucs[known], weights=sizes[known])]
    return Multiclass(
        *(float(means[0]), float(means[1]), float(means[2]), micro, float(within[0])),
        {k: float(within[k - 1]) for k in TOP_K if k < len(columns)},
        tuple(classes),
        np.append(aucs, [math.nan] * (count - len(columns))),
        matrix,
    )


def reversed_scores(scores: Array) -> Array:
    """In the opposite order, with no overflow."""
    return -scores if scores.dtype.kind == "f" else ~scores


def predict(codes: Array, columns: Columns) -> tuple[Array, Array, Array]:
    """For each row: the best column (-1 if the row is left out), its own class's place from 0, and its own score."""
    width = len(columns)

    def block(rows: slice) -> tuple[Array, Array, Array]:
        scores = (columns[:, rows] if isinstance(columns, np.ndarray) else np.array([one[rows] for one in columns])).T
        truth, every = codes[rows], np.arange(len(scores))
        own, best = scores[every, truth.astype(np.intp).clip(0, width - 1)], scores.argmax(axis=1)
        places = (scores >= own[:, None]).sum(axis=1, dtype=np.int32) - 1
        places[best == truth] = 0
        if len(behind := np.flatnonzero(places > 0)):  # a later class with an equal score is not ahead
            rows_at, equal = np.divmod(np.flatnonzero(scores[behind] == own[behind, None]), width)
            places[behind] -= np.bincount(rows_at[equal > truth[behind][rows_at]], minlength=len(behind))
        places[truth >= width] = width
        highest = scores[every, best]  # NaN if any is
        best[(truth < 0) | (highest != highest)] = -1
        return best.astype(np.int32), places, own

    parts = each(block, slices(len(codes), max(1, _CELLS // width)), len(codes) * width)
    predicted, places, own = map(np.concatenate, zip(*parts, strict=True))
    return predicted, places, own


class _Ranker:
    """Ranks each class's own scores within its column, and all own scores among all scores."""

    def __init__(self, codes: Array, own: Array, classes: int, width: int, masses: Array | None) -> None:
        used = (codes >= 0) & (True if masses is None else masses > 0)
        self.rows = slice(None) if used.all() else used
        self.codes, own = codes[self.rows].astype(np.intp), own[self.rows]
        self.masses = None if masses is None else masses[self.rows].astype(float)
        self.classes, self.width = classes, width
        self.sizes, self.shares = self._shares(self.codes, self.masses)
        scored = np.flatnonzero((self.codes < width) & (own == own))
        self.positives, order = sort_with_order(own[scored])
        self.positive_masses = np.ones(len(order)) if self.masses is None else self.masses[scored[order]]
        by_class = self.codes[scored[order]].astype(np.min_scalar_type(classes))
        ends = np.bincount(by_class, minlength=classes).cumsum()
        self.members = np.split(scored[order][by_class.argsort(kind="stable")], ends[:-1])  # by ascending score

    def run(self, columns: Columns) -> tuple[Floats, float]:
        """For each column: its AUC, its class's size, and the sum and number of its pairs' AUCs. Then the micro AUC."""
        rows = len(columns[0])

        def block(part: slice) -> tuple[list[tuple[float, ...]], float, float]:
            scores = _contiguous(columns[part], self.rows)
            return [self._column(code, one) for code, one in enumerate(scores, part.start)], *self._pooled(scores)

        found = each(block, slices(self.width, max(1, _CELLS // rows)), rows * self.width)
        won, total, own = sum(one[1] for one in found), sum(one[2] for one in found), self.positive_masses.sum()
        micro = ratio(won - own * own / 2, own * (total - own))  # the positives also met each other
        return np.array([row for one in found for row in one[0]]), float(micro)

    def _shares(self, codes: Array, masses: Array | None) -> tuple[Array, Floats]:
        """Each class's size, and each row's share of its class: none if that class has no column."""
        sizes = np.bincount(codes, masses, self.classes)
        return sizes, (codes < self.width) * (1 if masses is None else masses) / sizes[codes]

    def _column(self, code: int, scores: Array) -> tuple[float, ...]:
        members, masses, sizes, shares = self.members[code], self.masses, self.sizes, self.shares
        if not len(members):
            return math.nan, 0, 0, 0
        if np.isnan(scores.min()):
            present, shares = scores == scores, np.zeros(len(scores))
            sizes, shares[present] = self._shares(self.codes[present], None if masses is None else masses[present])
        own = scores[members]
        rivals = np.flatnonzero(scores >= own[0])  # the others lose to every member, and need no sorting
        ordered, order = sort_with_order(scores[rivals])
        rivals = rivals[order]
        ends = ordered.searchsorted(own, "left"), ordered.searchsorted(own, "right")

        def lost(amounts: Array | None) -> float:
            """The mean amount that is ahead of a member. Half of its own class always is."""
            totals = np.arange(len(rivals) + 1) if amounts is None else running_total(amounts[rivals])
            return float(dot(totals[-1] - (totals[ends[0]] + totals[ends[1]]) / 2, shares[members]))

        size, pairs = sizes[code], int(np.count_nonzero(sizes[: self.width])) - 1
        others = sizes.sum() - size if np.count_nonzero(sizes) > 1 else 0
        return 1 - ratio(lost(masses) - size / 2, others), size, pairs - (lost(shares) - 0.5), pairs

    def _pooled(self, columns: Columns) -> tuple[float, float]:
        """The mass of the pairs that a positive wins against these scores, and the scores' mass. It may sort them."""
        scores = columns.reshape(-1) if isinstance(columns, np.ndarray) else np.concatenate(columns)
        if self.masses is None:
            scores.sort()
            scores = scores[: scores.searchsorted(scores[-1])] if len(scores) and np.isnan(scores[-1]) else scores
            below = scores.searchsorted(self.positives, "left") + scores.searchsorted(self.positives, "right")
            return below.sum() / 2, len(scores)
        present = scores == scores
        scores, order = sort_with_order(scores[present])
        totals = running_total(np.tile(self.masses, len(columns))[present][order])
        below = (
            totals[scores.searchsorted(self.positives, "left")] + totals[scores.searchsorted(self.positives, "right")]
        )
        return dot(below, self.positive_masses) / 2, totals[-1]


def _contiguous(columns: Columns, rows: slice | Array) -> Columns:
    """These rows of some columns. Those of an array are always a copy."""
    if not isinstance(columns, np.ndarray):
        return [one[rows] for one in columns]
    columns = columns[:, rows]
    copy = np.empty(columns.shape, columns.dtype)
    for tile in slices(columns.shape[1], _TILE * max(1, 64 // len(columns))):
        copy[:, tile] = columns[:, tile]
    return copy

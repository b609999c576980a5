"""Summaries of more than two classes, each with a score column of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, Floats, each, ratio, slices
from roccore.stats.core.class_pair import nonzero_rows
from roccore.stats.core.sorted_class import sort_class
from roccore.stats.core.sorting import locate, sort_with_order


@dataclass(frozen=True)
class Multiclass:
    """Summary AUCs of several classes. NaN where fewer than two classes have both rows and a score.

    Attributes
    ----------
    hand_till : float
        The mean AUC over all ordered pairs of classes (Hand and Till 2001).
    macro_auc, weighted_auc : float
        The mean of each class's AUC against the rest: plain, and weighted by the classes' sizes.

    Examples
    --------
    >>> roccore.multiclass(["a", "b"], {"a": [0.9, 0.2], "b": [0.1, 0.8]})
    Multiclass(hand_till=1.0, macro_auc=1.0, weighted_auc=1.0)
    """

    hand_till: float
    macro_auc: float
    weighted_auc: float


def multiclass(
    class_codes: Array,
    score_columns: Sequence[Array],
    directions: Sequence[Direction] | None = None,
    *,
    weights: Array | None = None,
    frequencies: Array | None = None,
) -> Multiclass:
    """Column k scores the class with code k. Rows with a negative code, or NaN in a column, are left out of it."""
    classes = max(len(score_columns), int(class_codes.max(initial=0)) + 1)
    pairs, against_rest, sizes = [], [], []
    for code, scores in enumerate(score_columns):
        usable = (class_codes >= 0) & (scores == scores)
        rows = slice(None) if usable.all() else usable
        extras = [None if column is None else column[rows] for column in (weights, frequencies)]
        won, masses = _wins(class_codes[rows], code, classes, scores[rows], *extras)
        if directions is not None and directions[code] == "lower":
            won = masses - won
        others = (np.arange(classes) != code) & (masses > 0)
        if masses[code] and others.any():
            pairs.extend(ratio(won, masses)[others & (np.arange(classes) < len(score_columns))])
            against_rest.append(won[others].sum() / masses[others].sum())
            sizes.append(masses[code])
    if len(sizes) < 2:
        return Multiclass(math.nan, math.nan, math.nan)
    return Multiclass(
        float(np.mean(pairs)), float(np.mean(against_rest)), float(np.average(against_rest, weights=sizes))
    )


def _wins(
    codes: Array, code: int, classes: int, scores: Array, weights: Array | None = None, frequencies: Array | None = None
) -> tuple[Floats, Floats]:
    """For each class: its mass times the chance that a row of class `code` scores higher, and its mass."""
    is_own, scores, weights, frequencies, codes = nonzero_rows(codes == code, scores, weights, frequencies, codes)
    own = sort_class(is_own, True, scores, weights, frequencies)
    if not len(own):
        return np.zeros(classes), np.zeros(classes)

    def block(rows: slice) -> Floats:
        ordered, order = sort_with_order(scores[rows])
        below, not_above = locate(ordered, own.values)
        higher = 1 - (own.mass_below(below) + own.mass_below(not_above)) / (2 * own.total)
        masses = np.ones(len(order))
        for column in (weights, frequencies):
            if column is not None:
                masses *= column[rows][order]
        return np.array([np.bincount(codes[rows][order], amounts, classes) for amounts in (higher * masses, masses)])

    won, masses = np.sum(each(block, slices(len(scores), 4 * BLOCK), len(scores)), axis=0)
    return won, masses

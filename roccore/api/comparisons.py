"""Comparing scores, groups and classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.api import inputs
from roccore.api.curve import Curve
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Direction
from roccore.stats.core.arrays import Array
from roccore.stats.core.curve import Threshold
from roccore.stats.core.sorted_class import row_masses
from roccore.stats.core.thresholds import calls
from roccore.stats.inference import compare as tests
from roccore.stats.inference.compare import Comparison, McNemar
from roccore.stats.models import multiclass as classes


def compare(
    labels: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    *,
    positive: Any = None,
    direction: inputs.Directions = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    level: float = 0.95,
) -> Comparison:
    """DeLong's paired test of two scores' AUCs on the same rows (Obuchowski's with clusters).

    Parameters
    ----------
    labels, scores_a, scores_b : array_like
        The true class and the two scores of each row.
    positive, weights, frequencies, clusters
        As for `roc`.
    direction : {"higher", "lower"} or a pair of them
        For both scores, or for each.
    level : float
        The confidence level.

    Returns
    -------
    Comparison
        AUC a minus AUC b, with its interval and p value.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837-845.

    Examples
    --------
    >>> test = roccore.compare([0, 0, 1, 1], [1, 2, 3, 4], [1, 3, 2, 4])
    >>> test.difference, round(test.p, 3)
    (0.25, 0.48)
    """
    truth = inputs.truth(labels, positive)
    a, b = inputs.scores(scores_a, "scores_a", len(truth)), inputs.scores(scores_b, "scores_b", len(truth))
    structure = inputs.structure(len(truth), weights, frequencies, clusters)
    return tests.paired_tests(truth, (a, b), inputs.directions(direction), level=level, **structure)[0]


def compare_unpaired(a: Curve, b: Curve, level: float = 0.95, *, shared_clusters: bool = False) -> Comparison:
    """DeLong's test of the AUCs of different cases, with Welch's degrees of freedom as in pROC.

    Parameters
    ----------
    a, b : Curve
    level : float
        The confidence level.
    shared_clusters : bool
        Whether a cluster can have rows in both curves. They must then come from one call of `roc_by_group`.

    Returns
    -------
    Comparison
        AUC a minus AUC b, with its interval and p value.

    Examples
    --------
    >>> a, b = roccore.roc([0, 0, 1, 1], [1, 3, 2, 4]), roccore.roc([0, 1, 1, 0], [1, 2, 3, 4])
    >>> roccore.compare_unpaired(a, b).difference
    0.25
    """
    return tests.unpaired_delong(a, b, level, shared_clusters=shared_clusters)


def mcnemar(
    labels: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    threshold_a: Threshold,
    threshold_b: Threshold,
    *,
    positive: Any = None,
    direction: inputs.Directions = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
) -> McNemar:
    """McNemar's test between two scores of the same rows, each at its own threshold.

    Parameters
    ----------
    labels, scores_a, scores_b : array_like
        The true class and the two scores of each row.
    threshold_a, threshold_b : float
    positive, weights, frequencies, clusters
        As for `roc`.
    direction : {"higher", "lower"} or a pair of them
        For both scores, or for each.

    Returns
    -------
    McNemar

    Examples
    --------
    >>> roccore.mcnemar([0, 1, 1, 1], [1, 5, 6, 7], [1, 2, 3, 7], 4, 4).sensitivity.p
    0.5
    """
    truth = inputs.truth(labels, positive)
    direction_a, direction_b = inputs.directions(direction)
    called_a = calls(inputs.scores(scores_a, "scores_a", len(truth)), threshold_a, direction_a)
    called_b = calls(inputs.scores(scores_b, "scores_b", len(truth)), threshold_b, direction_b)
    return tests.mcnemar(truth, called_a, called_b, **inputs.structure(len(truth), weights, frequencies, clusters))


def multiclass(
    labels: ArrayLike,
    scores: ArrayLike | Mapping[Any, ArrayLike],
    *,
    direction: Direction = "higher",
    weights: ArrayLike | None = None,
    frequencies: ArrayLike | None = None,
) -> classes.Multiclass:
    """AUCs, accuracy and the confusion matrix of two or more classes, each with a score of its own.

    Parameters
    ----------
    labels : array_like
        The true class of each row.
    scores : array_like or mapping
        A matrix with a column for each class in sorted order, as `predict_proba` gives it; or each class's column,
        by class. Where the labels number the columns from 0, a class may have no rows. No softmax is taken.
    direction, weights, frequencies
        As for `roc`.

    Returns
    -------
    Multiclass

    Examples
    --------
    >>> scores = {"cat": [0.7, 0.2, 0.1], "dog": [0.2, 0.3, 0.4], "fox": [0.1, 0.5, 0.5]}
    >>> round(roccore.multiclass(["cat", "dog", "fox"], scores).hand_till, 3)
    0.75
    """
    codes, names = inputs.categories(labels, "labels")
    columns: classes.Columns
    if len(names) < 2 or hasattr(scores, "keys"):
        columns = _by_class(scores, names, len(codes))
    else:
        columns = _matrix(scores, len(codes)).T
        if len(columns) != len(names):
            codes, names = _column_numbers(names, len(columns))[codes], list(range(len(columns)))
    if inputs.direction(direction) == "lower":
        columns = [classes.reversed_scores(column) for column in columns]
    masses = row_masses(**inputs.structure(len(codes), weights, frequencies))
    return classes.multiclass(codes, columns, names, masses)


def _by_class(scores: Any, names: list[Any], rows: int) -> list[Array]:
    if len(names) < 2 or any(name not in scores for name in names):
        message = _("scores must map each of two or more classes to its column. The classes are: {classes}.")
        raise InputError(message.format(classes=inputs.listed(names)))
    return [inputs.scores(scores[name], f"scores[{name!r}]", rows) for name in names]


def _matrix(scores: Any, rows: int) -> Array:
    try:
        matrix = np.ma.filled(scores.astype(float), np.nan) if np.ma.is_masked(scores) else np.asarray(scores)
    except ValueError:  # rows of unequal lengths
        matrix = np.empty(0)
    if matrix.ndim != 2 or len(matrix) != rows or not matrix.size or matrix.dtype.kind not in "biuf":
        message = _("scores must be a matrix of numbers with a row for each of the {rows:,} labels.")
        raise InputError(message.format(rows=rows))
    if np.isnan(matrix.min()):
        raise inputs.missing("scores", np.isnan(matrix.min(axis=1)))
    return matrix


def _column_numbers(names: list[Any], width: int) -> Array:
    """Without a label 0, the labels might count from 1."""
    if names[0] != 0 or not all(name in range(width) for name in names):
        message = _("scores has {count:,} columns for these classes: {classes}. Pass a mapping from class to column.")
        raise InputError(message.format(count=width, classes=inputs.listed(names)))
    return np.array(names, np.intp)

"""Cross-validation folds: the mean and the spread of their AUCs and of their curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roccore.stats.core.curve import Curve

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class FoldAucs:
    """A fold with one class has the AUC NaN, and is no part of the mean or the standard deviation."""

    aucs: tuple[float, ...]
    mean: float
    sd: float  # with n − 1; NaN for fewer than two folds


def fold_aucs(curves: Sequence[Curve]) -> FoldAucs:
    aucs = np.array([curve.auc if curve.has_both_classes else np.nan for curve in curves])
    mean, sd = _mean_and_sd(aucs[~np.isnan(aucs)])
    return FoldAucs(tuple(aucs.tolist()), float(mean), float(sd))


def mean_curve(curves: Sequence[Curve], fpr: ArrayLike) -> tuple[Floats, Floats]:
    """Vertical averaging (Fawcett 2006): the mean and the SD of the true positive rates at each false positive rate."""
    outlines = (curve.outline(fpr, []) for curve in curves)
    return _mean_and_sd(np.array([np.interp(np.asarray(fpr, float), points.fpr, points.tpr) for points in outlines]))


def _mean_and_sd(values: Floats) -> tuple[Floats, Floats]:
    undefined = np.full(values.shape[1:], np.nan)
    return values.mean(axis=0) if len(values) else undefined, values.std(axis=0, ddof=1) if len(
        values
    ) > 1 else undefined

"""The binormal ROC curve, fitted as pROC's `smooth` fits it."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from roccore.stats.core.arrays import Floats
from roccore.stats.core.curve import Curve


@dataclass(frozen=True)
class Binormal:
    """TPR = Φ(a + b Φ⁻¹(FPR)). Both are NaN where the curve has too few points to fit."""

    a: float = math.nan
    b: float = math.nan

    @property
    def is_defined(self) -> bool:
        return not math.isnan(self.a)

    @property
    def auc(self) -> float:
        return NormalDist().cdf(self.a / math.hypot(1, self.b))

    def tpr(self, fpr: Floats) -> Floats:
        from scipy.special import ndtr, ndtri

        return np.asarray(ndtr(self.a + self.b * ndtri(fpr)))


def fit_binormal(curve: Curve) -> Binormal:
    """By least squares of the FPR's normal deviate on the TPR's, over the points inside the square. Slow."""
    return curve.cache.get("binormal", lambda: _fit(curve))


def _fit(curve: Curve) -> Binormal:
    from scipy.special import ndtri

    sums = np.zeros((3, 3))
    for block in curve.blocks() if curve.has_both_classes else ():
        rates = np.array([block.tpr, block.fpr])
        deviates = ndtri(rates[:, ((rates > 1e-12) & (rates < 1 - 1e-12)).all(axis=0)])  # sums of weights are inexact
        columns = np.vstack((np.ones(deviates.shape[1]), deviates))
        sums += columns @ columns.T
    if sums[0, 0] < 2:
        return Binormal()
    means = sums[0, 1:] / sums[0, 0]
    variance, covariance = sums[1, 1:] / sums[0, 0] - means[0] * means
    if min(variance, covariance) < 1e-12:  # the points lie on one level or upright line
        return Binormal()
    b = float(variance / covariance)
    return Binormal(float(means[0] - b * means[1]), b)

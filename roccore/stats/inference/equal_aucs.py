"""One test that three or more paired AUCs are all equal (DeLong, DeLong and Clarke-Pearson 1988)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roccore.i18n import N_
from roccore.stats.inference.compare import Comparison

_TOO_FEW_CLUSTERS = N_("This test needs more clusters than curves.")


@dataclass(frozen=True)
class Equality:
    """Where `p` is NaN, `undefined` says why (pass it to `_`)."""

    chi_square: float
    df: int
    p: float
    undefined: str = ""


def equal_aucs(pairs: Sequence[Comparison], curves: int, clusters: int | None = None) -> Equality:
    """From the paired tests of `curves` scores on the same rows, in the order of `combinations`.

    The variances of all the differences fix their covariances, so this takes no further pass over the rows.
    """
    if reason := next((pair.undefined for pair in pairs if pair.undefined), ""):
        return Equality(math.nan, curves - 1, math.nan, reason)
    variances = np.zeros((curves, curves))
    variances[np.triu_indices(curves, 1)] = [pair.se**2 for pair in pairs]
    variances += variances.T
    covariance = (variances[0, 1:, None] + variances[0, None, 1:] - variances[1:, 1:]) / 2
    differences = np.array([pair.difference for pair in pairs[: curves - 1]])
    spreads, axes = np.linalg.eigh(covariance)
    kept = spreads > 1e-12 * spreads.max()  # scores that rank the rows alike count once
    statistic, df = float(((differences @ axes)[kept] ** 2 / spreads[kept]).sum()), int(kept.sum())
    if not statistic:
        return Equality(0.0, df, 1.0)
    if clusters is None:
        return Equality(statistic, df, _chi_square_p(statistic, df))
    if clusters <= curves:
        return Equality(math.nan, df, math.nan, _TOO_FEW_CLUSTERS)
    from scipy.special import fdtrc

    # Hotelling's F, as the paired test of clusters uses Student's t.
    return Equality(statistic, df, float(fdtrc(df, clusters - df, statistic * (clusters - df) / (df * (clusters - 1)))))


def _chi_square_p(statistic: float, df: int) -> float:
    """The upper tail as a finite sum, which spares the command the import of SciPy."""
    half = statistic / 2
    terms = (
        math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in np.arange(df % 2 / 2, df / 2)
    )
    return min(1.0, df % 2 * math.erfc(math.sqrt(half)) + sum(terms))

"""Quantiles and tail areas. scipy is slow to import, so the normal distribution does without it."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _


@lru_cache(maxsize=256)
def critical_value(level: float, degrees: float = math.inf) -> float:
    """How many standard errors a two-sided interval reaches: normal, or Student's with finite degrees of freedom."""
    if not 0 < level < 1:
        raise InputError(_("The confidence level must be above 0 and below 1, such as 0.95."))
    if degrees == math.inf:
        return NormalDist().inv_cdf((1 + level) / 2)
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + level) / 2))


def two_sided_p(statistic: float, degrees: float = math.inf) -> float:
    if degrees == math.inf:
        return math.erfc(abs(statistic) / math.sqrt(2))
    from scipy.special import stdtr

    return float(2 * stdtr(degrees, -abs(statistic)))


def sign_test_p(ups: float, downs: float) -> float:
    """The two-sided chance of so uneven a split of fair coins, as the incomplete beta function's series.

    The counts need not be whole.
    """
    fewer, more = sorted((ups, downs))
    tosses = fewer + more
    first = math.lgamma(tosses + 1) - math.lgamma(more + 1) - math.lgamma(fewer + 1) - tosses * math.log(2)
    steps = np.arange(1, 80 + 13 * math.sqrt(tosses))  # later terms are below 1e-17
    p = math.exp(first) * (1 + ((tosses + steps) / (2 * (more + steps))).cumprod().sum())
    return min(1.0, float(f"{p:.12g}"))  # so that 1/16 is not printed as if it were a hair less or more


def wilson(share: Any, size: Any, level: float) -> tuple[Any, Any]:
    """Wilson's score interval for numbers or arrays, in a form that is exactly 0 and 1 at the ends."""
    spread = critical_value(level) ** 2 / (2 * size)
    reach = spread + (spread * (2 * share * (1 - share) + spread)) ** 0.5
    return share**2 / (share + reach), 1 - (1 - share) ** 2 / (1 - share + reach)


def clopper_pearson(share: Any, size: Any, level: float) -> tuple[Any, Any]:
    from scipy.special import betaincinv

    hits, misses, tail = share * size, (1 - share) * size, (1 - level) / 2
    low, high = betaincinv(hits, misses + 1, tail), betaincinv(hits + 1, misses, 1 - tail)
    return np.where(hits == 0, 0.0, low), np.where(misses == 0, 1.0, high)


PROPORTION_INTERVALS = {"wilson": wilson, "clopper-pearson": clopper_pearson}


def logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


def logit(share: float) -> float:
    return math.log(share / (1 - share))

"""Limits that hold on new data, from the exact distribution of an order statistic (Tong, Feng and Li 2018).

Put the threshold so that at most k of n rows are errors. The error rate on new data then exceeds a limit with
probability at most P(Binomial(n, limit) <= k), whatever the scores' distribution.
"""

import math
from bisect import bisect_left


def _risk(errors: int, rows: int, limit: float) -> float:
    from scipy.special import betaincc

    return float(betaincc(errors + 1, rows - errors, limit))


def allowed_errors(rows: int, limit: float, confidence: float) -> int | None:
    """The most errors that the threshold may make among these rows; `None` if even none is not enough."""
    if limit >= 1:
        return rows
    too_many = bisect_left(range(rows), True, key=lambda errors: _risk(errors, rows, limit) > 1 - confidence)
    return too_many - 1 if too_many else None


def rows_needed(limit: float, confidence: float) -> int:
    """The fewest rows with which a threshold that makes no error guarantees the limit."""
    return math.ceil(math.log1p(-confidence) / math.log1p(-limit))

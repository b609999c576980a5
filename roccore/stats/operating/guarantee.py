"""How many errors a limit allows: in the data, or with a guarantee that it holds on new data.

The guarantee comes from the exact distribution of an order statistic (Tong, Feng and Li 2018).
Put the threshold so that at most k of n rows are errors. The error rate on new data then exceeds a limit with
probability at most P(Binomial(n, limit) <= k), whatever the scores' distribution.
"""

import math
from bisect import bisect_left
from fractions import Fraction

from roccore.errors import InputError, WayOut
from roccore.i18n import _
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.operating.objectives import NOISE


def error_budget(side: SortedClass, rate: Fraction, guarantee: float | None, limit: float, too_few: str) -> float:
    """The most errors in one class that keep its error rate within `rate`. `too_few` is a message about `limit`."""
    total = side.total
    if guarantee is None:
        return math.floor(rate * int(total)) if side.weights is None else float(rate) * total * (1 + NOISE)
    if not 0 < guarantee < 1:
        raise InputError(_("The guarantee must be above 0 and below 1."), ways_out=[WayOut("guarantee", "0.95")])
    if side.clusters is not None:
        raise InputError(_("A guarantee needs independent rows, and these are clustered. Leave the guarantee out."))
    if side.weights is not None:
        raise InputError(_("A guarantee cannot hold under sampling weights. Leave out the guarantee or the weights."))
    if rate == 0:
        raise InputError(_("No number of rows can guarantee that there will be no errors. Choose a looser limit."))
    errors = allowed_errors(int(total), float(rate), guarantee)
    if errors is None:
        needed = rows_needed(float(rate), guarantee)
        raise InputError(_(too_few).format(limit=limit, confidence=guarantee, needed=needed, rows=total))
    return errors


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

"""The area under part of the curve."""

import math
from dataclasses import dataclass

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import PartialRange
from roccore.stats.core.arrays import dot, each
from roccore.stats.core.curve import Curve
from roccore.stats.core.sorting import locate


@dataclass(frozen=True)
class PartialArea:
    """The area under part of the curve.

    Attributes
    ----------
    raw : float
    standardised : float
        After McClish (1989): 0.5 on the diagonal and 1 for a perfect score.

    Examples
    --------
    >>> roccore.partial_auc(roccore.roc([0, 1], [1, 2]), sensitivity=(0.5, 1))
    PartialArea(raw=0.5, standardised=1.0)
    """

    raw: float
    standardised: float


def partial_auc(curve: Curve, limits: PartialRange) -> PartialArea:
    """Sensitivity integrated over a range of specificity, or the reverse."""
    if limits.focus not in ("specificity", "sensitivity") or not 0 <= limits.low < limits.high <= 1:
        raise InputError(
            _("A partial AUC needs a range of specificity or sensitivity from a lower to a higher value within 0 to 1.")
        )
    if not curve.has_both_classes:
        return PartialArea(math.nan, math.nan)
    raw = curve.cache.get(limits, lambda: _area(curve, limits))
    perfect = limits.high - limits.low
    chance = perfect * (1 - (limits.low + limits.high) / 2)
    return PartialArea(raw, (1 + (raw - chance) / (perfect - chance)) / 2)


def _area(curve: Curve, limits: PartialRange) -> float:
    # Work upwards through the scores: x is the share of one class passed, y the share of the other.
    along, other = curve.classes if limits.focus == "sensitivity" else curve.classes[::-1]
    falling = (limits.focus == "sensitivity") == (curve.direction == "higher")
    start, stop = (1 - limits.high, 1 - limits.low) if falling else (limits.low, limits.high)

    def block(span: slice) -> float:
        if along.mass_below(span.stop) <= start * along.total or along.mass_below(span.start) >= stop * along.total:
            return 0.0
        scores, edges = along.runs(span)
        x = along.mass_below(edges) / along.total
        low, high = (other.mass_below(rows) / other.total for rows in locate(scores, other.values))
        inside = np.clip(x, start, stop)
        progress = ((inside[:-1] + inside[1:]) / 2 - x[:-1]) / np.maximum(np.diff(x), 1e-300)
        y = low + (high - low) * np.clip(progress, 0, 1)
        return float(dot(np.diff(inside), y if falling else 1 - y))

    return sum(each(block, along.spans(), len(along)))

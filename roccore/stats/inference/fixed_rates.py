"""The TPR at fixed, small false positive rates, as verification benchmarks report it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import overload

from roccore.settings import Methods
from roccore.stats.core.curve import Curve, Point
from roccore.stats.inference.band import analytic_band
from roccore.stats.inference.intervals import USUAL_METHODS, Interval
from roccore.stats.operating.cutoffs import choose

USUAL_FPRS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
ENOUGH_ERRORS = 30  # Doddington's rule: with 30 errors, a rate is within 30% of the truth with 90% confidence


@dataclass(frozen=True)
class RateRow:
    """The result of `tpr_at_fpr` for one limit.

    Attributes
    ----------
    fpr : float
        The limit. ``point.fpr`` is the rate that is reached.
    point : Point
    interval : Interval or None
        Of the TPR at that FPR, allowing for the threshold being estimated.
    too_few_errors : bool
        Whether the limit allows fewer than 30 false positives, too few to measure the rate well.

    Examples
    --------
    >>> roccore.tpr_at_fpr(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), [0.01])[0].too_few_errors
    True
    """

    fpr: float
    point: Point
    interval: Interval | None
    too_few_errors: bool

    @property
    def threshold(self) -> float:
        return self.point.threshold

    @property
    def tpr(self) -> float:
        return self.point.tpr


def reliable_rates(curve: Curve) -> tuple[float, float]:
    """The FPR and the FNR below which a rate rests on too few errors."""
    fpr, fnr = (ENOUGH_ERRORS / max(side.effective_size, ENOUGH_ERRORS) for side in (curve.negative, curve.positive))
    return fpr, fnr


@overload
def tpr_at_fpr(curve: Curve, fprs: float, methods: Methods = ...) -> RateRow: ...
@overload
def tpr_at_fpr(curve: Curve, fprs: Iterable[float] = ..., methods: Methods = ...) -> tuple[RateRow, ...]: ...
def tpr_at_fpr(
    curve: Curve, fprs: float | Iterable[float] = USUAL_FPRS, methods: Methods = USUAL_METHODS
) -> RateRow | tuple[RateRow, ...]:
    """For each limit, the real point with the highest TPR whose FPR does not exceed it.

    Parameters
    ----------
    curve : Curve
    fprs : float or iterable of float
        The limits.
    methods : Methods
        The confidence level.

    Returns
    -------
    RateRow, or a tuple of them for an iterable

    Examples
    --------
    >>> curve = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> [row.point.tpr for row in roccore.tpr_at_fpr(curve, [0.1, 0.5])]
    [0.5, 1.0]
    >>> roccore.tpr_at_fpr(curve, 0.1).tpr
    0.5
    """
    if not isinstance(fprs, Iterable):
        return tpr_at_fpr(curve, [fprs], methods)[0]
    limits = tuple(map(float, fprs))

    def rows() -> tuple[RateRow, ...]:
        points = [choose(curve, f"max-fpr={limit}").point for limit in limits]
        lows, highs = analytic_band(curve, limits, methods.level, interpolate=False)
        return tuple(
            RateRow(
                limit,
                point,
                None if math.isnan(high) else Interval(low, high, "score-band"),
                limit * curve.negative.effective_size < ENOUGH_ERRORS - 1e-9,
            )
            for limit, point, low, high in zip(limits, points, lows.tolist(), highs.tolist(), strict=True)
        )

    return curve.cache.get(("tpr at fpr", limits, methods.level), rows)

"""The interval of the equal error rate: where the curve's confidence band meets the line FPR = FNR."""

import math

import numpy as np

from roccore.i18n import N_
from roccore.stats.core.curve import Curve
from roccore.stats.inference.band import analytic_band
from roccore.stats.inference.intervals import Interval

_METHOD = "score-band"
_STEPS, _ROUNDS = 64, 5  # each round narrows an end to one of its steps
_TOO_FEW = N_("There are too few rows or clusters for an interval.")


def eer_interval(curve: Curve, level: float) -> Interval:
    """The band allows for weights and clusters, and so this does."""

    def end(outermost: float, edge: int) -> float:
        outer, inner = outermost, curve.eer
        for _round in range(_ROUNDS):
            rates = np.linspace(outer, inner, _STEPS)
            heights = analytic_band(curve, rates, level)[edge]
            if np.isnan(heights).all():
                return math.nan
            inside = heights >= 1 - rates if edge else heights <= 1 - rates
            inside[0], inside[-1] = False, True
            first = int(inside.argmax())
            outer, inner = float(rates[first - 1]), float(rates[first])
        return outer

    def compute() -> Interval:
        low, high = end(0, 1), end(1, 0)
        return (
            Interval(math.nan, math.nan, _METHOD, _TOO_FEW) if math.isnan(low + high) else Interval(low, high, _METHOD)
        )

    return curve.cache.get(("eer interval", level), compute)

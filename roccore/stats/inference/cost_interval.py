"""The interval of the expected cost where each row has its own: Fay and Feuer's (1997) gamma interval."""

import math

from roccore.settings import Costs
from roccore.stats.inference.cell_variance import Design
from roccore.stats.inference.distributions import critical_value


def cost_bounds(design: Design, level: float, costs: Costs) -> tuple[float, float]:
    """A few costly errors can make most of the total, so the upper end allows for one more of them."""
    from scipy.special import gammaincinv

    rows, (tp, fp, tn, fn), degrees = design.row_costs, design.observed, design.degrees()
    assert rows
    if degrees < 1 or not (tp + fn and fp + tn):
        return math.nan, math.nan
    share = costs.prevalence or (tp + fn) / (tp + fp + tn + fn)
    miss, alarm = costs.false_negative * share / (tp + fn), costs.false_positive * (1 - share) / (fp + tn)
    mean, variance = rows.total(design.rows_called, miss, alarm)
    variance *= design.variance_factor * (critical_value(level, degrees) / critical_value(level)) ** 2
    # Errors that the design adds to the observed ones are priced as costly ones, which are those that sway a rule.
    mean += miss * rows.misses.typical * (design.cells[3] - fn) + alarm * rows.alarms.typical * (design.cells[1] - fp)
    mean, extra = max(mean, 0), max(miss * rows.misses.typical, alarm * rows.alarms.typical)

    def quantile(mean: float, variance: float, tail: float) -> float:
        return float(gammaincinv(mean**2 / variance, tail)) * variance / mean if mean and variance else mean

    return quantile(mean, variance, (1 - level) / 2), quantile(mean + extra, variance + extra**2, (1 + level) / 2)

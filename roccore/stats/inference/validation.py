"""Out-of-bag validation of a cut-off rule."""

import math
from dataclasses import dataclass

import numpy as np

from roccore.i18n import N_
from roccore.settings import Costs, Methods
from roccore.stats.core.arrays import Floats
from roccore.stats.core.curve import Curve, Threshold
from roccore.stats.core.measures import EQUAL_COSTS
from roccore.stats.core.thresholds import as_number
from roccore.stats.inference.intervals import USUAL_METHODS
from roccore.stats.inference.resampling import Resample, bootstrap_method, grid, resample, running_rates
from roccore.stats.operating.cutoffs import batch_rule, choose, parse_rule

_NO_RESAMPLES = N_("No resample both gave a threshold and left out rows of both classes to try it on.")


@dataclass(frozen=True)
class Validation:
    """How a rule's threshold does on rows that it was not chosen from.

    Attributes
    ----------
    threshold, apparent_sensitivity, apparent_specificity : float
        The choice from all rows, and its rates on those same rows.
    out_of_bag_sensitivity, out_of_bag_specificity : float
        The mean rates of each resample's threshold on the rows that were not drawn.
    threshold_low, threshold_median, threshold_high : float
        The median of the resamples' thresholds, and the central range that holds the confidence level's share of them.
    resamples : int
        How many could be used.
    method : str
    undefined : str
        Why the out-of-bag values are NaN; otherwise empty.

    Examples
    --------
    >>> roccore.validate(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])).apparent_specificity
    1.0
    """

    threshold: Threshold
    apparent_sensitivity: float
    apparent_specificity: float
    out_of_bag_sensitivity: float
    out_of_bag_specificity: float
    threshold_low: Threshold
    threshold_median: Threshold
    threshold_high: Threshold
    resamples: int
    method: str
    undefined: str = ""


def validate(
    curve: Curve,
    rule: str = "youden",
    *,
    costs: Costs = EQUAL_COSTS,
    guarantee: float | None = None,
    methods: Methods = USUAL_METHODS,
) -> Validation:
    """Choose the threshold again on each bootstrap resample, and try it on the rows that were not drawn.

    Parameters
    ----------
    curve, rule, costs, guarantee
        As for `choose`.
    methods : Methods
        The level, the number of resamples and the seed.

    Returns
    -------
    Validation

    Examples
    --------
    >>> curve = roccore.roc([0] * 100 + [1] * 100, [*range(100), *range(50, 150)])
    >>> found = roccore.validate(curve, "youden")
    >>> found.out_of_bag_specificity < found.apparent_specificity
    True
    """
    key = ("validation", parse_rule(rule), costs, guarantee, methods.level, methods.resamples, methods.seed)
    return curve.cache.get(key, lambda: _validate(curve, rule, costs, guarantee, methods))


def _validate(curve: Curve, rule: str, costs: Costs, guarantee: float | None, methods: Methods) -> Validation:
    point = choose(curve, rule, costs=costs, guarantee=guarantee).point
    points = grid(curve, around=point)
    choose_again = batch_rule(curve, rule, costs, guarantee, points)

    def tried(drawn: Resample) -> Floats:
        tpr, fpr = drawn.rates()
        chosen, rows = choose_again(tpr, fpr), np.arange(len(tpr))
        sensitivity, false_rate = (running_rates(masses)[rows, chosen] for masses in drawn.left_out())
        usable = (chosen >= 0) & ~np.isnan(tpr[:, 0] + fpr[:, 0] + sensitivity + false_rate)
        return np.column_stack((chosen, sensitivity, 1 - false_rate))[usable]

    results = resample(curve, points, tried, methods.resamples, methods.seed)
    apparent, method = (point.threshold, point.sensitivity, point.specificity), bootstrap_method(curve)
    if not len(results):
        return Validation(*apparent, math.nan, math.nan, math.nan, math.nan, math.nan, 0, method, _NO_RESAMPLES)
    shares = [(1 - methods.level) / 2, 0.5, (1 + methods.level) / 2]
    places = np.quantile(results[:, 0], shares, method="nearest").astype(int)
    spread = [as_number(points.thresholds[place], curve.dtype) for place in places]
    low, median, high = spread[::-1] if curve.direction == "higher" else spread
    sensitivity, specificity = results[:, 1:].mean(axis=0).tolist()
    return Validation(*apparent, sensitivity, specificity, low, median, high, len(results), method)

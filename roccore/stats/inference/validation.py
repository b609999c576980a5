"""Will a chosen threshold hold? Choose it again on each resample, and try it on the rows that were not drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from roccore.i18n import N_
from roccore.settings import Costs, Methods
from roccore.stats.core.arrays import Array, Floats
from roccore.stats.core.curve import Curve, Threshold
from roccore.stats.core.measures import EQUAL_COSTS
from roccore.stats.core.thresholds import as_number
from roccore.stats.inference.intervals import USUAL_METHODS
from roccore.stats.inference.resampling import Resample, bootstrap_method, grid, resample, running_rates
from roccore.stats.operating import cutoffs
from roccore.stats.operating.cutoffs import RULES, error_budget, parse_rule, positive_share
from roccore.stats.operating.objectives import NOISE, Objective

_NO_RESAMPLES = N_("No resample both gave a threshold and left out rows of both classes to try it on.")


@dataclass(frozen=True)
class Validation:
    """Where the out-of-bag values are NaN, `undefined` says why (pass it to `_`)."""

    threshold: Threshold
    apparent_sensitivity: float
    apparent_specificity: float
    out_of_bag_sensitivity: float
    out_of_bag_specificity: float
    threshold_low: Threshold  # the middle `level` of the resamples' thresholds lies between low and high
    threshold_median: Threshold
    threshold_high: Threshold
    resamples: int  # those that could be used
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
    key = ("validation", parse_rule(rule), costs, guarantee, methods.level, methods.resamples, methods.seed)
    return curve.cache.get(key, lambda: _validate(curve, rule, costs, guarantee, methods))


def _validate(curve: Curve, rule: str, costs: Costs, guarantee: float | None, methods: Methods) -> Validation:
    point = cutoffs.choose(curve, rule, costs=costs, guarantee=guarantee).point
    points = grid(curve, around=point)
    choose = batch_rule(curve, rule, costs, guarantee)

    def tried(drawn: Resample) -> Floats:
        tpr, fpr = drawn.rates()
        chosen, rows = choose(tpr, fpr), np.arange(len(tpr))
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


def batch_rule(curve: Curve, rule: str, costs: Costs, guarantee: float | None) -> Callable[[Floats, Floats], Array]:
    """The rule for many curves at once: from rows of TPR and FPR to the chosen point's place, or -1."""
    key, limit = parse_rule(rule)
    quotient = RULES[key].quotient

    def first_best(values: Floats) -> Array:
        top = values.max(axis=1, keepdims=True)
        return np.where(top[:, 0] > -np.inf, (values >= top - NOISE).argmax(axis=1), -1)

    def most_sensitive(tpr: Floats, allowed: Array) -> Array:
        return first_best(np.where(allowed, tpr, -np.inf))

    if quotient is not None:
        objective = Objective(quotient, positive_share(curve, key, costs))
        if limit is None:
            return lambda tpr, fpr: first_best(objective.approximate(tpr, fpr, 1, 1))
        return lambda tpr, fpr: most_sensitive(
            tpr, (objective.approximate(tpr, fpr, 1, 1) >= limit - NOISE) & (tpr > 0)
        )
    if limit is None:
        return lambda tpr, fpr: first_best(-np.abs(tpr + fpr - 1))
    errors = error_budget(curve, key, limit, guarantee)
    if key == "max-fpr":
        return lambda tpr, fpr: most_sensitive(tpr, fpr <= errors / curve.negatives + NOISE)

    def most_specific(tpr: Floats, fpr: Floats) -> Array:
        least = np.where(1 - tpr <= errors / curve.positives + NOISE, fpr, np.inf).min(axis=1, keepdims=True)
        return most_sensitive(tpr, fpr <= least)

    return most_specific

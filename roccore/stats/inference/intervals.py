"""Confidence intervals for the measures at a threshold."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, assert_never

from roccore.errors import InputError
from roccore.i18n import N_, _
from roccore.settings import Costs, Methods
from roccore.stats.core.arrays import Array
from roccore.stats.core.counts import Counts, Point
from roccore.stats.core.curve import Curve
from roccore.stats.core.interval_kinds import (
    AT_TARGET_PREVALENCE,
    FN,
    FP,
    TN,
    TP,
    DeltaMethod,
    IntervalKind,
    Proportion,
    RateDifference,
)
from roccore.stats.core.measures import EQUAL_COSTS, MEASURES, SHARE, SIGNED, UNBOUNDED, Cells, Measure
from roccore.stats.inference.cell_variance import Design
from roccore.stats.inference.cost_interval import cost_bounds
from roccore.stats.inference.distributions import PROPORTION_INTERVALS, critical_value, logistic, logit

USUAL_METHODS = Methods()
_TOO_FEW = N_("There are too few rows or clusters for an interval.")

METHOD_NAMES = {
    "wilson": N_("Wilson score"),
    "clopper-pearson": N_("Clopper-Pearson exact"),
    "hybrid-score": N_("Newcombe hybrid score"),
    "log": N_("Delta method, log scale"),
    "logit": N_("Delta method, logit scale"),
    "fisher-z": N_("Delta method, Fisher's z scale"),
    "gamma": N_("Fay and Feuer's gamma"),
    "optimism-corrected": N_("Widened for the chosen threshold"),
    "selected": N_("Widened for the selection among markers (Bonferroni)"),
    "delong": N_("DeLong"),
    "delong-logit": N_("Logit DeLong"),
    "delong-logit-newcombe": N_("Logit DeLong, widened to Newcombe's score interval"),
    "newcombe": N_("Newcombe score"),
    "obuchowski": N_("Obuchowski's DeLong for clusters"),
    "obuchowski-logit": N_("Logit Obuchowski for clusters"),
    "obuchowski-logit-newcombe": N_("Logit Obuchowski for clusters, widened to Newcombe's score interval"),
    "ipcw": N_("Influence function with censoring"),
    "ipcw-logit": N_("Logit, by the influence function with censoring"),
    "ipcw-logit-newcombe": N_("Logit, by the influence function with censoring, widened to Newcombe's score interval"),
    "paired-ipcw": N_("Paired test with censoring"),
    "unpaired-ipcw": N_("Unpaired test with censoring"),
    "bootstrap": N_("Stratified percentile bootstrap"),
    "cluster-bootstrap": N_("Percentile bootstrap of clusters"),
    "bootstrap-widened": N_("Stratified percentile bootstrap, widened for small classes"),
    "cluster-bootstrap-widened": N_("Percentile bootstrap of clusters, widened for small classes"),
    "score-band": N_("Wilson score with the threshold's uncertainty"),
    "paired-delong": N_("Paired DeLong test"),
    "unpaired-delong": N_("Unpaired DeLong test"),
    "paired-obuchowski": N_("Obuchowski's paired test for clusters"),
    "unpaired-obuchowski": N_("Obuchowski's unpaired test for clusters"),
    "mcnemar-exact": N_("McNemar's exact test"),
    "mcnemar-adjusted": N_("McNemar's test, adjusted for weights or clusters"),
}


@dataclass(frozen=True)
class Interval:
    """A confidence interval.

    Attributes
    ----------
    low, high : float
    method : str
        How it was made, such as "wilson".
    undefined : str
        Why the ends are NaN; otherwise empty.

    Examples
    --------
    >>> roccore.interval(roccore.roc([0, 1], [1, 2]), "ppv", 3).undefined
    'Nothing is called positive.'
    """

    low: float
    high: float
    method: str
    undefined: str = ""


@dataclass(frozen=True)
class _Scale:
    method: str
    forward: Callable[[float], float]
    slope: Callable[[float], float]
    back: Callable[[float], float]


_SCALES = {
    UNBOUNDED: _Scale("log", math.log, lambda x: 1 / x, lambda x: math.exp(min(x, 700))),
    SHARE: _Scale("logit", logit, lambda x: 1 / (x * (1 - x)), logistic),
    SIGNED: _Scale("fisher-z", math.atanh, lambda x: 1 / (1 - x * x), math.tanh),
}


def measure_interval(
    key: str, curve: Curve, point: Point, methods: Methods = USUAL_METHODS, costs: Costs = EQUAL_COSTS
) -> Interval | None:
    """The interval of one of `MEASURES` at a threshold fixed in advance; `None` where the measure is undefined."""
    found = fixed_interval(key, curve, point, methods, costs)
    return None if found.undefined else found


def fixed_interval(key: str, curve: Curve, point: Point, methods: Methods, costs: Costs) -> Interval:
    """As `measure_interval`, but with NaN and the reason where there is none."""
    if key not in MEASURES:
        message = _("There is no measure “{measure}”. Choose one of: {measures}.")
        raise InputError(message.format(measure=key, measures=", ".join(MEASURES)))
    return design_interval(key, _design_at(curve, point), methods, costs)


def design_interval(key: str, design: Design, methods: Methods, costs: Costs) -> Interval:
    measure = MEASURES[key]
    rows = design.row_costs if measure.uses_costs else None
    value = measure.value(
        Cells(*design.cells), rows.at(design.observed[FP], design.observed[FN], costs) if rows else costs
    )
    method: str
    match kind := _interval_kind(measure, costs):
        case _ if rows:
            method, bounds = "gamma", partial(cost_bounds, design, methods.level, costs)
        case Proportion():
            method, bounds = methods.proportions, partial(_proportion_bounds, kind, design, methods)
        case RateDifference():
            method, bounds = "hybrid-score", partial(_difference_bounds, kind, design, methods)
        case DeltaMethod():
            method = _SCALES[measure.range].method
            bounds = partial(_delta_bounds, kind, measure, value, design, methods.level, costs)
        case _:
            assert_never(kind)
    if math.isnan(value):
        return Interval(math.nan, math.nan, method, measure.undefined)
    low, high = bounds()
    if math.isnan(low):
        return Interval(math.nan, math.nan, method, _TOO_FEW)
    return Interval(float(min(low, value)), float(max(high, value)), method)


def _design_at(curve: Curve, point: Point) -> Design:
    """Every measure of a drag step asks at the same point, so the last design is kept."""
    last: list[tuple[Point, Design]] = curve.cache.get("last design", list)
    for known, design in last[:]:
        if known is point:
            return design
    design = Design(curve, point, point.threshold)
    last[:] = [(point, design)]
    return design


def _interval_kind(measure: Measure, costs: Costs) -> IntervalKind:
    reweighted = measure.uses_prevalence and costs.prevalence is not None
    return AT_TARGET_PREVALENCE if reweighted and isinstance(measure.interval, Proportion) else measure.interval


def _proportion_bounds(kind: Proportion, design: Design, methods: Methods) -> tuple[Any, Any]:
    share, size = design.proportion(kind.hits, kind.misses, methods.level)
    low, high = PROPORTION_INTERVALS[methods.proportions](share, size, methods.level)
    return kind.transform(low), kind.transform(high)


def interval_columns(
    curve: Curve,
    counts: Counts,
    methods: Methods = USUAL_METHODS,
    costs: Costs = EQUAL_COSTS,
    keys: Iterable[str] = ("sensitivity", "specificity", "ppv", "npv"),
) -> dict[str, Array]:
    """Columns such as `sensitivity_low` for a threshold table, for the keys that are plain proportions."""
    design = Design(curve, counts, counts.thresholds)
    columns = {}
    for key in keys:
        if isinstance(kind := _interval_kind(MEASURES[key], costs), Proportion):
            columns[f"{key}_low"], columns[f"{key}_high"] = _proportion_bounds(kind, design, methods)
    return columns


def _difference_bounds(kind: RateDifference, design: Design, methods: Methods) -> tuple[float, float]:
    """Newcombe's interval for TPR − FPR: the two rates' own margins, added in quadrature."""
    cells, correlation = Cells(*design.cells), design.rate_correlation()
    tpr_low, tpr_high = _proportion_bounds(Proportion((TP,), (FN,)), design, methods)
    fpr_low, fpr_high = _proportion_bounds(Proportion((FP,), (TN,)), design, methods)

    def margin(a: float, b: float) -> float:
        return math.sqrt(abs(a * a + b * b - 2 * correlation * a * b))

    youden = cells.tpr - cells.fpr
    return (
        kind.transform(youden - margin(cells.tpr - tpr_low, fpr_high - cells.fpr)),
        kind.transform(youden + margin(tpr_high - cells.tpr, cells.fpr - fpr_low)),
    )


def _delta_bounds(
    kind: DeltaMethod, measure: Measure, value: float, design: Design, level: float, costs: Costs
) -> tuple[float, float]:
    cells, scale = design.cells, _SCALES[measure.range]
    tp, fp, tn, fn = cells
    degrees = design.degrees()
    if not tp + fn or not fp + tn or degrees < 1:
        return math.nan, math.nan
    if not kind.uncorrected(value, cells):
        cells = [cell + weight / 2 for cell, weight in zip(cells, design.row_weights, strict=True)]
    centre = measure.value(Cells(*cells), costs)
    if not measure.range[0] < centre < measure.range[1]:
        return math.nan, math.nan
    step = sum(cells) * 1e-30  # an imaginary step gives the derivative without cancellation
    gradient = [
        measure.value(Cells(*(cell + 1j * step * (i == j) for j, cell in enumerate(cells))), costs).imag / step
        for i in range(4)
    ]
    reach = critical_value(level, degrees) * math.sqrt(design.variance(gradient, cells)) * scale.slope(centre)
    return scale.back(scale.forward(centre) - reach), scale.back(scale.forward(centre) + reach)

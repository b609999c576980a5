"""Intervals at a threshold that a rule chose from the same rows, where the rates look better than they are.

The constants were set by simulation: `python -m tests.benchmarks.chosen` measures what they give.
"""

import math
from typing import assert_never

import numpy as np

from roccore.i18n import N_
from roccore.settings import Methods
from roccore.stats.core import curve_search
from roccore.stats.core.arrays import Floats
from roccore.stats.core.counts import Counts, Point
from roccore.stats.core.interval_kinds import FN, FP, TN, TP, Proportion
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.cell_variance import Design
from roccore.stats.inference.intervals import Interval, design_interval, fixed_interval
from roccore.stats.inference.resampling import Resample, resample
from roccore.stats.operating.cutoffs import RULES, Choice, batch_rule, parse_rule

METHOD = "optimism-corrected"
RESAMPLES = 100
MOST_WIDENING = 1.38  # times the classic width
LEAST_REACHED = 0.95  # the share of resamples that must reach a limit
NEGLIGIBLE_CELL = 100_000  # rows in each of the four cells
NEGLIGIBLE_YOUDEN = 0.1  # nearer to chance the curve is flat, and the optimism falls no faster than the width

_DISTANCES = np.linspace(0, 1, 96)  # powers of one row's share: the grid's distances from the chosen rate
BARELY_MET = N_(
    "The data barely reach this limit: resamples often miss it, so no interval would be reliable. Choose a lower limit."
)


def chosen_interval(choice: Choice, key: str, methods: Methods) -> Interval:
    """The classic interval, widened to cover those of the optimism-corrected counts and of slightly better ones."""
    curve, costs = choice.curve, choice.costs
    classic = fixed_interval(key, curve, choice.point, methods, costs)
    # Asked first even for an undefined measure, so that any first call does the slow work.
    designs = corrected_designs(choice, methods.seed)
    if classic.undefined or designs == ():
        return classic
    if designs is None:
        return Interval(math.nan, math.nan, METHOD, BARELY_MET)
    worse, better = (design_interval(key, design, methods, costs) for design in designs)
    measure, width = MEASURES[key], classic.high - classic.low
    # A predictive value from a row or two can be anything, and a ratio's width is mostly its upper end.
    is_predictive = isinstance(measure.interval, Proportion) and measure.interval.is_predictive_value
    is_loose = is_predictive and width > 0.6 and key != RULES[parse_rule(choice.rule)[0]].held_in_width
    widest = math.inf if not measure.bounded or is_loose else MOST_WIDENING * width
    # The classic end comes first in each min and max, so that it stays when the other is NaN.
    match measure.better:
        case "higher":
            high = min(max(classic.high, better.high), classic.low + widest)
            low = min(classic.low, max(worse.low, high - widest))
        case "lower":
            low = max(min(classic.low, better.low), classic.high - widest)
            high = max(classic.high, min(worse.high, low + widest))
        case "neither":
            low, high = min(classic.low, worse.low, better.low), max(classic.high, worse.high, better.high)
        case _:
            assert_never(measure.better)
    return Interval(low, high, METHOD)


def corrected_designs(choice: Choice, seed: int) -> tuple[Design, ...] | None:
    """The corrected and the slightly better counts. Empty if no correction is needed; `None` if none would do."""
    name = ("optimism", choice.rule, choice.costs, choice.guarantee, seed)
    return choice.curve.cache.get(name, lambda: _corrected_designs(choice, seed))


def _corrected_designs(choice: Choice, seed: int) -> tuple[Design, ...] | None:
    curve, point = choice.curve, choice.point
    design = Design(curve, point, point.threshold)
    # The mass of one independent row of each class.
    up, down = (
        float(total / design.proportion([hit], [miss], 0.95)[1])
        for total, hit, miss in ((curve.positives, TP, FN), (curve.negatives, TN, FP))
    )
    up, down = (up, down) if math.isfinite(up + down) else (0.0, 0.0)  # a class lies in a single cluster
    tp, fp, tn, fn = design.cells
    is_large = up and min(tp / up, fn / up, fp / down, tn / down) >= NEGLIGIBLE_CELL
    if (is_large and point.youden >= NEGLIGIBLE_YOUDEN) or _has_two_scores(choice):
        return ()
    excess = _optimism(choice, seed)
    if len(excess) < LEAST_REACHED * RESAMPLES and parse_rule(choice.rule)[1] is not None:
        return None
    sensitivity, specificity = np.maximum(excess.sum(axis=0) / max(len(excess), 1), 0).tolist()
    # No resample has rows beyond the data's, which matters most when few rows lie on one side of the threshold.
    few = min(tp / up + fp / down, fn / up + tn / down) if up else 0
    rows = 0.5 + (3 / max(few, 1) if few else 0)
    worse = _with_errors(point, sensitivity * curve.positives + rows * up, specificity * curve.negatives + rows * down)
    return design.moved(worse), design.moved(_with_errors(point, -up / 4, -down / 4))


def _has_two_scores(choice: Choice) -> bool:
    """A yes-or-no test has one threshold worth choosing."""
    curve = choice.curve
    return curve_search.few_distinct([side.values for side in curve.classes], 2) is not None


def _with_errors(point: Point, misses: float, alarms: float) -> list[float]:
    """The cells with so many more false negatives and false positives. None is emptied, so ratios stay defined."""
    misses = min(max(misses, -point.fn / 2), 0.99 * point.tp)
    alarms = min(max(alarms, -point.fp / 2), 0.99 * point.tn)
    return [point.tp - misses, point.fp + alarms, point.tn - alarms, point.fn + misses]


def _grid(choice: Choice) -> Counts:
    """Up to a few hundred points of the curve: every candidate near the chosen one, and fewer further away."""
    curve, point = choice.curve, choice.point
    scores = [side.ranked(curve.direction)[-1:] for side in curve.classes]
    sides = [(curve.positive, point.tp), (curve.negative, point.fp)]
    for side, called in sides if RULES[parse_rule(choice.rule)[0]].stops_at_negatives else sides[:1]:
        steps = side.total * float(side.observed) ** -_DISTANCES
        masses = np.clip(np.concatenate((called - steps, [called], called + steps)), 0, side.total)
        scores.append(side.score_reaching(masses, curve.direction))
    return curve.at_scores(curve_search.strictest_first(curve, *scores))


def _optimism(choice: Choice, seed: int) -> Floats:
    """For each resample that gives a threshold: how far its sensitivity and specificity there exceed the data's."""
    points = _grid(choice)
    choose = batch_rule(choice.curve, choice.rule, choice.costs, choice.guarantee, points)
    own = np.argmin(np.abs(points.tp - choice.point.tp) + np.abs(points.fp - choice.point.fp))

    def excess(drawn: Resample) -> Floats:
        tpr, fpr = drawn.rates()
        chosen, rows = choose(tpr, fpr), np.arange(len(tpr))
        # The excess at the data's own threshold is 0 on average. Taking it off removes much of the noise.
        gains = [
            rates[rows, chosen] - data[chosen] - (rates[:, own] - data[own])
            for rates, data in ((tpr, points.tpr), (fpr, points.fpr))
        ]
        found = np.column_stack((gains[0], -gains[1]))
        found[np.isnan(found).any(axis=1)] = 0  # clusters were drawn without a class, which says nothing of a limit
        return found[(chosen >= 0) | np.isnan(tpr[:, 0] + fpr[:, 0])]

    return resample(choice.curve, points, excess, RESAMPLES, seed)

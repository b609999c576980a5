"""Intervals at a threshold that a rule chose from the same rows, where the rates look better than they are."""

import numpy as np

from roccore.settings import Methods
from roccore.stats.arrays import Floats
from roccore.stats.cutoffs import Choice
from roccore.stats.design import Design
from roccore.stats.intervals import Interval, design_interval, fixed_interval
from roccore.stats.resampling import Resample, grid, resample
from roccore.stats.validation import batch_rule

RESAMPLES = 200
NEGLIGIBLE_ROWS = 100_000


def chosen_interval(choice: Choice, key: str, methods: Methods) -> Interval:
    """The classic interval, joined with the one around the rates less their optimism."""
    curve, point = choice.curve, choice.point
    classic = fixed_interval(key, curve, point, methods, choice.costs)
    if classic.undefined or min(point.tp, point.fp, point.tn, point.fn) > NEGLIGIBLE_ROWS:
        return classic
    name = ("optimism", choice.rule, choice.costs, choice.guarantee, methods.seed)
    excess = curve.remember(name, lambda: _optimism(choice, methods.seed))
    tpr, fpr = np.clip(np.array([point.tpr, point.fpr]) - excess, 0, 1).tolist()
    design, up, down = Design(curve, point, point.threshold), curve.positives, curve.negatives
    design.cells = [tpr * up, fpr * down, (1 - fpr) * down, (1 - tpr) * up]
    moved = design_interval(key, design, methods, choice.costs)
    low, high = np.fmin(classic.low, moved.low), np.fmax(classic.high, moved.high)
    return Interval(float(low), float(high), "optimism-corrected")


def _optimism(choice: Choice, seed: int) -> Floats:
    """How far a resample's TPR and FPR at its own threshold lie above the data's there, on average."""
    points = grid(choice.curve, around=choice.point)
    choose = batch_rule(choice.curve, choice.rule, choice.costs, choice.guarantee)

    def excess(drawn: Resample) -> Floats:
        tpr, fpr = drawn.rates()
        chosen, rows = choose(tpr, fpr), np.arange(len(tpr))
        found = np.column_stack((tpr[rows, chosen] - points.tpr[chosen], fpr[rows, chosen] - points.fpr[chosen]))
        return found[(chosen >= 0) & ~np.isnan(found).any(axis=1)]

    found = resample(choice.curve, points, excess, RESAMPLES, seed)
    return found.mean(axis=0) if len(found) else np.zeros(2)

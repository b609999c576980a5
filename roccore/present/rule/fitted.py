"""A fitted score's rule as code. It compares the sum z, and so needs no function that a database may lack."""

import math
from dataclasses import replace

from roccore.data.samples.fitted import Formula
from roccore.data.table.table import Table
from roccore.present.rule import code
from roccore.present.rule.sql import Dialect
from roccore.stats.inference.distributions import logistic, logit
from roccore.stats.models.recalibration import NEAREST

_LAST_DIGITS = 1e-9  # a row whose log odds are at the threshold is called positive, however its sum is rounded


def least_z(formula: Formula, probability: float) -> float:
    """Where the score reaches this probability."""
    if formula.steps:
        return next((edge for edge, height in formula.steps if height >= probability), math.inf)
    if not 0 < probability < 1:
        return math.inf if probability >= 1 else -math.inf
    return logit(probability) - _LAST_DIGITS


def python_z(table: Table, formula: Formula) -> list[str]:
    """Lines that work out `z` from `row`."""
    lines = [f"z = {formula.intercept!r}"]
    for each in formula.inputs:
        lines += [f"score = row[{code.python(table.heading(each.column))}]", *code.python_score(each.conversion)]
        if formula.on_logit:
            lines += ["from math import log", f"score = min(max(float(score), {NEAREST}), 1 - {NEAREST})"]
            lines += ["score = log(score / (1 - score))"]
        lines += ["z += score" if each.categories else f"z += {each.coefficient!r} * score"]
    return lines


def sql_value(dialect: Dialect, table: Table, formula: Formula) -> str:
    """An expression that rises with z. A logit is left out here, and undone in `sql_bound`."""
    if formula.on_logit:
        [term] = formula.inputs
        formula = Formula(0.0, (replace(term, coefficient=math.copysign(1, term.coefficient)),))
    return code.sql_log_odds(dialect, table, formula)


def sql_bound(formula: Formula, probability: float) -> float:
    """The least `sql_value` at which the score reaches this probability."""
    if not formula.on_logit:
        return least_z(formula, probability)
    rise, slope = least_z(formula, probability) - formula.intercept, formula.inputs[0].coefficient
    if abs(rise) >= abs(slope * logit(NEAREST)):
        return math.copysign(math.inf, rise)
    return math.copysign(logistic(rise / slope), slope)

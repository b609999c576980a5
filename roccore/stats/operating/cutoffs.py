"""Rules that choose a threshold. A new one is one row of `RULES`, of one of the kinds in `rule_kinds`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from roccore.errors import InputError, WayOut
from roccore.i18n import N_, _
from roccore.settings import Costs
from roccore.stats.core.arrays import Array, Floats
from roccore.stats.core.curve import Counts, Curve, Point, Threshold
from roccore.stats.core.measures import EQUAL_COSTS
from roccore.stats.operating import objectives
from roccore.stats.operating.budgets import Cheapest, MostFound
from roccore.stats.operating.guarantee import error_budget
from roccore.stats.operating.objectives import as_typed
from roccore.stats.operating.rule_kinds import (
    AtLeast,
    EqualErrors,
    FalseNegativeLimit,
    Maximum,
    Parameters,
    PositiveCallLimit,
    Rule,
)

_TOO_FEW_NEGATIVES = N_(
    "Guaranteeing a false positive rate of at most {limit} with confidence {confidence} needs {needed} "
    "negatives, and there are {rows}. Add rows, or choose a looser limit or a lower confidence."
)
_TOO_FEW_FOR_SPECIFICITY = N_(
    "Guaranteeing a specificity of at least {limit} with confidence {confidence} needs {needed} "
    "negatives, and there are {rows}. Add rows, or choose a looser limit or a lower confidence."
)
_TOO_FEW_POSITIVES = N_(
    "Guaranteeing a sensitivity of at least {limit} with confidence {confidence} needs {needed} "
    "positives, and there are {rows}. Add rows, or choose a looser limit or a lower confidence."
)

_ROWS = (
    Maximum(key="youden", name=N_("Best Youden J"), objective=objectives.fewest_errors),
    Maximum(key="top-left", name=N_("Closest to top left"), objective=objectives.nearest_corner),
    Maximum(key="f1", name=N_("Best F1"), objective=objectives.f1, uses_prevalence=True),
    Maximum(key="mcc", name=N_("Best MCC"), objective=objectives.signed_squared_mcc, uses_prevalence=True),
    EqualErrors(key="eer", name=N_("Equal error rates")),
    Cheapest(
        key="cost", name=N_("Lowest cost"), objective=objectives.fewest_errors, uses_prevalence=True, uses_costs=True
    ),
    PositiveCallLimit(
        key="max-fpr",
        name=N_("FPR at most"),
        limit=0.01,
        can_guarantee=True,
        counted=lambda tp, fp: fp,
        budget=lambda curve, given: error_budget(
            curve.negative, as_typed(given.limit), given.guarantee, given.limit, _TOO_FEW_NEGATIVES
        ),
    ),
    FalseNegativeLimit(
        key="min-sensitivity",
        name=N_("Sensitivity at least"),
        limit=0.9,
        can_guarantee=True,
        budget=lambda curve, given: error_budget(
            curve.positive, 1 - as_typed(given.limit), given.guarantee, given.limit, _TOO_FEW_POSITIVES
        ),
    ),
    PositiveCallLimit(
        key="min-specificity",
        name=N_("Specificity at least"),
        limit=0.9,
        can_guarantee=True,
        counted=lambda tp, fp: fp,
        budget=lambda curve, given: error_budget(
            curve.negative, 1 - as_typed(given.limit), given.guarantee, given.limit, _TOO_FEW_FOR_SPECIFICITY
        ),
    ),
    AtLeast(
        key="min-precision",
        name=N_("Precision at least"),
        limit=0.8,
        uses_prevalence=True,
        objective=objectives.precision,
        most_sensitive=True,
        unreachable=N_("No threshold reaches a precision of {limit}. Choose a lower limit."),
    ),
    AtLeast(
        key="min-npv",
        name=N_("NPV at least"),
        limit=0.9,
        uses_prevalence=True,
        held_in_width="npv",
        objective=objectives.npv,
        most_sensitive=False,
        unreachable=N_("No threshold reaches an NPV of {limit}. Choose a lower limit."),
    ),
    MostFound(key="max-flagged", name=N_("Flag at most"), limit=0.1, limit_may_be_count=True, uses_prevalence=True),
    Cheapest(
        key="cost-within-budget",
        name=N_("Lowest cost, flagging at most"),
        limit=0.1,
        limit_may_be_count=True,
        objective=objectives.fewest_errors,
        uses_prevalence=True,
        uses_costs=True,
    ),
)

RULES: dict[str, Rule] = {rule.key: rule for rule in _ROWS}


@dataclass(frozen=True)
class Choice:
    """The threshold that a rule chose on a curve."""

    point: Point
    ties: tuple[Threshold, ...]  # the first few of the other, equally good thresholds
    tie_count: int  # how many others there are
    curve: Curve = field(repr=False, compare=False)
    rule: str = field(repr=False, compare=False)
    costs: Costs = field(repr=False, compare=False)
    guarantee: float | None = field(repr=False, compare=False)


def parse_rule(text: str) -> tuple[str, float | None]:
    """The key and limit of a rule such as "youden" or "max-fpr=0.01"."""
    key, equals, given = (part.strip() for part in text.lower().partition("="))
    if key not in RULES:
        known = ", ".join(rule.key if rule.limit is None else f"{rule.key}={rule.limit}" for rule in RULES.values())
        raise InputError(_("There is no cut-off rule “{rule}”. Choose one of: {rules}.").format(rule=text, rules=known))
    usual = RULES[key].limit
    if not equals:
        return key, usual
    if usual is None:
        raise InputError(_("The rule “{rule}” takes no limit.").format(rule=key), ways_out=[WayOut("cutoff", key)])
    try:
        limit = float(given[:-1] + "e-2" if given.endswith("%") else given)
    except ValueError:
        limit = math.nan
    if RULES[key].limit_may_be_count:
        if not (0 <= limit < 1 or (limit >= 1 and limit.is_integer() and not given.endswith("%"))):
            message = _("The limit of “{rule}” must be a whole number of rows or a share below 100%, not “{limit}”.")
            raise InputError(message.format(rule=key, limit=given), ways_out=[WayOut("cutoff", f"{key}={usual}")])
    elif not 0 <= limit <= 1:
        raise InputError(
            _("The limit of “{rule}” must be a number from 0 to 1, not “{limit}”.").format(rule=key, limit=given),
            ways_out=[WayOut("cutoff", f"{key}={usual}")],
        )
    return key, limit


def check_costs(costs: Costs) -> None:
    if not (0 < costs.false_positive < math.inf and 0 < costs.false_negative < math.inf):
        raise InputError(_("The cost of each kind of error must be a number above 0."))
    if costs.prevalence is not None and not 0 < costs.prevalence < 1:
        raise InputError(_("The prevalence must be above 0 and below 1, such as 0.05 for 5%."))


def choose(curve: Curve, rule: str, *, costs: Costs = EQUAL_COSTS, guarantee: float | None = None) -> Choice:
    """The best of all the curve's thresholds; of equally good ones, the strictest. A limit is never exceeded."""
    key, limit = parse_rule(rule)
    check_costs(costs)
    if not curve.has_both_classes:
        raise InputError(_("Choosing a threshold needs both positive and negative rows."))
    if guarantee is not None and not RULES[key].can_guarantee:
        raise InputError(
            _("A guarantee needs a limit on the false positive rate or on the sensitivity."),
            ways_out=[WayOut("cutoff", "max-fpr=0.05")],
        )
    given = Parameters(limit or 0, costs, guarantee)
    # Caching the `Choice` itself would make a reference cycle, which delays freeing the curve's rows.
    best = curve.cache.get(("cutoff", key, given), lambda: RULES[key].best(curve, given))
    return Choice(*best, curve, rule, costs, guarantee)


def batch_rule(
    curve: Curve, rule: str, costs: Costs, guarantee: float | None, points: Counts | None = None
) -> Callable[[Floats, Floats], Array]:
    """The rule for many resampled curves at once: from rows of TPR and FPR to the chosen point's index, or -1."""
    key, limit = parse_rule(rule)
    return RULES[key].best_of_each(curve, Parameters(limit or 0, costs, guarantee, points))

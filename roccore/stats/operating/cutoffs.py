"""Rules that choose a threshold. A new one is one row of `RULES`."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from roccore.errors import InputError, WayOut
from roccore.i18n import N_, _
from roccore.settings import Costs
from roccore.stats.core import curve_search
from roccore.stats.core.counts import Point
from roccore.stats.core.curve import Curve
from roccore.stats.core.measures import EQUAL_COSTS
from roccore.stats.core.thresholds import Threshold, as_number
from roccore.stats.operating import objectives
from roccore.stats.operating.guarantee import allowed_errors, rows_needed
from roccore.stats.operating.objectives import NOISE, Objective, Quotient, as_typed

LISTED_TIES = 20


@dataclass(frozen=True)
class Rule:
    key: str
    name: str
    limit: float | None = None  # the usual limit, for a rule that takes one
    can_guarantee: bool = False
    quotient: Quotient | None = None  # what it maximises, or holds to its limit
    balanced: bool = False  # counts the two classes equally, whatever their sizes
    stops_at_negatives: bool = False  # may choose a score that no positive has


RULES = {
    rule.key: rule
    for rule in (
        Rule("youden", N_("Best Youden J"), quotient=objectives.fewest_errors, balanced=True),
        Rule("top-left", N_("Closest to top left"), quotient=objectives.nearest_corner, balanced=True),
        Rule("f1", N_("Best F1"), quotient=objectives.f1),
        Rule("mcc", N_("Best MCC"), quotient=objectives.signed_squared_mcc),
        Rule("eer", N_("Equal error rates"), stops_at_negatives=True),
        Rule("cost", N_("Lowest cost"), quotient=objectives.fewest_errors),
        Rule("max-fpr", N_("FPR at most"), 0.01, can_guarantee=True),
        Rule("min-sensitivity", N_("Sensitivity at least"), 0.9, can_guarantee=True),
        Rule("min-precision", N_("Precision at least"), 0.8, quotient=objectives.precision),
    )
}


class _Best(NamedTuple):
    point: Point
    ties: tuple[Threshold, ...] = ()
    tie_count: int = 0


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
        limit = float(given)
    except ValueError:
        limit = math.nan
    if not 0 <= limit <= 1:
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


def positive_share(curve: Curve, key: str, costs: Costs) -> Fraction:
    """How much of the whole the positives count for under a rule."""
    if RULES[key].balanced:
        return Fraction(1, 2)
    if costs.prevalence is None:
        up, down = Fraction(curve.positives), Fraction(curve.negatives)
    else:
        up, down = as_typed(costs.prevalence), 1 - as_typed(costs.prevalence)
    if key == "cost":
        up, down = up * as_typed(costs.false_negative), down * as_typed(costs.false_positive)
    return up / (up + down)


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
    # The curve keeps no `Choice`: that would be a cycle, and its rows would wait for the collector.
    best = curve.cache.get(
        ("cutoff", key, limit, costs, guarantee), lambda: _choose(curve, key, limit, costs, guarantee)
    )
    return Choice(*best, curve, rule, costs, guarantee)


def _choose(curve: Curve, key: str, limit: float | None, costs: Costs, guarantee: float | None) -> _Best:
    quotient = RULES[key].quotient
    if quotient is None:
        if limit is None:
            return _equal_errors(curve)
        errors = error_budget(curve, key, limit, guarantee)
        return _Best((_within_false_positives if key == "max-fpr" else _within_false_negatives)(curve, errors))
    objective = Objective(quotient, positive_share(curve, key, costs))
    if limit is not None:
        score = objectives.last_reaching(curve, objective, limit)
        if score is None:
            raise InputError(
                _("No threshold reaches a precision of {limit}. Choose a lower limit.").format(limit=limit)
            )
        return _Best(curve.at(score))
    best, count = objectives.best_thresholds(curve, objective, LISTED_TIES + 1)
    if not best:
        raise InputError(
            _("“{rule}” is undefined at every threshold, because all scores are equal. Choose another rule.").format(
                rule=_(RULES[key].name)
            ),
            ways_out=[WayOut("cutoff", "youden")],
        )
    return _Best(curve.at(best[0]), tuple(as_number(score, curve.dtype) for score in best[1:]), count - 1)


def _equal_errors(curve: Curve) -> _Best:
    before, after = curve.equal_error_points
    # FNR - FPR before the crossing, less FPR - FNR after it, times both totals.
    excess = (before.fn + after.fn) * curve.negatives - (before.fp + after.fp) * curve.positives
    if abs(excess) <= (NOISE * curve.positives * curve.negatives if curve.weighted else 0):
        return _Best(before, (after.threshold,), 1)
    return _Best(after if excess > 0 else before)


def error_budget(curve: Curve, key: str, limit: float, guarantee: float | None) -> float:
    """The most false positives that "max-fpr" allows, or false negatives that "min-sensitivity" does."""
    on_negatives = key == "max-fpr"
    total = curve.negatives if on_negatives else curve.positives
    rate = as_typed(limit) if on_negatives else 1 - as_typed(limit)
    if guarantee is None:
        return float(rate) * total * (1 + NOISE) if curve.weighted else math.floor(rate * int(total))
    if not 0 < guarantee < 1:
        raise InputError(_("The guarantee must be above 0 and below 1."), ways_out=[WayOut("guarantee", "0.95")])
    if curve.clustered:
        raise InputError(_("A guarantee needs independent rows, and these are clustered. Leave the guarantee out."))
    weights = (curve.negative if on_negatives else curve.positive).weights
    if weights is not None:
        raise InputError(_("A guarantee cannot hold under sampling weights. Leave out the guarantee or the weights."))
    if rate == 0:
        raise InputError(_("No number of rows can guarantee that there will be no errors. Choose a looser limit."))
    errors = allowed_errors(int(total), float(rate), guarantee)
    if errors is None:
        message = (
            _(
                "Guaranteeing a false positive rate of at most {limit} with confidence {confidence} needs {needed} "
                "negatives, and there are {rows}. Add rows, or choose a looser limit or a lower confidence."
            )
            if on_negatives
            else _(
                "Guaranteeing a sensitivity of at least {limit} with confidence {confidence} needs {needed} "
                "positives, and there are {rows}. Add rows, or choose a looser limit or a lower confidence."
            )
        )
        needed = rows_needed(float(rate), guarantee)
        raise InputError(message.format(limit=limit, confidence=guarantee, needed=needed, rows=total))
    return errors


def _before(curve: Curve, score: Any) -> Point:
    return curve.most_lenient if score is None else curve.step(score, -1)


def _within_false_positives(curve: Curve, errors: float) -> Point:
    """The most true positives, and for those the fewest false positives."""
    last = _before(curve, curve_search.first_score(curve, lambda tp, fp: fp > errors))
    rows = curve.rows_called(last.threshold)[0]
    return curve.at(curve.positive.leading(curve.direction)[rows - 1]) if rows else curve.strictest


def _within_false_negatives(curve: Curve, errors: float) -> Point:
    """The fewest false positives, and for those the most true positives."""
    if errors >= curve.positives:
        return _within_false_positives(curve, 0)
    first = curve_search.first_score(curve, lambda tp, fp: curve.positives - tp <= errors)
    return _within_false_positives(curve, curve.at(first).fp)

"""Each requirement, judged on every curve, group and frozen set. Slow."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from roccore.analysis import Analysis, OperatingPoint, Result, comparing, point_intervals
from roccore.analysis.requirements import Requirement, unknown_measure
from roccore.i18n import _
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.chance import auc_p
from roccore.stats.inference.compare import Comparison
from roccore.stats.inference.intervals import Interval
from roccore.stats.inference.partial import partial_auc
from roccore.stats.inference.partial_interval import partial_interval
from roccore.tasks import checkpoint

Reading = tuple[float, str]  # a value, and why it is NaN if it is


@dataclass(frozen=True)
class Check:
    requirement: Requirement
    result: Result
    value: float
    undefined: str

    @property
    def met(self) -> bool:
        return self.requirement.is_met(self.value)


def checks(analysis: Analysis) -> list[Check]:
    found = []
    for requirement in map(Requirement.parse, analysis.settings.requirements):
        for result, (value, reason) in _readings(analysis, requirement):
            checkpoint()
            why = (reason or _("This curve has no such value.")) if math.isnan(value) else ""
            found.append(Check(requirement, result, value, why))
    return found


def verdict(found: list[Check]) -> str:
    unmet = sum(not check.met for check in found)
    text = _("Failed. Checks not met: {unmet} of {count}.") if unmet else _("Passed. Checks met: {count} of {count}.")
    return text.format(unmet=unmet, count=len(found))


def _readings(analysis: Analysis, requirement: Requirement) -> Iterator[tuple[Result, Reading]]:
    results = (*analysis.with_groups, *analysis.validation)
    if not requirement.difference:
        yield from ((result, _reading(analysis, requirement, result)) for result in results)
        return
    reference = comparing.reference(analysis)
    others = [result for result in results if reference and result.key != reference.key]
    if not (reference and others):  # or the gate would pass with nothing checked
        yield analysis.active, (math.nan, _("A difference needs a reference score and another score."))
        return
    comparable = {a.key for a, b in comparing.curve_pairs(analysis) if b is reference}
    references = {(each.group, each.validation): each for each in results if each.key == reference.key}
    for result in others:
        other = references.get((result.group, result.validation))
        if other is None or result.key not in comparable:
            yield result, (math.nan, _("The reference has no curve that compares with this one."))
        elif requirement.key != "auc":
            (ours, why), (theirs, why_theirs) = (_reading(analysis, requirement, each) for each in (result, other))
            yield result, (ours - theirs, why or why_theirs)
        elif not (result.has_both_classes and other.has_both_classes):
            yield result, (math.nan, _one_class())
        else:
            test = comparing.area_difference(analysis, result, other)
            yield result, _end(test, requirement) if requirement.end else (test.difference, _(test.undefined))


def _reading(analysis: Analysis, requirement: Requirement, result: Result) -> Reading:
    key, curve, settings = requirement.key, result.curve, analysis.settings
    if key in MEASURES:
        at = _point(analysis, result)
        if requirement.end:
            choice = None if result.validation else analysis.choice_of(result.key)
            return _end(point_intervals.interval(analysis, at, key, choice), requirement)
        return float(MEASURES[key].value(at.point, settings.costs)), _(MEASURES[key].undefined)
    if key in ("tp", "fp", "tn", "fn", "threshold"):
        return float(getattr(_point(analysis, result).point, key)), ""
    sample = result.sample
    sizes = {"positives": sample.positives, "negatives": sample.negatives, "excluded": sample.account.left_out}
    if key in sizes:
        return float(sizes[key]), ""
    if not result.has_both_classes:
        return math.nan, _one_class()
    if "." in key:
        return _of_part(analysis, requirement, result), ""
    if key == "partial_auc":
        if settings.partial is None:
            return math.nan, _("No range is set for a partial AUC.")
        if requirement.end:
            return _end(partial_interval(curve, settings.partial, settings.methods), requirement)
        return partial_auc(curve, settings.partial).raw, ""
    if requirement.end:
        return _end(analysis.auc_interval(result), requirement)
    return float(auc_p(curve) if key == "auc_p" else getattr(curve, key)), ""


def _point(analysis: Analysis, result: Result) -> OperatingPoint:
    return analysis.frozen_point(result) if result.validation else analysis.operating_of(result)


def _end(interval: Interval | Comparison, requirement: Requirement) -> Reading:
    return float(interval.low if requirement.end == "low" else interval.high), _(interval.undefined)


def _one_class() -> str:
    return _("These rows have only one class.")


def _of_part(analysis: Analysis, requirement: Requirement, result: Result) -> float:
    """A number from the JSON of the section that has the part's name."""
    part, _dot, name = requirement.key.partition(".")
    values = import_module(f"roccore.present.sections.{part}").SECTION.curve_json(analysis, result).get(part)
    if not values:
        return math.nan
    numbers = {key: value for key, value in values.items() if isinstance(value, int | float | None)}
    if name not in numbers:
        raise unknown_measure(str(requirement), [f"{part}.{key}" for key in numbers])
    return math.nan if (value := numbers[name]) is None else float(value)

"""Columns that several tables share, and their values."""

from collections.abc import Iterable, Mapping, Sequence

from roccore.analysis import Analysis, OperatingPoint, point_intervals
from roccore.i18n import _
from roccore.present.matrix_cells import CELLS
from roccore.present.sheet import Field, Kind, Term, Value
from roccore.present.text import joining, numbers, prevalence
from roccore.stats.core.measures import MEASURES
from roccore.stats.core.thresholds import EXACT_INTEGERS
from roccore.stats.inference.intervals import METHOD_NAMES, Interval
from roccore.stats.operating.cutoffs import Choice

RATES = ("sensitivity", "specificity", "ppv", "npv")


def interval_fields(analysis: Analysis, prefix: str = "", kind: Kind = "rate") -> list[Field]:
    heading = _("{level} interval").format(level=numbers.level(analysis.settings.methods.level))
    return [Field(f"{prefix}low", heading, kind), Field(f"{prefix}high", "", kind)]


def ends(interval: Interval | None) -> list[Value]:
    return [None, None] if interval is None else [interval.low, interval.high]


def method_names(intervals: Iterable[Interval | None]) -> str:
    return joining.clauses(dict.fromkeys(method_term(each.method) for each in intervals if each))


def method_term(method: str) -> Term:
    return Term(method, _(METHOD_NAMES[method]))


def measure_term(key: str) -> Term:
    return Term(key, _(MEASURES[key].name))


def threshold_value(operating: OperatingPoint) -> Value:
    """For programs it is exact: a number where a float can hold it, and otherwise its text."""
    result, threshold = operating.result, operating.point.threshold
    is_number = not result.sample.levels and abs(threshold) < EXACT_INTEGERS
    text = result.threshold_text(threshold)
    exact = threshold if is_number else text
    return exact if operating.threshold_text == text else Term(exact, operating.threshold_text)


def defined(interval: Interval) -> Interval | None:
    return None if interval.undefined else interval


def interval_kind(analysis: Analysis, choice: Choice | None) -> Term:
    if point_intervals.allows_for(analysis, choice):
        return Term("chosen", _("Allow for the choice"))
    return Term("fixed", _("Classic"))


def interval_note(analysis: Analysis, choice: Choice | None) -> str:
    if point_intervals.allows_for(analysis, choice):
        return _("Intervals allow for the chosen threshold.")
    if choice:
        return _("Classic intervals, which ignore the choice.")
    return _("Classic intervals, for a fixed threshold.")


def missing_intervals(intervals: Mapping[str, Interval]) -> list[str]:
    """Why measures that have a value have no interval."""
    by_reason: dict[str, list[str]] = {}
    for key, interval in intervals.items():
        reason = interval.undefined
        if reason and reason != MEASURES[key].undefined:
            by_reason.setdefault(reason, []).append(_(MEASURES[key].name))
    text = _("No interval for {measures}. {reason}")
    return [text.format(measures=joining.items(names), reason=_(reason)) for reason, names in by_reason.items()]


def point_fields(analysis: Analysis, measures: Sequence[str] = RATES, *, intervals: bool = False) -> list[Field]:
    costs = analysis.settings.costs
    short = {"sensitivity": _("Sens."), "specificity": _("Spec."), "ppv": _("PPV"), "npv": _("NPV")}
    fields = [Field("threshold", _("Threshold"), "threshold")]
    fields += [Field(key, cell.letters, "count") for key, cell in CELLS.items()]
    for key in measures:
        fields.append(Field(key, prevalence.measure_name(key, costs, short[key]), "rate"))
        fields += interval_fields(analysis, f"{key}_") if intervals else []
    fields += [Field("intervals", _("Intervals"))] if intervals else []
    return fields + prevalence.fields(measures, costs)


def point_values(
    analysis: Analysis,
    operating: OperatingPoint,
    measures: Sequence[str] = RATES,
    *,
    intervals: bool = False,
    choice: Choice | None = None,
) -> list[Value]:
    """`choice` is what gave the point its threshold, if a rule did."""
    point, costs = operating.point, analysis.settings.costs
    values = [threshold_value(operating), *(cell.count(point) for cell in CELLS.values())]
    for key in measures:
        values.append(float(MEASURES[key].value(point, costs)))
        values += ends(defined(point_intervals.interval(analysis, operating, key, choice))) if intervals else []
    values += [interval_kind(analysis, choice)] if intervals else []
    return values + [costs.prevalence for _field in prevalence.fields(measures, costs)]

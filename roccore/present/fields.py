"""Runs of fields, with their values, that several tables have in common."""

from collections.abc import Iterable, Sequence

from roccore.analysis import Analysis, Operating
from roccore.i18n import _
from roccore.present import joining, numbers
from roccore.present.cells import CELLS
from roccore.present.sheet import Field, Kind, Term, Value
from roccore.stats.intervals import METHOD_NAMES, Interval, measure_interval
from roccore.stats.measures import MEASURES
from roccore.stats.thresholds import EXACT_INTEGERS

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


def threshold_value(operating: Operating) -> Value:
    """For programs it is exact: a number where a float can hold it, and otherwise its text."""
    result, threshold = operating.result, operating.point.threshold
    is_number = not result.sample.levels and abs(threshold) < EXACT_INTEGERS
    text = result.threshold_text(threshold)
    exact = threshold if is_number else text
    return exact if operating.threshold_text == text else Term(exact, operating.threshold_text)


def interval_at(analysis: Analysis, operating: Operating, key: str) -> Interval | None:
    settings = analysis.settings
    return measure_interval(key, operating.result.curve, operating.point, settings.methods, settings.costs)


def point_fields(analysis: Analysis, measures: Sequence[str] = RATES, *, intervals: bool = False) -> list[Field]:
    short = {"sensitivity": _("Sens."), "specificity": _("Spec."), "ppv": _("PPV"), "npv": _("NPV")}
    fields = [Field("threshold", _("Threshold"), "threshold")]
    fields += [Field(key, cell.letters, "count") for key, cell in CELLS.items()]
    for key in measures:
        fields.append(Field(key, short[key], "rate"))
        fields += interval_fields(analysis, f"{key}_") if intervals else []
    return fields


def point_values(
    analysis: Analysis, operating: Operating, measures: Sequence[str] = RATES, *, intervals: bool = False
) -> list[Value]:
    point = operating.point
    values = [threshold_value(operating), *(cell.count(point) for cell in CELLS.values())]
    for key in measures:
        values.append(float(MEASURES[key].value(point, analysis.settings.costs)))
        values += ends(interval_at(analysis, operating, key)) if intervals else []
    return values

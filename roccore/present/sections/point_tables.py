"""Tables about operating points. They follow a drag; only intervals that allow for a chosen threshold are slow."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from roccore.analysis import Analysis, Operating, edits, point_intervals
from roccore.i18n import _
from roccore.present.fields import (
    RATES,
    defined,
    ends,
    interval_fields,
    interval_note,
    method_names,
    method_term,
    missing_intervals,
    point_fields,
    point_values,
    threshold_value,
)
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import prevalence
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.fixed_rates import ENOUGH_ERRORS, tpr_at_fpr


def matrix(operating: Operating) -> Sheet:
    point = operating.point
    return Sheet(
        "matrix",
        _("Positive when {condition}").format(condition=operating.condition),
        [
            Field("truth", _("Truth")),
            Field("called_positive", _("Called positive"), "count"),
            Field("called_negative", _("Called negative"), "count"),
        ],
        [[_("Truly positive"), point.tp, point.fn], [_("Truly negative"), point.fp, point.tn]],
    )


def measures(
    analysis: Analysis, keys: Sequence[str] = tuple(MEASURES), at: Operating | None = None, *, waiting: bool = False
) -> Sheet:
    """At the marker, unless `at` is another score's threshold. `waiting` leaves the intervals for later."""
    operating, costs = at or analysis.operating, analysis.settings.costs
    choice, target = analysis.choice_of(operating.result.key), prevalence.fields(keys, costs)
    rows: list[list[Value]] = []
    hints, undefined = [], []
    found = {} if waiting else point_intervals.intervals(analysis, operating, keys, choice)
    for key in keys:
        measure = MEASURES[key]
        value = float(measure.value(operating.point, costs))
        interval = None if waiting else defined(found[key])
        method = method_term(interval.method) if interval else ""
        name, span = Term(key, prevalence.measure_name(key, costs)), ["…", None] if waiting else ends(interval)
        rows.append([name, value, *span, method, *(prevalence.of(key, costs) for _field in target)])
        hints.append(_(measure.explanation) + ("\n" + _("Interval: {method}.").format(method=method) if method else ""))
        if math.isnan(value):
            text = _("{measure} is undefined. {reason}")
            undefined.append(text.format(measure=_(measure.name), reason=_(measure.undefined)))
    return Sheet(
        "measures",
        _("Measures at {condition}").format(condition=operating.condition),
        [
            Field("measure", _("Measure")),
            Field("value", _("Value"), "number"),
            *interval_fields(analysis, kind="number"),
            Field("method", _("Interval method")),
            *target,
        ],
        rows,
        _lines([interval_note(analysis, choice), prevalence.note(keys, costs), *undefined, *missing_intervals(found)]),
        hints,
    )


def measures_so_far(analysis: Analysis) -> Sheet:
    return measures(analysis, waiting=not point_intervals.ready(analysis))


def _lines(notes: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, notes)))


def groups(analysis: Analysis, *, active_only: bool = False, intervals: bool = True) -> Sheet | None:
    """Each group at its score's one threshold. `active_only` is the lean form that follows a drag."""
    keys = [analysis.active.key] if active_only else list(analysis.groups)
    results = [result for key in keys for result in analysis.groups.get(key, ())]
    if not results:
        return None
    shown, intervals = RATES[: 2 if active_only else 4], intervals and not active_only
    rows: list[list[Value]] = []
    notes: list[str] = []
    for result in results:
        at, choice = analysis.operating_of(result), analysis.choice_of(result.key)
        values = point_values(analysis, at, shown, intervals=intervals, choice=choice)
        rows.append([analysis.known[result.key].name, result.group, *values])
        notes += missing_intervals(point_intervals.intervals(analysis, at, shown, choice)) if intervals else []
    if not all(each.has_both_classes for each in results):
        notes.append(_("A rate is undefined where a group lacks its class."))
    return Sheet(
        "groups",
        _("Groups at the shared threshold"),
        [Field("score", _("Score")), Field("group", _("Group")), *point_fields(analysis, shown, intervals=intervals)],
        rows,
        _lines(notes),
    )


def pins(analysis: Analysis) -> Sheet | None:
    if not analysis.settings.pins:
        return None
    pinned = analysis.pins
    return Sheet(
        "pins",
        _("Pinned thresholds"),
        [Field("pin", _("Pin")), Field("score", _("Score")), *point_fields(analysis)],
        [[pin.name, at.result.name, *point_values(analysis, at)] for pin, at in pinned],
        hints=[f"{pin.name}\n{at.condition}" for pin, at in pinned],
        edits=[partial(edits.at_pin, pin=pin) for pin, _at in pinned],
    )


def holdout(analysis: Analysis, *, intervals: bool = True) -> Sheet | None:
    frozen = analysis.frozen
    if frozen is None:
        return None
    rows: list[list[Value]] = []
    notes = [_("The threshold comes from the first file and is applied unchanged to the second.")]
    for at in frozen:
        choice = point_intervals.kept_choice(analysis, at) if intervals else None
        rows.append([at.result.dataset.name, *point_values(analysis, at, intervals=intervals, choice=choice)])
        notes += missing_intervals(point_intervals.intervals(analysis, at, RATES, choice)) if intervals else []
    return Sheet(
        "holdout",
        _("Frozen at {condition}").format(condition=frozen[0].condition),
        [Field("file", _("File")), *point_fields(analysis, intervals=intervals)],
        rows,
        _lines(notes),
    )


def fixed_rates(analysis: Analysis) -> Sheet:
    result = analysis.active
    found = tpr_at_fpr(result.curve, methods=analysis.settings.methods)
    return Sheet(
        "fixed-rates",
        _("TPR at fixed false positive rates"),
        [
            Field("fpr_limit", _("FPR at most"), "limit"),
            Field("threshold", _("Threshold"), "threshold"),
            Field("fp", "FP", "count"),
            Field("tpr", "TPR", "rate"),
            *interval_fields(analysis),
            Field("remark", _("Remark")),
        ],
        [
            [
                row.fpr,
                threshold_value(analysis.operating_at(result, row.threshold)),
                row.point.fp,
                row.tpr,
                *ends(row.interval),
                Term("too-few-errors", _("too few errors")) if row.too_few_errors else "",
            ]
            for row in found
        ],
        _("Intervals: {method}. A rate that rests on fewer than {count} errors is marked.").format(
            method=method_names(row.interval for row in found) or _("undefined"), count=ENOUGH_ERRORS
        ),
        edits=[partial(edits.with_rule, cutoff=f"max-fpr={row.fpr}") for row in found],
    )

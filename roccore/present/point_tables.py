"""Tables about operating points. They are quick enough to follow a drag."""

import math
from collections.abc import Sequence

from roccore.analysis import Analysis, Operating
from roccore.i18n import _
from roccore.present import joining, numbers
from roccore.present.fields import (
    ends,
    interval_at,
    interval_fields,
    measure_term,
    method_names,
    method_term,
    point_fields,
    point_values,
    threshold_value,
)
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.stats.measures import MEASURES
from roccore.stats.rates import ENOUGH_ERRORS, tpr_at_fpr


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


def measures(analysis: Analysis, keys: Sequence[str] = tuple(MEASURES), at: Operating | None = None) -> Sheet:
    """At the marker, unless `at` is another point."""
    operating, costs = at or analysis.operating, analysis.settings.costs
    intervals = [interval_at(analysis, operating, key) for key in keys]
    rows: list[list[Value]] = []
    hints = []
    for key, interval in zip(keys, intervals, strict=True):
        measure, method = MEASURES[key], method_term(interval.method) if interval else ""
        rows.append([measure_term(key), float(measure.value(operating.point, costs)), *ends(interval), method])
        hints.append(_(measure.explanation) + ("\n" + _("Interval: {method}.").format(method=method) if method else ""))
    return Sheet(
        "measures",
        _("Measures at {condition}").format(condition=operating.condition),
        [
            Field("measure", _("Measure")),
            Field("value", _("Value"), "number"),
            *interval_fields(analysis, kind="number"),
            Field("method", _("Interval method")),
        ],
        rows,
        caveats(analysis, keys, operating),
        hints,
    )


def caveats(analysis: Analysis, keys: Sequence[str], at: Operating | None = None) -> str:
    """Why a measure is undefined, and which are not at the data's own prevalence."""
    costs, point = analysis.settings.costs, (at or analysis.operating).point
    chosen = [MEASURES[key] for key in keys]
    lines = []
    if costs.prevalence is not None and (moved := [_(each.name) for each in chosen if each.uses_prevalence]):
        text = _("At a prevalence of {prevalence}: {measures}.")
        lines.append(text.format(prevalence=numbers.level(costs.prevalence), measures=joining.items(moved)))
    for measure in chosen:
        if math.isnan(measure.value(point, costs)):
            lines.append(
                _("{measure} is undefined. {reason}").format(measure=_(measure.name), reason=_(measure.undefined))
            )
    return "\n".join(lines)


def groups(analysis: Analysis, *, active_only: bool = False) -> Sheet | None:
    """Each group at its score's one threshold. `active_only` is the lean form that follows a drag."""
    keys = [analysis.active.key] if active_only else list(analysis.groups)
    results = [result for key in keys for result in analysis.groups.get(key, ())]
    if not results:
        return None
    shown = ("sensitivity", "specificity", "ppv", "npv")[: 2 if active_only else 4]
    return Sheet(
        "groups",
        _("Groups at the shared threshold"),
        [
            Field("score", _("Score")),
            Field("group", _("Group")),
            *point_fields(analysis, shown, intervals=not active_only),
        ],
        [
            [
                analysis.known[result.key].name,
                result.group,
                *point_values(analysis, analysis.operating_of(result), shown, intervals=not active_only),
            ]
            for result in results
        ],
        ""
        if all(each.has_both_classes for each in results)
        else _("A rate is undefined where a group lacks its class."),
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
    )


def holdout(analysis: Analysis) -> Sheet | None:
    frozen = analysis.frozen
    if frozen is None:
        return None
    return Sheet(
        "holdout",
        _("Frozen at {condition}").format(condition=frozen[0].condition),
        [Field("file", _("File")), *point_fields(analysis, intervals=True)],
        [[at.result.dataset.name, *point_values(analysis, at, intervals=True)] for at in frozen],
        _("The threshold comes from the first file and is applied unchanged to the second."),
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
    )

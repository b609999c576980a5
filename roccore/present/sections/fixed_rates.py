"""Fixed FPR: the true positive rate at false positive rates from 0.1 down to one in a million."""

import math
from collections.abc import Iterator
from functools import partial

from roccore.analysis import Analysis, Result, edits
from roccore.i18n import N_, _
from roccore.present.fields import ends, interval_fields, method_names, threshold_value
from roccore.present.json_values import Json, threshold_json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term
from roccore.present.text import estimates, numbers
from roccore.stats.inference.fixed_rates import ENOUGH_ERRORS, tpr_at_fpr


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


def _in_paper(analysis: Analysis) -> Sheet:
    return estimates.for_paper(fixed_rates(analysis), analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    """At the strictest limit that rests on enough errors."""
    active, methods = analysis.active, analysis.settings.methods
    if sound := [row for row in tpr_at_fpr(active.curve, methods=methods) if not row.too_few_errors]:
        row = min(sound, key=lambda each: each.fpr)
        low, high = (row.interval.low, row.interval.high) if row.interval else (math.nan, math.nan)
        rate = estimates.in_words(row.tpr, low, high, methods.level, numbers.percent)
        text = _("At a false positive rate of at most {limit}, the true positive rate of {score} was {rate}.")
        yield text.format(limit=numbers.level(row.fpr), score=active.name, rate=rate)


def _curve_json(analysis: Analysis, result: Result) -> Json:
    if not result.has_both_classes:
        return {}
    rows = [
        {
            "fpr": row.fpr,
            "threshold": threshold_json(result, row.threshold),
            "tpr": row.tpr,
            "ci": row.interval and [row.interval.low, row.interval.high],
            "too_few_errors": row.too_few_errors,
        }
        for row in tpr_at_fpr(result.curve, methods=analysis.settings.methods)
    ]
    return {"tpr_at_fpr": rows}


SECTION = Section(
    "fixed-rates",
    N_("Fixed FPR"),
    (
        Table(
            "fixed-rates",
            N_("TPR at fixed FPR"),
            fixed_rates,
            "with-curves",
            printed=fixed_rates,
            click_hint=N_("Click a row to move the threshold there."),
        ),
    ),
    curve_json=_curve_json,
    on_request=True,
    requested_by=lambda settings: settings.display.has_small_rates,
    view="det",
    paper=Paper((_in_paper,), _results),
)

"""Will it hold? The rule chooses again on bootstrap resamples, and is tried on the rows left out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from roccore.analysis import Analysis, Result
from roccore.i18n import N_, _
from roccore.present.fields import measure_term, method_term, threshold_value
from roccore.present.json_values import Json, outcome_json, threshold_json
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet
from roccore.present.text import joining, numbers, phrases

if TYPE_CHECKING:
    from roccore.stats.inference.validation import Validation


def _validate(analysis: Analysis, result: Result) -> "Validation":
    from roccore.stats.inference.validation import validate

    settings = analysis.settings
    return validate(
        result.curve, settings.cutoff, costs=settings.costs, guarantee=settings.guarantee, methods=settings.methods
    )


def validation(analysis: Analysis) -> Sheet | None:
    """For files, with the spread of the thresholds in columns. None for a threshold that was set by hand."""
    result = analysis.active
    if analysis.choice_of(result.key) is None:
        return None
    sheet, found = rule_validation(analysis), _validate(analysis, result)
    level = numbers.level(analysis.settings.methods.level)
    spread = (found.threshold_median, found.threshold_low, found.threshold_high)
    cells = [threshold_value(analysis.operating)]
    cells += [threshold_value(analysis.operating_at(result, each)) if found.resamples else None for each in spread]
    fields = [
        Field("threshold", _("Threshold"), "threshold"),
        Field("threshold_median", _("Median on resamples"), "threshold"),
        Field("threshold_low", _("Middle {level} of thresholds").format(level=level), "threshold"),
        Field("threshold_high", "", "threshold"),
    ]
    return replace(sheet, fields=[*sheet.fields, *fields], rows=[[*row, *cells] for row in sheet.rows])


def rule_validation(analysis: Analysis) -> Sheet:
    result, settings = analysis.active, analysis.settings
    found = _validate(analysis, result)
    note = _(found.undefined) or _(
        "The rule chose a threshold again in each of {count} resamples, and each was tried on the rows that its "
        "resample left out (out-of-bag). {level} of those thresholds lie from {low} to {high}, with median {median}. "
        "Method: {method}, seed {seed}."
    ).format(
        count=numbers.count(found.resamples),
        level=numbers.level(settings.methods.level),
        low=analysis.operating_at(result, found.threshold_low).threshold_text,
        high=analysis.operating_at(result, found.threshold_high).threshold_text,
        median=analysis.operating_at(result, found.threshold_median).threshold_text,
        method=method_term(found.method),
        seed=settings.methods.seed,
    )
    return Sheet(
        "validation",
        _("{rule}, chosen again on resamples").format(rule=phrases.rule(settings)),
        [
            Field("measure", _("Measure")),
            Field("apparent", _("On this data"), "rate"),
            Field("out_of_bag", _("Out-of-bag"), "rate"),
        ],
        [
            [measure_term("sensitivity"), found.apparent_sensitivity, found.out_of_bag_sensitivity],
            [measure_term("specificity"), found.apparent_specificity, found.out_of_bag_specificity],
        ],
        note,
    )


def _in_window(analysis: Analysis) -> Sheet:
    sheet = rule_validation(analysis)
    if analysis.choice_of(analysis.active.key):
        return sheet
    by_hand = _("You set the threshold by hand. The table is about the rule, not about your threshold.")
    return replace(sheet, note=joining.lines((by_hand, sheet.note)))


def _curve_json(analysis: Analysis, result: Result) -> Json:
    if result.group is not None or not analysis.choice_of(result.key):
        return {}
    found = outcome_json(_validate(analysis, result))
    thresholds = {key: threshold_json(result, value) for key, value in found.items() if key.startswith("threshold")}
    return {"validation": found | thresholds}


def _methods(analysis: Analysis) -> Iterator[str]:
    if analysis.choice_of(analysis.active.key):
        yield _(
            "To measure the optimism for “{score}”, the rule chose again in each of {count} bootstrap resamples and "
            "was tried on the rows left out of each."
        ).format(score=analysis.active.name, count=numbers.count(analysis.settings.methods.resamples))


SECTION = Section(
    "validation",
    N_("Will it hold?"),
    (
        Table(
            "validation",
            N_("The rule on resamples"),
            validation,
            "after-drag",
            in_window=_in_window,
            printed=rule_validation,
        ),
    ),
    curve_json=_curve_json,
    methods=_methods,
    on_request=True,
)

"""Tables about whole curves. They take passes over the data, so the window asks for them in the background."""

from dataclasses import replace
from functools import partial as bind

from roccore.analysis import Analysis, Result, edits
from roccore.data.table.column_names import listed
from roccore.i18n import _
from roccore.present.fields import (
    ends,
    interval_fields,
    measure_term,
    method_names,
    method_term,
    point_fields,
    point_values,
    threshold_value,
)
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import joining, numbers, phrases
from roccore.stats.inference.partial import partial_auc
from roccore.stats.inference.validation import Validation, validate
from roccore.stats.models.calibration import calibration as calibrate


def summary(analysis: Analysis) -> Sheet:
    partial = analysis.settings.partial
    results = analysis.with_groups
    intervals = [analysis.auc_interval(result) for result in results]
    directions = {"higher": _("higher"), "lower": _("lower")}
    rows: list[list[Value]] = []
    for result, interval in zip(results, intervals, strict=True):
        curve, sample = result.curve, result.sample
        part = partial and partial_auc(curve, partial)
        rows.append(
            [
                *(result.name, sample.positive, Term(result.direction, directions[result.direction])),
                *(sample.positives, sample.negatives, sample.account.left_out),
                *(curve.auc, *ends(interval), curve.auc_se, *ends(analysis.auc_interval(result, "delong"))),
                *(curve.average_precision, curve.eer),
                *((part.raw, part.standardised) if part else ()),
                *point_values(analysis, analysis.operating_of(result)),
            ]
        )
    fields = [
        Field("curve", _("Curve")),
        Field("positive", _("Positive class")),
        Field("direction", _("Direction")),
        Field("positives", _("Positives"), "count"),
        Field("negatives", _("Negatives"), "count"),
        Field("excluded", _("Left out"), "count"),
        Field("auc", _("AUC"), "rate"),
        *interval_fields(analysis, "auc_"),
        Field("auc_se", _("Standard error"), "rate"),
        Field("auc_delong_low", _("Classic DeLong interval"), "rate"),
        Field("auc_delong_high", "", "rate"),
        Field("average_precision", _("Average precision"), "rate"),
        Field("eer", _("Equal error rate"), "rate"),
    ]
    if partial:
        fields += [
            Field("partial_auc", _("Partial AUC"), "rate"),
            Field("partial_auc_standardised", _("Partial AUC, McClish"), "rate"),
        ]
    note = _("AUC interval: {method}.").format(method=method_names(intervals))
    return Sheet(
        "summary",
        _("Summary"),
        [*fields, *point_fields(analysis)],
        rows,
        note,
        edits=[bind(edits.activated, key=result.key) for result in results],
    )


def area(analysis: Analysis, result: Result | None = None) -> Sheet:
    """One curve's summaries, a row each; the active curve's unless `result` is another."""
    result = result or analysis.active
    curve, partial = result.curve, analysis.settings.partial
    chosen, classic = analysis.auc_interval(result), analysis.auc_interval(result, "delong")
    area_hint = _("The chance that a positive row outranks a negative one; also C statistic or concordance.")
    classic_hint = _("The interval that pROC and most other tools print. It is too narrow on small samples.")
    rows: list[tuple[str, float, list[Value], str]] = [
        (_("AUC"), curve.auc, ends(chosen), area_hint),
        (_("Classic DeLong"), curve.auc, ends(classic), classic_hint),
        (_("Standard error"), curve.auc_se, ends(None), _("DeLong's standard error of the AUC.")),
        (
            _("Average precision"),
            curve.average_precision,
            ends(None),
            _("Precision averaged over the positives; also the area under the precision–recall curve."),
        ),
        (
            _("Equal error rate"),
            curve.eer,
            ends(None),
            _("The rate at which false positives and false negatives are equally likely; also crossover rate."),
        ),
    ]
    notes = [_(chosen.undefined) or _("AUC interval: {method}.").format(method=method_names([chosen]))]
    if partial:
        part = partial_auc(curve, partial)
        scaled_hint = _("The partial AUC rescaled so that chance is 0.5 and a perfect score is 1.")
        rows.append((_("Partial AUC"), part.raw, ends(None), _("The area under the chosen part of the curve.")))
        rows.append((_("Partial AUC, McClish"), part.standardised, ends(None), scaled_hint))
        template = (
            _("Partial AUC over specificity {low} to {high}.")
            if partial.focus == "specificity"
            else _("Partial AUC over sensitivity {low} to {high}.")
        )
        notes.append(template.format(low=numbers.level(partial.low), high=numbers.level(partial.high)))
    return Sheet(
        "area",
        _("The whole curve"),
        [Field("measure", _("Measure")), Field("value", _("Value"), "rate"), *interval_fields(analysis)],
        [[name, value, *interval] for name, value, interval, _hint in rows],
        joining.sentences(notes),
        [hint for *_cells, hint in rows],
    )


def validated(analysis: Analysis, result: Result) -> Validation:
    settings = analysis.settings
    return validate(
        result.curve, settings.cutoff, costs=settings.costs, guarantee=settings.guarantee, methods=settings.methods
    )


def validation(analysis: Analysis) -> Sheet | None:
    """Only where the rule chose the marker's threshold. The threshold's spread is in cells too."""
    result = analysis.active
    if analysis.choice_of(result.key) is None:
        return None
    sheet, found = rule_validation(analysis), validated(analysis, result)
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
    found = validated(analysis, result)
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


def calibration(analysis: Analysis) -> Sheet | None:
    results = [result for result in analysis.results if result.curve.is_probability]
    if not results:
        return None
    fits = [calibrate(result.curve, analysis.settings.methods.level) for result in results]
    others = [result.name for result in analysis.results if result not in results]
    left_out = _("Left out, as they are not probabilities: {scores}.").format(scores=listed(others))
    return Sheet(
        "calibration",
        _("Calibration"),
        [
            Field("curve", _("Curve")),
            Field("brier", _("Brier score"), "rate"),
            Field("slope", _("Slope"), "rate"),
            Field("intercept", _("Intercept"), "rate"),
        ],
        [[result.name, fit.brier, fit.slope, fit.intercept] for result, fit in zip(results, fits, strict=True)],
        joining.sentences(
            [
                _("Slope and intercept: logistic regression of the truth on the score's logit."),
                *dict.fromkeys(_(fit.undefined) for fit in fits if fit.undefined),
                *([left_out] if others else []),
            ]
        ),
    )


def account(analysis: Analysis) -> Sheet:
    rows: list[list[Value]] = []
    for result in (*analysis.results, *filter(None, [analysis.new_data])):
        counted, positive = result.sample.account, result.sample.positive
        parts = [(Term("used", _("Used")), counted.used, counted.used_by_class)]
        parts += [(Term(reason.key, reason.text), reason.count, reason.by_class) for reason in counted.reasons]
        classes = [(each.get(positive, 0), sum(each.values()) - each.get(positive, 0)) for *_rest, each in parts]
        rows.append([result.name, Term("read", _("Read")), counted.read, *map(sum, zip(*classes, strict=True))])
        rows += [[result.name, text, count, *split] for (text, count, _by), split in zip(parts, classes, strict=True)]
    return Sheet(
        "account",
        _("Account of rows"),
        [
            Field("curve", _("Curve")),
            Field("status", _("Rows")),
            Field("rows", _("Count"), "count"),
            Field("positives", _("Positives"), "count"),
            Field("negatives", _("Negatives"), "count"),
        ],
        rows,
    )

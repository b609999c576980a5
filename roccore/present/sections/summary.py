"""Summary: each curve's AUC and other whole-curve measures, beside the counts at its threshold."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial

from roccore.analysis import Analysis, Result
from roccore.i18n import N_, _
from roccore.present.fields import ends, interval_fields, method_names, method_term, point_fields, point_values
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sections.measures import rates_in_words
from roccore.present.sections.paper_table import paper_table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import estimates, joining, numbers
from roccore.present.text.references import Sentence, works_of
from roccore.stats.inference.chance import auc_p
from roccore.stats.inference.intervals import Interval
from roccore.stats.inference.partial import partial_auc
from roccore.stats.inference.partial_interval import partial_interval
from roccore.stats.inference.resampling import bootstrap_method

_IN_WORDS = {
    "delong-logit-newcombe": N_(
        "The AUC's interval was DeLong's on the logit scale, widened to contain Newcombe's score interval."
    ),
    "ipcw-logit-newcombe": N_(
        "The AUC's interval came from the influence function for censored data on the logit scale, and was widened "
        "to contain Newcombe's score interval."
    ),
}
_MOST_NAMED = 4  # scores in one sentence


def summary(analysis: Analysis) -> Sheet:
    """For programs: a number to a cell."""
    results = analysis.with_groups
    rows = [
        [*_curve_cells(analysis, each), *point_values(analysis, analysis.operating_of(each)), auc_p(each.curve)]
        for each in results
    ]
    fields = [*_curve_fields(analysis), *point_fields(analysis), Field("auc_p", _("p against 0.5"), "p")]
    note = _("AUC interval: {method}.").format(method=method_names(map(analysis.auc_interval, results)))
    return Sheet("summary", _("Summary"), fields, rows, note)


def _in_window(analysis: Analysis, *, waiting: bool = False) -> Sheet:
    return replace(paper_table(analysis, waiting=waiting), title=_("Summary"))


def _curve_cells(analysis: Analysis, result: Result) -> list[Value]:
    curve, sample, limits = result.curve, result.sample, analysis.settings.partial
    direction = Term(result.direction, _("higher") if result.direction == "higher" else _("lower"))
    cells: list[Value] = [
        *(result.name, sample.positive, direction, sample.positives, sample.negatives, sample.account.left_out),
        *(curve.auc, *ends(analysis.auc_interval(result))),
        *(curve.auc_se, *ends(analysis.auc_interval(result, "delong"))),
        *(curve.average_precision, curve.eer),
    ]
    if limits:
        part = partial_auc(curve, limits)
        cells += [part.raw, *ends(partial_interval(curve, limits, analysis.settings.methods)), part.standardised]
    return cells


def _curve_fields(analysis: Analysis) -> list[Field]:
    has_follow_up = any(source.time for source in analysis.settings.sources)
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
        Field("auc_delong_low", _("Classic interval") if has_follow_up else _("Classic DeLong interval"), "rate"),
        Field("auc_delong_high", "", "rate"),
        Field("average_precision", _("Average precision"), "rate"),
        Field("eer", _("Equal error rate"), "rate"),
    ]
    if analysis.settings.partial:
        fields += [
            Field("partial_auc", _("Partial AUC"), "rate"),
            *interval_fields(analysis, "partial_auc_"),
            Field("partial_auc_standardised", _("Partial AUC, McClish"), "rate"),
        ]
    return fields


def area(analysis: Analysis, result: Result | None = None) -> Sheet:
    """One curve's summaries, a row each; the active curve's unless `result` is another."""
    result = result or analysis.active
    curve, limits = result.curve, analysis.settings.partial
    chosen, classic = analysis.auc_interval(result), analysis.auc_interval(result, "delong")
    area_hint = _("The chance that a positive row outranks a negative one; also C statistic or concordance.")
    if result.sample.horizon:
        classic_name, error_hint = _("Classic interval"), _("From the influence function, which allows for censoring.")
        classic_hint = _("Symmetric about the AUC, from its standard error. It is too narrow on small samples.")
    else:
        classic_name, error_hint = _("Classic DeLong"), _("DeLong's standard error of the AUC.")
        classic_hint = _("The interval that pROC and most other tools print. It is too narrow on small samples.")
    rows: list[tuple[str, float, list[Value], str]] = [
        (_("AUC"), curve.auc, ends(chosen), area_hint),
        (classic_name, curve.auc, ends(classic), classic_hint),
        (_("Standard error"), curve.auc_se, ends(None), error_hint),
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
    if limits:
        part, interval = partial_auc(curve, limits), partial_interval(curve, limits, analysis.settings.methods)
        scaled_hint = _("The partial AUC rescaled so that chance is 0.5 and a perfect score is 1.")
        rows.append((_("Partial AUC"), part.raw, ends(interval), _("The area under the chosen part of the curve.")))
        rows.append((_("Partial AUC, McClish"), part.standardised, ends(None), scaled_hint))
        template = (
            _("Partial AUC over specificity {low} to {high}.")
            if limits.focus == "specificity"
            else _("Partial AUC over sensitivity {low} to {high}.")
        )
        notes.append(template.format(low=numbers.level(limits.low), high=numbers.level(limits.high)))
        notes.append(_("Partial AUC interval: {method}.").format(method=method_names([interval])))
    return Sheet(
        "area",
        _("The whole curve"),
        [Field("measure", _("Measure")), Field("value", _("Value"), "rate"), *interval_fields(analysis)],
        [[name, value, *interval] for name, value, interval, _hint in rows],
        joining.sentences(notes),
        [hint for *_cells, hint in rows],
    )


def _printed(analysis: Analysis) -> Sheet | None:
    """Only with groups: the command prints each score's own AUC ahead of all tables."""
    return summary(analysis).only("curve", "positives", "negatives", "auc", "auc_low") if analysis.groups else None


def _curve_json(analysis: Analysis, result: Result) -> Json:
    curve, limits = result.curve, analysis.settings.partial
    chosen, classic = analysis.auc_interval(result), analysis.auc_interval(result, "delong")
    found: Json = {
        "auc": curve.auc,
        "auc_se": curve.auc_se,
        "auc_p": auc_p(curve),
        "auc_ci": [chosen.low, chosen.high],
        "auc_ci_method": chosen.method,
        "auc_ci_delong": [classic.low, classic.high],
        "average_precision": curve.average_precision,
        "eer": curve.eer,
    }
    if chosen.undefined:
        found["undefined"] = _(chosen.undefined)
    if limits and result.has_both_classes:
        found["partial_auc"] = asdict(limits) | asdict(partial_auc(curve, limits))
        interval = partial_interval(curve, limits, analysis.settings.methods)
        found["partial_auc"] |= {"ci": [interval.low, interval.high], "ci_method": interval.method}
    return found


def _methods(analysis: Analysis, *, in_paper: bool = False) -> Iterator[str]:
    settings = analysis.settings
    text = _(
        "The empirical ROC curve used every observed score, without smoothing or binning. The area under it (AUC) "
        "is the Mann–Whitney statistic, with ties counted as one half."
    )
    yield Sentence(text, "mann", general=True)
    text = _("Confidence intervals are two-sided, at {level}.")
    yield Sentence(text.format(level=numbers.level(settings.methods.level)), general=True)
    found = [analysis.auc_interval(result) for result in analysis.with_groups]
    text = _("AUC interval: {method}.").format(method=method_names(found))
    if in_paper and len(kinds := {each.method for each in found}) == 1:
        text = _(_IN_WORDS.get(kinds.pop(), "")) or text
    yield Sentence(text, *works_of(each.method for each in found), general=True)
    if not all(result.curve.censored for result in analysis.results):
        text = _("Each AUC was tested against 0.5 by the Mann–Whitney test (normal approximation, corrected for ties).")
        yield Sentence(text)
        if any(result.curve.weighted or result.curve.clustered for result in analysis.results):
            yield _("Where weights or clusters gave a larger standard error, that test used it.")
    if settings.display.band and not analysis.active.dataset.source.fold:  # the folds' spread takes its place
        method = method_term(bootstrap_method(analysis.active.curve))
        text = _("The band around the ROC curve is pointwise, and never narrower than Wilson's interval: {method}.")
        yield Sentence(text.format(method=joining.within_sentence(method) if in_paper else method), general=True)
    if limits := settings.partial:
        text = (
            _("The partial AUC covers specificity {low} to {high}, raw and with McClish's standardisation.")
            if limits.focus == "specificity"
            else _("The partial AUC covers sensitivity {low} to {high}, raw and with McClish's standardisation.")
        )
        yield Sentence(text.format(low=numbers.level(limits.low), high=numbers.level(limits.high)), "mcclish")
        intervals = (partial_interval(result.curve, limits, settings.methods) for result in analysis.results)
        yield _("Partial AUC interval: {method}.").format(method=method_names(intervals))


def _in_paper(analysis: Analysis) -> Sheet:
    sheet = paper_table(analysis)
    names = {
        "auc": _("AUC, area under the ROC curve"),
        "ppv": _("PPV, positive predictive value"),
        "npv": _("NPV, negative predictive value"),
        "lr_positive": _("LR+, positive likelihood ratio"),
        "lr_negative": _("LR−, negative likelihood ratio"),
    }
    used = joining.clauses(names[each.key] for each in sheet.fields if each.key in names)
    if any(result.curve.censored for result in analysis.results):
        text = _("n leaves out those censored by the horizon, who count through the weights.")
        sheet = replace(sheet, note=joining.sentences([sheet.note, text]))
    is_split = any(source.develop_on for source in analysis.settings.sources)
    title = _("Diagnostic accuracy in the development set") if is_split else sheet.title
    return replace(
        sheet, title=title, note=joining.sentences([sheet.note, used and _("{method}.").format(method=used)])
    )


def _results(analysis: Analysis) -> Iterator[str]:
    level, limits = analysis.settings.methods.level, analysis.settings.partial
    named = analysis.results if len(analysis.results) <= _MOST_NAMED else (analysis.active,)

    def listed(estimate: Callable[[Result], tuple[float, Interval]]) -> str:
        found = ((each.name, *estimate(each)) for each in named)
        return joining.series(
            _("{estimate} for {score}").format(estimate=estimates.in_words(value, ci.low, ci.high, level), score=name)
            for name, value, ci in found
        )

    def part(result: Result) -> tuple[float, Interval]:
        assert limits
        return partial_auc(result.curve, limits).raw, partial_interval(result.curve, limits, analysis.settings.methods)

    is_split = any(source.develop_on for source in analysis.settings.sources)
    text = _("In the development set, the AUC was {aucs}.") if is_split else _("The AUC was {aucs}.")
    yield text.format(aucs=listed(lambda result: (result.curve.auc, analysis.auc_interval(result))))
    if limits:
        yield _("The partial AUC was {aucs}.").format(aucs=listed(part))
    yield rates_in_words(analysis, analysis.operating, analysis.choice_of(analysis.active.key))


SECTION = Section(
    "summary",
    N_("Summary"),
    (
        Table("summary", N_("Summary"), summary, "after-drag", printed=_printed, outputs=("files", "report")),
        Table(
            "paper",
            N_("Diagnostic accuracy"),
            paper_table,
            "after-drag",
            in_window=_in_window,
            preview=partial(_in_window, waiting=True),
            click_hint=N_("Click a row to put the marker on that score."),
        ),
        Table("area", N_("The whole curve"), area, "with-curves", outputs=("window",)),
    ),
    curve_json=_curve_json,
    methods=_methods,
    paper=Paper((_in_paper,), _results, partial(_methods, in_paper=True)),
)

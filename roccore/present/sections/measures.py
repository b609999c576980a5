"""All measures: the confusion matrix at the threshold, and every measure that comes from it."""

import math
from collections.abc import Iterator, Sequence

from roccore.analysis import Analysis, OperatingPoint, Result, point_intervals
from roccore.i18n import N_, _
from roccore.present.fields import (
    defined,
    ends,
    interval_fields,
    interval_note,
    method_names,
    method_term,
    missing_intervals,
)
from roccore.present.json_values import Json, point_json, threshold_json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sections.paper_table import column_name
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import estimates, joining, numbers, phrases, prevalence
from roccore.present.text.references import Sentence, works_of
from roccore.stats.core.curve import Point
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.optimism import RESAMPLES
from roccore.stats.operating.cutoffs import Choice

_IN_WORDS = {
    "wilson": N_("Wilson score intervals were used for {measures}."),
    "clopper-pearson": N_("Exact Clopper–Pearson intervals were used for {measures}."),
    "log": N_("Intervals for {measures} came from the delta method on the log scale."),
    "logit": N_("Intervals for {measures} came from the delta method on the logit scale."),
}


def matrix(operating: OperatingPoint) -> Sheet:
    title = _("Positive when {condition}").format(condition=operating.condition)
    return counts(operating.point, title, phrases.estimated_counts(operating.result))


def counts(point: Point, title: str, note: str = "") -> Sheet:
    return Sheet(
        "matrix",
        title,
        [
            Field("truth", _("Truth")),
            Field("called_positive", _("Called positive"), "count"),
            Field("called_negative", _("Called negative"), "count"),
        ],
        [[_("Truly positive"), point.tp, point.fn], [_("Truly negative"), point.fp, point.tn]],
        note,
    )


def measures(
    analysis: Analysis,
    keys: Sequence[str] = tuple(MEASURES),
    at: OperatingPoint | None = None,
    *,
    waiting: bool = False,
) -> Sheet:
    """At the marker, or at the point `at`. With `waiting`, the slow intervals are left out."""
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
        joining.lines(
            [interval_note(analysis, choice), prevalence.note(keys, costs), *undefined, *missing_intervals(found)]
        ),
        hints,
    )


def _preview(analysis: Analysis) -> Sheet:
    return measures(analysis, waiting=not point_intervals.ready(analysis))


def _curve_json(analysis: Analysis, result: Result) -> Json:
    choice = analysis.choice_of(result.key)
    return {
        "cutoff": choice and analysis.settings.cutoff,
        "equally_good": [threshold_json(result, each) for each in (choice.ties if choice else ())],
        "point": point_json(analysis, OperatingPoint(result, analysis.point_of(result)), choice),
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    by_method: dict[str, list[str]] = {}
    for key, measure in MEASURES.items():
        if name := method_names([defined(point_intervals.classic(analysis, analysis.operating, key))]):
            by_method.setdefault(name, []).append(_(measure.name))
    for name, measures in by_method.items():
        yield _("{measures}: {method}.").format(measures=joining.items(measures), method=name)
    yield from _selection_methods(analysis)


def _selection_methods(analysis: Analysis) -> Iterator[str]:
    """Whether the intervals allow for a threshold that was chosen on the same rows."""
    points = [(analysis.operating_of(result), analysis.choice_of(result.key)) for result in analysis.results]
    frozen = (at for each in analysis.validation if each.group is None for at in analysis.frozen_pair(each))
    points += [(at, point_intervals.kept_choice(analysis, at)) for at in frozen]
    chosen = [(at, choice) for at, choice in points if point_intervals.allows_for(analysis, choice)]
    if not chosen:
        yield _("Intervals at the threshold treat it as fixed.")
        return
    found = [(at, point_intervals.intervals(analysis, at, MEASURES, choice)) for at, choice in chosen]
    changed = [
        defined(interval)
        for at, intervals in found
        for key, interval in intervals.items()
        if interval != point_intervals.classic(analysis, at, key)
    ]
    if any(changed):
        text = _(
            "Where the rule chose the threshold, the intervals at it were widened to allow for that choice, by the "
            "optimism in {count} bootstrap resamples in which the rule chose again."
        )
        yield Sentence(text.format(count=RESAMPLES), "efron")
        if analysis.groups:
            yield _("Each group's intervals were widened by as much as those of all rows.")
    elif not changed:
        yield _("The effect of choosing the threshold was negligible here, so these intervals were left as they are.")
    yield from dict.fromkeys(text for _at, intervals in found for text in missing_intervals(intervals))
    if len(chosen) < len(points):
        yield _("The other intervals treat their threshold as fixed.")


def _paper_methods(analysis: Analysis) -> Iterator[str]:
    """Only for the measures that the paper shows."""
    by_method: dict[str, list[str]] = {}
    for key in MEASURES:
        if key in ("sensitivity", "specificity", *analysis.settings.display.columns):
            by_method.setdefault(point_intervals.classic(analysis, analysis.operating, key).method, []).append(key)
    for method, keys in by_method.items():
        sources = works_of([method]) + ["simel"] * (method == "log" and any(key.startswith("lr_") for key in keys))
        sources += ["mercaldo"] * (method == "logit" and not {"ppv", "npv"}.isdisjoint(keys))
        text = _("Intervals for {measures}: {method}.")
        text = _(_IN_WORDS.get(method, "")) or text
        names = joining.series(joining.within_sentence(column_name(key)) for key in keys)
        yield Sentence(text.format(measures=names, method=method_term(method)), *sources, general=True)
    yield from _selection_methods(analysis)


def rates_in_words(analysis: Analysis, at: OperatingPoint, choice: Choice | None) -> str:
    rates = {}
    for key in ("sensitivity", "specificity"):
        value = float(MEASURES[key].value(at.point, analysis.settings.costs))
        found = point_intervals.interval(analysis, at, key, choice)
        rates[key] = estimates.in_words(value, found.low, found.high, analysis.settings.methods.level, numbers.percent)
    text = _("At {condition}, sensitivity was {sensitivity} and specificity {specificity}.")
    return text.format(condition=at.condition, **rates)


SECTION = Section(
    "measures",
    N_("All measures"),
    (
        # The window and the report draw the matrix themselves.
        Table(
            "matrix", N_("Confusion matrix"), lambda analysis: matrix(analysis.operating), "live", outputs=("files",)
        ),
        Table("measures", N_("Measures at the threshold"), measures, "after-drag", preview=_preview),
    ),
    curve_json=_curve_json,
    methods=_methods,
    paper=Paper(methods=_paper_methods),
)

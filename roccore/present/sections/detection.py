"""Verification: the equal error rate with its interval, and the detection costs."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from roccore.analysis import Analysis, Result, edits
from roccore.i18n import N_, _
from roccore.present.fields import defined, ends, interval_fields
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet
from roccore.present.text import estimates, joining, numbers
from roccore.settings import Settings

if TYPE_CHECKING:
    from roccore.stats.models.detection import Detection


def _is_wanted(settings: Settings) -> bool:
    return settings.llr or settings.display.has_small_rates


def _of(analysis: Analysis, result: Result) -> "Detection":
    from roccore.stats.models.detection import detection

    return detection(result.curve, analysis.settings.costs, llr=analysis.settings.llr)


def detection_costs(analysis: Analysis) -> Sheet | None:
    settings = analysis.settings
    if not _is_wanted(settings):
        return None
    from roccore.stats.inference.equal_errors import eer_interval

    names = {"min_dcf": "minDCF", "actual_dcf": _("Actual DCF"), "min_cllr": "minCllr", "cllr": "Cllr"}
    keys = [key for key in names if settings.llr or key.startswith("min")]
    results = [each for each in (*analysis.with_groups, *analysis.validation) if each.has_both_classes]
    rows = [
        [
            result.name,
            result.curve.eer,
            *ends(defined(eer_interval(result.curve, settings.methods.level))),
            *map(asdict(_of(analysis, result)).get, keys),
        ]
        for result in results
    ]
    fields = [Field("curve", _("Curve")), Field("eer", _("EER"), "rate"), *interval_fields(analysis, "eer_")]
    fields += [Field(key, names[key], "rate") for key in keys]
    return Sheet(
        "detection", _("Equal error rate and detection costs"), fields, rows, joining.sentences(_notes(analysis))
    )


def _notes(analysis: Analysis) -> Iterator[str]:
    costs = analysis.settings.costs
    prior = numbers.level(costs.prevalence) if costs.prevalence else _("each curve's own share of positives")
    yield _("DCF: normalised, with a prior of {prior}, a miss at {miss:g} and a false alarm at {alarm:g}.").format(
        prior=prior, miss=costs.false_negative, alarm=costs.false_positive
    )
    if analysis.settings.llr:
        yield _("The actual DCF is at the Bayes threshold.")
    yield _("The minima are the best on these rows, and so optimistic.")


def _methods(analysis: Analysis) -> Iterator[str]:
    if _is_wanted(analysis.settings):
        yield _("The interval of the EER is where the curve's pointwise band meets the line of equal errors.")
        yield from _notes(analysis)


def _in_paper(analysis: Analysis) -> Sheet | None:
    sheet = detection_costs(analysis)
    return sheet and estimates.for_paper(sheet, analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    if _is_wanted(analysis.settings):
        from roccore.stats.inference.equal_errors import eer_interval

        active, level = analysis.active, analysis.settings.methods.level
        interval = eer_interval(active.curve, level)
        rate = estimates.in_words(active.curve.eer, interval.low, interval.high, level, numbers.percent)
        yield _("The equal error rate of {score} was {rate}.").format(score=active.name, rate=rate)


def _curve_json(analysis: Analysis, result: Result) -> Json:
    if not (result.has_both_classes and _is_wanted(analysis.settings)):
        return {}
    from roccore.stats.inference.equal_errors import eer_interval

    interval = defined(eer_interval(result.curve, analysis.settings.methods.level))
    return {"eer_ci": interval and [interval.low, interval.high], "detection": asdict(_of(analysis, result))}


SECTION = Section(
    "detection",
    N_("Verification"),
    (Table("detection", N_("Detection costs"), detection_costs, "with-curves", printed=detection_costs),),
    why_not=lambda analysis: None if _is_wanted(analysis.settings) else _("This goes with the DET view."),
    curve_json=_curve_json,
    methods=_methods,
    switch_on=lambda analysis: edits.with_display(analysis.settings, view="det"),
    view="det",
    paper=Paper((_in_paper,), _results),
)

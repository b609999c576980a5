"""Calibration: how well scores that are probabilities match the observed shares of positives."""

from collections.abc import Iterator

from roccore.analysis import Analysis, Result
from roccore.analysis.recalibrating import can_recalibrate, recalibrated
from roccore.data.question.recalibrated_scores import METHODS
from roccore.data.table.column_names import listed
from roccore.i18n import N_, _
from roccore.present.json_values import Json, outcome_json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet
from roccore.present.text import joining
from roccore.present.text.formula import formula_text
from roccore.settings import Settings


def calibration(analysis: Analysis) -> Sheet | None:
    validation = (each for each in analysis.validation if each.group is None)
    results = [result for result in (*analysis.results, *validation) if result.curve.is_probability]
    if not results:
        return None
    from roccore.stats.models.calibration import calibration as calibrate

    fits = [calibrate(result.curve, analysis.settings.methods.level) for result in results]
    others = [result.name for result in analysis.results if result not in results]
    left_out = _("Left out, as they are not probabilities: {scores}.").format(scores=listed(others))
    return Sheet(
        "calibration",
        _("Calibration"),
        [
            Field("curve", _("Curve")),
            Field("brier", _("Brier score"), "rate"),
            Field("slope", _("Slope"), "coefficient"),
            Field("intercept", _("Intercept"), "coefficient"),
            Field("log_loss", _("Log loss"), "rate"),
            Field("calibration_error", _("Calibration error"), "rate"),
        ],
        [
            [result.name, fit.brier, fit.slope, fit.intercept, fit.log_loss, fit.calibration_error]
            for result, fit in zip(results, fits, strict=True)
        ],
        joining.sentences(
            [
                _("Slope and intercept: logistic regression of the truth on the score's logit."),
                _("Calibration error: the mean gap between predicted and observed, over tenths of the rows."),
                *([_("Recalibrated scores are out of fold.")] if _recalibrated(analysis) else []),
                *dict.fromkeys(_(fit.undefined) for fit in fits if fit.undefined),
                *([left_out] if others else []),
            ]
        ),
    )


def _recalibrated(analysis: Analysis) -> list[Result]:
    return [each for each in analysis.results if each.sample.score in each.dataset.source.recalibrations]


def _methods(analysis: Analysis) -> Iterator[str]:
    for result in _recalibrated(analysis):
        assert result.sample.fitted
        column, method = result.dataset.source.recalibrations[result.sample.score]
        yield _(
            "{name} is {column} recalibrated ({method}). It was scored by 10-fold cross-validation, with any clusters "
            "kept whole; validation rows were scored by the fit on all development rows."
        ).format(name=result.name, column=column, method=_(METHODS[method]))
        yield formula_text(result.name, result.sample.fitted.formula)


def _switch_on(analysis: Analysis) -> Settings | None:
    """A score that is no probability can be made into one."""
    return recalibrated(analysis.settings, analysis.active.key, "platt") if can_recalibrate(analysis.active) else None


def _why_not(analysis: Analysis) -> str | None:
    if any(result.curve.is_probability for result in analysis.results):
        return None
    return _("This needs a score that is a probability, from 0 to 1.")


def _curve_json(analysis: Analysis, result: Result) -> Json:
    if not result.has_both_classes:
        return {}
    from roccore.stats.models.calibration import calibration as calibrate

    fit = outcome_json(calibrate(result.curve, analysis.settings.methods.level))
    return {
        "calibration": {
            key: fit[key] for key in ("brier", "slope", "intercept", "log_loss", "calibration_error", "undefined")
        }
    }


SECTION = Section(
    "calibration",
    N_("Calibration"),
    (Table("calibration", N_("Calibration"), calibration, "with-curves", printed=calibration),),
    why_not=_why_not,
    curve_json=_curve_json,
    methods=_methods,
    switch_on=_switch_on,
    on_request=True,
    requested_by=lambda settings: (
        settings.display.view == "calibration" or any(each.recalibrations for each in settings.sources)
    ),
    view="calibration",
    paper=Paper((calibration,)),
)

"""Calibration: how well scores that are probabilities match the observed shares of positives."""

from roccore.analysis import Analysis, Result
from roccore.data.table.column_names import listed
from roccore.i18n import N_, _
from roccore.present.json_values import Json, outcome_json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet
from roccore.present.text import joining
from roccore.stats.models.calibration import calibration as calibrate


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


def _why_not(analysis: Analysis) -> str | None:
    if any(result.curve.is_probability for result in analysis.results):
        return None
    return _("This needs a score that is a probability, from 0 to 1.")


def _curve_json(analysis: Analysis, result: Result) -> Json:
    if not result.has_both_classes:
        return {}
    fit = outcome_json(calibrate(result.curve, analysis.settings.methods.level))
    return {"calibration": {key: fit[key] for key in ("brier", "slope", "intercept", "undefined")}}


SECTION = Section(
    "calibration",
    N_("Calibration"),
    (Table("calibration", N_("Calibration"), calibration, "with-curves", printed=calibration),),
    why_not=_why_not,
    curve_json=_curve_json,
    on_request=True,
    requested_by=lambda settings: settings.display.view == "calibration",
    view="calibration",
    paper=Paper((calibration,)),
)

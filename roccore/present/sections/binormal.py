"""The binormal curve that is fitted to each score."""

from roccore.analysis import Analysis, Result, edits
from roccore.i18n import N_, _
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining
from roccore.stats.models.binormal import Binormal, fit_binormal


def binormal(analysis: Analysis) -> Sheet | None:
    if not analysis.settings.display.binormal:
        return None
    fits = {result: fit_binormal(result.curve) for result in (*analysis.with_groups, *analysis.validation)}
    rows: list[list[Value]] = [[each.name, fit.a, fit.b, fit.auc, each.curve.auc] for each, fit in fits.items()]
    fields = [Field("score", _("Score")), Field("a", "a", "number"), Field("b", "b", "number")]
    fields += [Field("fitted_auc", _("Fitted AUC"), "rate"), Field("empirical_auc", _("Empirical AUC"), "rate")]
    notes = [_("TPR = Φ(a + b Φ⁻¹(FPR)). Thresholds, intervals and tests use the empirical curve.")]
    if not all(fit.is_defined for fit in fits.values()):
        notes.append(_("A fit needs two points inside the square that differ in both rates."))
    return Sheet("binormal", _("Binormal fit"), fields, rows, joining.sentences(notes))


def _curve_json(analysis: Analysis, result: Result) -> Json:
    fit = fit_binormal(result.curve) if analysis.settings.display.binormal else Binormal()
    return {"binormal": {"a": fit.a, "b": fit.b, "auc": fit.auc} if fit.is_defined else None}


SECTION = Section(
    "binormal",
    N_("Binormal fit"),
    (Table("binormal", N_("Binormal fit"), binormal, "with-curves", printed=binormal),),
    why_not=lambda analysis: None if analysis.settings.display.binormal else _("No curve has been fitted."),
    curve_json=_curve_json,
    methods=lambda _analysis: [
        _("A binormal curve was fitted by least squares to the normal deviates of the empirical curve’s points.")
    ],
    switch_on=lambda analysis: edits.with_display(analysis.settings, binormal=True),
    view="roc",
    paper=Paper((binormal,)),
)

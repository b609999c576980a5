"""Folds: the AUC in each cross-validation fold, as mean ± SD, beside that of the pooled rows."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from roccore.analysis import Analysis, Result
from roccore.analysis.folds import fold_curves
from roccore.i18n import N_, _
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining

if TYPE_CHECKING:
    from roccore.stats.inference.folds import FoldAucs


def _folded(analysis: Analysis) -> list[Result]:
    return [result for result in analysis.with_groups if fold_curves(result)]


def _aucs(result: Result) -> "FoldAucs":
    from roccore.stats.inference.folds import fold_aucs

    return fold_aucs([*fold_curves(result).values()])


def folds(analysis: Analysis) -> Sheet | None:
    rows: list[list[Value]] = []
    notes = [_("The SD shows how much the folds differ. It is not a standard error: folds share their training rows.")]
    for result in _folded(analysis):
        found = _aucs(result)
        count = sum(not math.isnan(auc) for auc in found.aucs)
        rows.append([result.name, count, found.mean, found.sd, result.curve.auc])
        notes += [_("A fold with one class has no AUC, and is not in the mean.")] if count < len(found.aucs) else []
    fields = [
        Field("curve", _("Curve")),
        Field("folds", _("Folds"), "count"),
        Field("mean", _("Mean AUC"), "rate"),
        Field("sd", _("SD"), "rate"),
        Field("pooled", _("Pooled AUC"), "rate"),
    ]
    return Sheet("folds", _("AUC over the folds"), fields, rows, joining.lines(notes)) if rows else None


def each_fold(analysis: Analysis, *, active_only: bool = False) -> Sheet | None:
    rows: list[list[Value]] = []
    for result in [analysis.active] if active_only else _folded(analysis):
        threshold = analysis.point_of(result).threshold
        for (name, curve), auc in zip(fold_curves(result).items(), _aucs(result).aucs, strict=True):
            point = curve.at(threshold)
            rows.append(
                [result.name, name, curve.positives, curve.negatives, auc, point.sensitivity, point.specificity]
            )
    fields = [
        Field("curve", _("Curve")),
        Field("fold", _("Fold")),
        Field("positives", _("Positives"), "count"),
        Field("negatives", _("Negatives"), "count"),
        Field("auc", _("AUC"), "rate"),
        Field("sensitivity", _("Sens."), "rate"),
        Field("specificity", _("Spec."), "rate"),
    ]
    note = _("The rates are at the threshold of the pooled rows.")
    return Sheet("each-fold", _("Each fold"), fields, rows, note, name_columns=2) if rows else None


def _curve_json(_analysis: Analysis, result: Result) -> Json:
    names = [*fold_curves(result)]
    return {"folds": {**asdict(_aucs(result)), "aucs": [*_aucs(result).aucs], "names": names} if names else None}


def _methods(analysis: Analysis) -> Iterator[str]:
    for column in dict.fromkeys(result.dataset.source.fold for result in _folded(analysis)):
        yield _(
            "The AUC was also computed in each cross-validation fold (“{column}”), and is given as the mean and the "
            "sample standard deviation of the folds that have both classes. The mean curve averages their true "
            "positive rates at each false positive rate. All other results pool the folds."
        ).format(column=column)


def _why_not(analysis: Analysis) -> str | None:
    has_folds = any(source.fold for source in analysis.settings.sources)
    return None if has_folds else _("Choose the column that holds the cross-validation folds.")


SECTION = Section(
    "folds",
    N_("Folds"),
    (
        Table("folds", N_("AUC over the folds"), folds, "with-curves", printed=folds),
        Table(
            "each-fold",
            N_("Each fold"),
            each_fold,
            "live",
            in_window=lambda analysis: each_fold(analysis, active_only=True),
        ),
    ),
    why_not=_why_not,
    curve_json=_curve_json,
    methods=_methods,
    paper=Paper((folds,)),
)

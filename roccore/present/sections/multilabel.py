"""Truths: several truths, each with its own score and threshold, and their averages."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from roccore.analysis import Analysis, classes, edits
from roccore.i18n import N_, _
from roccore.present.fields import measure_term, point_fields, point_values
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term
from roccore.settings import Costs
from roccore.stats.core.counts import Point
from roccore.stats.core.measures import MEASURES

_AVERAGED = ("sensitivity", "specificity", "ppv", "f1")


def thresholds(analysis: Analysis) -> Sheet | None:
    if not (results := classes.truth_results(analysis)):
        return None
    names = {"truth": _("Truth"), "positive": _("Positive class"), "score": _("Score"), "direction": _("Direction")}
    return Sheet(
        "truths",
        _("A threshold for each truth"),
        [*(Field(*each) for each in names.items()), Field("auc", _("AUC"), "rate"), *point_fields(analysis)],
        [
            [
                *(each.sample.truth_name, each.sample.positive, each.key.score, Term(each.direction, each.operator)),
                *(each.curve.auc, *point_values(analysis, analysis.operating_of(each))),
            ]
            for each in results
        ],
        edits=[partial(edits.activated, key=each.key) for each in results],
    )


def _averages(analysis: Analysis, *, waiting: bool = False) -> Iterator[tuple[Term, float | None, float | None]]:
    """Each measure's macro and micro average."""
    aucs = (None, None) if waiting else classes.truth_aucs(analysis)
    yield Term("auc", _("AUC")), aucs[0], aucs[1]
    points = [analysis.point_of(each) for each in classes.truth_results(analysis)]
    pooled = Point(np.nan, **{cell: sum(getattr(one, cell) for one in points) for cell in ("tp", "fn", "fp", "tn")})
    for key in _AVERAGED:
        *each, micro = (float(MEASURES[key].value(point, Costs())) for point in (*points, pooled))
        yield measure_term(key), float(np.mean(each)), micro


def averages(analysis: Analysis, *, waiting: bool = False) -> Sheet | None:
    if not classes.truth_results(analysis):
        return None
    note = _("Macro: the mean over the truths. Micro: their rows pooled. Both are for these rows and thresholds.")
    if not classes.has_averages(analysis):
        note += " " + _("Scores that run different ways have no micro AUC.")
    return Sheet(
        "multilabel",
        _("All truths together"),
        [Field("measure", _("Measure")), Field("macro", _("Macro"), "rate"), Field("micro", _("Micro"), "rate")],
        [[*row] for row in _averages(analysis, waiting=waiting)],
        note,
    )


def _preview(analysis: Analysis) -> Sheet | None:
    return averages(analysis, waiting=("micro AUC", analysis.active.key.source) not in analysis.cache)


def _why_not(analysis: Analysis) -> str | None:
    return None if classes.truth_results(analysis) else _("This needs several truths, each with one score.")


def _json(analysis: Analysis) -> Json:
    found: Json = {}
    for term, macro, micro in () if _why_not(analysis) else _averages(analysis):
        found |= {f"macro_{term.key}": macro, f"micro_{term.key}": micro}
    return {"multilabel": found or None}


def _methods(analysis: Analysis) -> Iterator[str]:
    yield _("Each truth had its own threshold. Macro averages were means over the truths; micro averages pooled them.")


SECTION = Section(
    "multilabel",
    N_("Truths"),
    (
        Table(
            "truths",
            N_("A threshold for each truth"),
            thresholds,
            "live",
            columns=("truth", "auc", "threshold", "tp", "fn", "fp", "tn", "sensitivity", "specificity", "ppv"),
            click_hint=N_("Click a truth to move its threshold."),
        ),
        Table("multilabel", N_("All truths together"), averages, "after-drag", preview=_preview, printed=averages),
    ),
    why_not=_why_not,
    json=_json,
    methods=_methods,
    paper=Paper((averages,)),
)

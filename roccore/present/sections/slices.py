"""Weak spots: the slices of the rows where the active score ranks worst or errs most."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from roccore.analysis import Analysis, edits
from roccore.analysis.notices import why_not_searched
from roccore.data.table.column_names import listed
from roccore.i18n import N_, _
from roccore.present.fields import defined, ends, interval_fields
from roccore.present.json_values import Json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import joining, numbers
from roccore.settings import ScoreKey, Settings

if TYPE_CHECKING:
    from roccore.analysis.weak_spots import WeakSpot, WeakSpots

_MEASURES = {"auc": N_("AUC"), "sensitivity": N_("Sens."), "specificity": N_("Spec.")}


def _obstacle(analysis: Analysis) -> str | None:
    return why_not_searched(analysis.active)


def _why_not(analysis: Analysis) -> str | None:
    return _obstacle(analysis) or (None if analysis.settings.slices else _("No search for weak spots was asked for."))


def _switch_on(analysis: Analysis) -> Settings | None:
    return None if _obstacle(analysis) else replace(analysis.settings, slices=True)


def _found(analysis: Analysis) -> "WeakSpots | None":
    if _why_not(analysis):
        return None
    from roccore.analysis.weak_spots import weak_spots

    return weak_spots(analysis)


def _filtered(settings: Settings, key: ScoreKey, threshold: str, where: list[str]) -> Settings:
    """The threshold stays, or the rule would choose another on the slice and hide its errors."""
    conditions = tuple(dict.fromkeys([*settings.sources[key.source].where, *where]))
    return edits.with_source(edits.with_threshold(settings, key, threshold), key.source, where=conditions)


def _where(spot: "WeakSpot") -> list[str]:
    return [str(condition) for condition in spot.conditions]


def _row(spot: "WeakSpot") -> list[Value]:
    found = spot.slice
    return [
        Term(" & ".join(_where(spot)), joining.clauses(spot.texts)),
        found.positives,
        found.negatives,
        *found.values.values(),
        Term(found.weakest, _(_MEASURES[found.weakest])),
        *ends(defined(spot.interval)),
        found.p,
        Term("yes", _("Significant")) if found.significant else Term("no", _("May be chance")),
    ]


def _notes(analysis: Analysis, found: "WeakSpots") -> Iterator[str]:
    from roccore.analysis.weak_spots import MOST_COLUMNS
    from roccore.stats.models.slices import MOST_PAIRED

    if found.findings.tests:
        if not any(spot.slice.significant for spot in found.spots):
            yield _("No slice is significantly worse than the whole.")
        yield _("All rows, at {rule}: AUC {auc}, sensitivity {sensitivity}, specificity {specificity}.").format(
            rule=analysis.operating.condition,
            **{key: numbers.rate(value) for key, value in found.findings.overall.items()},
        )
        yield _("Searched {count} slices of {columns}; p and the interval allow for that.").format(
            count=numbers.count(found.findings.searched), columns=listed(found.columns)
        )
    else:
        yield _("No slice has enough rows to be tested.")
    if len(found.columns) > MOST_PAIRED:
        yield _("Pairs are of the first {count} columns.").format(count=MOST_PAIRED)
    if found.has_more_columns:
        yield _("Only the first {count} columns were searched.").format(count=MOST_COLUMNS)
    if found.uncut:
        yield _("Could not be cut into slices: {columns}.").format(columns=listed(found.uncut))


def slices(analysis: Analysis) -> Sheet | None:
    if not (found := _found(analysis)):
        return None
    fields = [
        Field("where", _("Slice")),
        Field("positives", _("Positives"), "count"),
        Field("negatives", _("Negatives"), "count"),
        *(Field(key, _(name), "rate") for key, name in _MEASURES.items()),
        Field("weakest", _("Weakest")),
        *interval_fields(analysis),
        Field("p", "p", "p"),
        Field("significant", _("Finding")),
    ]
    key, threshold = analysis.active.key, analysis.operating.threshold_setting
    return Sheet(
        "slices",
        _("Weak spots"),
        fields,
        [_row(spot) for spot in found.spots],
        joining.sentences(list(_notes(analysis, found))),
        edits=[partial(_filtered, key=key, threshold=threshold, where=_where(spot)) for spot in found.spots],
    )


def _json(analysis: Analysis) -> Json:
    found = _found(analysis)
    return {
        "slices": [
            {
                "where": _where(spot),
                "positives": spot.slice.positives,
                "negatives": spot.slice.negatives,
                **spot.slice.values,
                "weakest": spot.slice.weakest,
                "ci": ends(spot.interval),
                "p": spot.slice.p,
                "significant": spot.slice.significant,
            }
            for spot in (found.spots if found else ())
        ],
        "slice_search": found
        and {
            "curve": analysis.active.name,
            "slices": found.findings.searched,
            "tests": found.findings.tests,
            "columns": found.columns,
            "not_searched": found.uncut,
        },
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    if (found := _found(analysis)) and found.findings.tests:
        yield _(
            "{count} slices, defined by one or two other columns with numbers and dates in bands, were tested for a "
            "lower AUC, sensitivity or specificity than that of all rows. The one-sided p values and the intervals "
            "were adjusted for all {tests} tests (Bonferroni)."
        ).format(count=numbers.count(found.findings.searched), tests=numbers.count(found.findings.tests))


def _results(analysis: Analysis) -> Iterator[str]:
    if (found := _found(analysis)) and found.findings.tests:
        if significant := [spot for spot in found.spots if spot.slice.significant]:
            text = _(
                "Allowing for the search, the score did significantly worse in some slices, most clearly in: {slice}."
            )
            yield text.format(slice=joining.clauses(significant[0].texts))
        else:
            yield _("No slice is significantly worse than the whole.")


SECTION = Section(
    "slices",
    N_("Weak spots"),
    (
        Table(
            "slices",
            N_("Weak spots"),
            slices,
            "after-drag",
            printed=slices,
            click_hint=N_("Click a row to keep only that slice, at the same threshold. Undo brings the rest back."),
        ),
    ),
    why_not=_why_not,
    json=_json,
    methods=_methods,
    switch_on=_switch_on,
    paper=Paper((slices,), _results),
)

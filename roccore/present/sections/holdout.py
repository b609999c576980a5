"""Will it hold? Thresholds from the development rows, applied unchanged to validation rows or to another file."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roccore.analysis import Analysis, OperatingPoint, Result, point_intervals
from roccore.condition import Condition
from roccore.i18n import N_, _
from roccore.present.fields import RATES, ends, interval_fields, missing_intervals, point_fields, point_values
from roccore.present.json_values import Json, point_json, sample_json
from roccore.present.matrix_cells import CELLS
from roccore.present.sections import summary, zones
from roccore.present.sections.account import rows_used
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sections.measures import rates_in_words
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import estimates, joining


def rows_name(result: Result) -> str:
    """Which rows a curve is drawn from."""
    if not result.dataset.source.develop_on:
        return result.dataset.name
    return Term("validation", _("Validation")) if result.validation else Term("development", _("Development"))


def shown_validation(analysis: Analysis) -> tuple[Result, ...]:
    """What the window shows: the active score's validation, or else that of the score which a second file has."""
    return analysis.validation_of(analysis.active.key) or tuple(filter(None, [analysis.new_data]))


def _points(analysis: Analysis, *, active_only: bool) -> list[OperatingPoint]:
    """Each score where its threshold came from and where it is validated, then its validated groups."""
    keys = {each.key for each in shown_validation(analysis)}
    places = {key: place for place, key in enumerate(analysis.known)}
    points: list[OperatingPoint] = []
    for result in sorted(analysis.validation, key=lambda each: (each.key not in keys, places[each.key])):
        if result.key in keys or not active_only:
            origin, frozen = analysis.frozen_pair(result)
            points += [frozen] if result.group is not None or origin in points else [origin, frozen]
    return points


def holdout(analysis: Analysis, *, active_only: bool = False, waiting: bool = False) -> Sheet | None:
    """With `waiting`, the intervals, which may be slow, are left empty."""
    points = _points(analysis, active_only=active_only)
    if not points:
        return None
    rows: list[list[Value]] = []
    notes = [
        _("Thresholds are chosen on the development rows alone, and applied unchanged to the others.")
        if any(at.result.validation == "rows" for at in points)
        else _("The threshold comes from the first file and is applied unchanged to the second.")
    ]
    fields = point_fields(analysis, intervals=True)
    for at in points:
        result = at.result
        if waiting:
            known = dict(zip(point_fields(analysis), point_values(analysis, at), strict=True))
            values = [known.get(field) for field in fields]
        else:
            choice = point_intervals.kept_choice(analysis, at)
            values = point_values(analysis, at, intervals=True, choice=choice)
            notes += missing_intervals(point_intervals.intervals(analysis, at, RATES, choice))
        interval = ends(None if waiting else analysis.auc_interval(result))
        names = rows_name(result), analysis.known[result.key].name, result.group
        rows.append([*names, result.curve.auc, *interval, *values])
    fields = [
        Field("file", _("Rows")),
        Field("score", _("Score")),
        Field("group", _("Group")),
        Field("auc", _("AUC"), "rate"),
        *interval_fields(analysis, "auc_"),
        *fields,
    ]
    one_rule = len({at.condition for at in points}) == 1
    title = _("Frozen at {condition}").format(condition=points[0].condition) if one_rule else _("Frozen thresholds")
    return Sheet("holdout", title, fields, rows, joining.lines(notes), name_columns=3)


def _brief(analysis: Analysis, *keys: str, active_only: bool = False, waiting: bool = False) -> Sheet | None:
    """Without the columns that would say the same in every row."""
    sheet = holdout(analysis, active_only=active_only, waiting=waiting)
    if sheet is None:
        return None
    varying = [field.key for place, field in enumerate(sheet.fields) if len({row[place] for row in sheet.rows}) > 1]
    return sheet.only("file", *(key for key in ("score", "group", "threshold") if key in varying), *keys)


def _in_window(analysis: Analysis, *, waiting: bool = False) -> Sheet | None:
    keys = ("auc", "auc_low", *RATES, "sensitivity_low", "specificity_low")
    return _brief(analysis, *keys, active_only=True, waiting=waiting)


def _printed(analysis: Analysis) -> Sheet | None:
    return _brief(analysis, "auc", *CELLS, "sensitivity", "specificity", "ppv", waiting=True)


def _json(analysis: Analysis) -> Json:
    def frozen(result: Result) -> Json:
        return {
            "name": result.name,
            **sample_json(result),
            "validation": result.validation,
            **summary.SECTION.curve_json(analysis, result),
            **zones.zone_json(analysis, result),
            "point": point_json(analysis, analysis.frozen_point(result), None),
        }

    grouped = {(each.key, each.validation) for each in analysis.validation if each.group is not None}
    overall = [each for each in analysis.validation if each.group is None and (each.key, each.validation) in grouped]
    return {
        "frozen": [frozen(each) for each in analysis.validation if each not in overall],
        "frozen_overall": [frozen(each) for each in overall],
        "applied": analysis.new_data and frozen(analysis.new_data),
    }


def _development(analysis: Analysis) -> Iterator[str]:
    for text in dict.fromkeys(filter(None, (source.develop_on for source in analysis.settings.sources))):
        yield _(
            "The rows with {condition} were the development set. Everything was chosen and fitted on them alone, and "
            "the other rows were kept for validation."
        ).format(
            condition=Condition.parse(text, [name for data in analysis.datasets for name in data.table.names]).text
        )


def _methods(analysis: Analysis) -> Iterator[str]:
    yield from _development(analysis)
    for result in analysis.validation:
        if result.group is None:
            text = (
                _("The rule {condition} was then applied unchanged to {file}.")
                if result.validation == "file"
                else _("The rule {condition} was then applied unchanged to the validation rows.")
            )
            yield text.format(condition=analysis.frozen_point(result).condition, file=result.dataset.name)
            yield from rows_used(result)


def _why_not(analysis: Analysis) -> str | None:
    return None if analysis.validation else _("Choose development rows, or a second file to try the threshold on.")


def _paper_methods(analysis: Analysis) -> Iterator[str]:
    yield from _development(analysis)
    for name in dict.fromkeys(each.dataset.name if each.validation == "file" else "" for each in analysis.validation):
        text = (
            _("Thresholds and any fitted formula were applied unchanged to {file}.")
            if name
            else _("Thresholds and any fitted formula were applied unchanged to the validation set.")
        )
        yield text.format(file=name)


def _in_paper(analysis: Analysis) -> Sheet | None:
    if not (sheet := holdout(analysis)):
        return None
    points = _points(analysis, active_only=False)
    rows = [[*row[:3], at.result.sample.account.used, *row[3:]] for row, at in zip(sheet.rows, points, strict=True)]
    fields = [replace(sheet.fields[0], heading=_("Set")), *sheet.fields[1:3], Field("n", _("n"), "count")]
    sheet = replace(
        sheet, title=_("Accuracy on validation"), fields=[*fields, *sheet.fields[3:]], rows=rows, name_columns=2
    )
    keys = (key + end for key in ("auc", *RATES) for end in ("", "_low"))
    sheet = sheet.only("file", "score", "group", "n", "threshold", *keys)
    return estimates.for_paper(sheet, analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    for result in shown_validation(analysis):
        found = analysis.auc_interval(result)
        auc = estimates.in_words(result.curve.auc, found.low, found.high, analysis.settings.methods.level)
        text = (
            _("In {file}, the AUC of {score} was {auc}.")
            if result.validation == "file"
            else _("In the validation set, the AUC of {score} was {auc}.")
        )
        yield text.format(file=result.dataset.name, score=analysis.known[result.key].name, auc=auc)
        yield rates_in_words(analysis, analysis.frozen_point(result), None)


SECTION = Section(
    "holdout",
    N_("Will it hold?"),
    (
        Table(
            "holdout",
            N_("The threshold on new data"),
            holdout,
            "after-drag",
            in_window=_in_window,
            preview=partial(_in_window, waiting=True),
            printed=_printed,
        ),
    ),
    why_not=_why_not,
    json=_json,
    methods=_methods,
    paper=Paper((_in_paper,), _results, _paper_methods),
)

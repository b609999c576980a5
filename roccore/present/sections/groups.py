"""Groups: the counts and rates of each group at the threshold of all rows, and at its own best threshold."""

from collections.abc import Iterator
from functools import partial

from roccore.analysis import Analysis, OperatingPoint, Result, point_intervals
from roccore.analysis.group_thresholds import MEASURED, own_threshold
from roccore.data.dataset import Dataset
from roccore.data.question.bands import PERIODS, QUARTILES
from roccore.i18n import N_, _
from roccore.present import fields
from roccore.present.fields import RATES, missing_intervals, point_fields, point_values
from roccore.present.json_values import Json, threshold_json
from roccore.present.matrix_cells import CELLS
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining, numbers

PERIOD_NAMES = dict(zip(PERIODS, (N_("day"), N_("week"), N_("month"), N_("quarter"), N_("year")), strict=True))


def _results(analysis: Analysis, *, active_only: bool) -> list[Result]:
    keys = [analysis.active.key] if active_only else list(analysis.groups)
    return [result for key in keys for result in analysis.groups.get(key, ())]


def groups(analysis: Analysis, *, active_only: bool = False, intervals: bool = True) -> Sheet | None:
    """`active_only` leaves out the other scores, which keeps a drag quick."""
    results = _results(analysis, active_only=active_only)
    if not results:
        return None
    rows: list[list[Value]] = []
    notes: list[str] = []
    for result in results:
        choice = analysis.choice_of(result.key)
        # The window shows no threshold here, which spares rounding it for each group on every frame.
        at = OperatingPoint(result, analysis.point_of(result)) if active_only else analysis.operating_of(result)
        values = point_values(analysis, at, intervals=intervals, choice=choice)
        rows.append([analysis.known[result.key].name, result.group, *values])
        notes += missing_intervals(point_intervals.intervals(analysis, at, RATES, choice)) if intervals else []
    if not all(each.has_both_classes for each in results):
        notes.append(_("A rate is undefined where a group lacks its class."))
    return Sheet(
        "groups",
        _("Groups at the shared threshold"),
        [Field("score", _("Score")), Field("group", _("Group")), *point_fields(analysis, intervals=intervals)],
        rows,
        joining.lines(notes),
        name_columns=2,
    )


def _printed(analysis: Analysis) -> Sheet | None:
    sheet = groups(analysis, intervals=False)
    return sheet and sheet.only("score", "group", *CELLS, "sensitivity", "specificity")


def _shared_in_window(analysis: Analysis, *, intervals: bool = True) -> Sheet | None:
    """Without `intervals` their cells stay empty, so that nothing moves when they come."""
    sheet = groups(analysis, active_only=True, intervals=intervals)
    if sheet is None:
        return None
    keys = [each.key for each in sheet.fields]
    hidden = ("threshold", "intervals", "ppv_low", "ppv_high", "npv_low", "npv_high")
    shown = [Field("group", _("Group")), *point_fields(analysis, intervals=True)]
    shown = [each for each in shown if each.key not in hidden]
    rows = [[row[keys.index(each.key)] if each.key in keys else None for each in shown] for row in sheet.rows]
    note = fields.interval_note(analysis, analysis.choice_of(analysis.active.key))
    return Sheet(sheet.key, sheet.title, shown, rows, joining.lines([note, *sheet.note.splitlines()]))


def own_thresholds(analysis: Analysis, *, active_only: bool = False) -> Sheet | None:
    results = _results(analysis, active_only=active_only)
    if not results:
        return None
    columns = point_fields(analysis, MEASURED, intervals=True)
    rows: list[list[Value]] = []
    notes = [_("The cut-off rule was applied to each group's rows alone.")]
    for result in results:
        values: list[Value] = [None] * len(columns)
        if own := own_threshold(analysis, result):
            values = point_values(analysis, own.at, ())
            for key, interval in own.intervals.items():
                values += [float(getattr(own.at.point, key)), *fields.ends(fields.defined(interval))]
            values.append(fields.interval_kind(analysis, own.choice))
            notes += [fields.interval_note(analysis, own.choice), *missing_intervals(own.intervals)]
        else:
            notes.append(_("A group has no threshold where it lacks a class or cannot meet the rule's limit."))
        rows.append([analysis.known[result.key].name, result.group, *values])
    return Sheet(
        "group-thresholds",
        _("Each group's own best threshold"),
        [Field("score", _("Score")), Field("group", _("Group")), *columns],
        rows,
        joining.sentences(dict.fromkeys(notes)),
        name_columns=2,
    )


def _own_briefly(analysis: Analysis, *, active_only: bool = False) -> Sheet | None:
    sheet = own_thresholds(analysis, active_only=active_only)
    names = ("group",) if active_only else ("score", "group")
    return sheet and sheet.only(*names, "threshold", *MEASURED, *(f"{key}_low" for key in MEASURED))


def _curve_json(analysis: Analysis, result: Result) -> Json:
    if result.group is None or not (own := own_threshold(analysis, result)):
        return {"own_point": None}
    point = own.at.point
    return {
        "own_point": {
            "threshold": threshold_json(result, point.threshold),
            **{key: getattr(point, key) for key in ("tp", "fp", "tn", "fn")},
            **{key: float(getattr(point, key)) for key in MEASURED},
            "ci": {key: [each.low, each.high] for key, each in own.intervals.items() if not each.undefined},
            "ci_kind": fields.interval_kind(analysis, own.choice).key,
        }
    }


def _how_grouped(dataset: Dataset) -> Iterator[str]:
    source = dataset.source
    text = _("The analysis was repeated in each group of “{column}”, at the threshold of all rows.")
    yield text.format(column=" × ".join(source.group_columns))
    for column, bins in dataset.bins.items():
        if bins[0] in PERIODS:
            text = _("The dates in “{column}” were grouped by {period}.")
            yield text.format(column=column, period=_(PERIOD_NAMES[bins[0]]))
            continue
        text = (
            _("“{column}” was cut at its quartiles ({edges}); a value on an edge went to the band above.")
            if source.bins[column] == (QUARTILES,)
            else _("“{column}” was cut at {edges}; a value on an edge went to the band above.")
        )
        yield text.format(column=column, edges=joining.items(bins))
    if source.blank_group:
        yield _("Rows with a blank group were kept as a group of their own.")


def _grouping(analysis: Analysis) -> Iterator[str]:
    yield from dict.fromkeys(text for each in analysis.datasets if each.has_groups for text in _how_grouped(each))


def _methods(analysis: Analysis) -> Iterator[str]:
    yield from _grouping(analysis)
    yield _("Each group's own best threshold was chosen by the cut-off rule from that group's rows alone.")
    if not analysis.settings.classic_intervals:
        yield _("The intervals at those thresholds allowed for the choice.")


def _results_in_words(analysis: Analysis) -> Iterator[str]:
    """The summary table has a row for each group, so they need none of their own."""
    found = [each for each in analysis.groups.get(analysis.active.key, ()) if each.has_both_classes]
    if len(found) > 1:
        low, *_others, high = sorted(found, key=lambda each: each.curve.auc)
        text = _("Among the groups, the AUC of {score} ranged from {low} ({low_group}) to {high} ({high_group}).")
        aucs = {"low": numbers.rate(low.curve.auc), "high": numbers.rate(high.curve.auc)}
        yield text.format(score=analysis.active.name, low_group=low.group, high_group=high.group, **aucs)


def _paper_methods(analysis: Analysis) -> Iterator[str]:
    yield from _grouping(analysis)
    yield _("Every group was judged at the threshold of all rows.")


SECTION = Section(
    "groups",
    N_("Groups"),
    (
        Table(
            "groups",
            N_("Groups"),
            groups,
            "after-drag",
            in_window=_shared_in_window,
            preview=partial(_shared_in_window, intervals=False),
            printed=_printed,
        ),
        Table(
            "group-thresholds",
            N_("Groups' own thresholds"),
            own_thresholds,
            "with-curves",
            in_window=partial(_own_briefly, active_only=True),
            printed=_own_briefly,
        ),
    ),
    why_not=lambda analysis: None if analysis.groups else _("Choose a column to group the rows by."),
    curve_json=_curve_json,
    methods=_methods,
    paper=Paper(results=_results_in_words, methods=_paper_methods),
)

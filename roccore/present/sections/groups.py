"""Groups: the counts and rates of each group at the threshold of all rows."""

from functools import partial

from roccore.analysis import Analysis, point_intervals
from roccore.i18n import N_, _
from roccore.present.fields import RATES, missing_intervals, point_fields, point_values
from roccore.present.matrix_cells import CELLS
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining


def groups(analysis: Analysis, *, active_only: bool = False, intervals: bool = True) -> Sheet | None:
    """`active_only` leaves out the other scores, which keeps a drag quick."""
    keys = [analysis.active.key] if active_only else list(analysis.groups)
    results = [result for key in keys for result in analysis.groups.get(key, ())]
    if not results:
        return None
    rows: list[list[Value]] = []
    notes: list[str] = []
    for result in results:
        at, choice = analysis.operating_of(result), analysis.choice_of(result.key)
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


SECTION = Section(
    "groups",
    N_("Groups"),
    (
        Table(
            "groups",
            N_("Groups"),
            groups,
            "live",
            in_window=partial(groups, active_only=True, intervals=False),
            printed=_printed,
        ),
    ),
    why_not=lambda analysis: None if analysis.groups else _("Choose a column to group the rows by."),
)

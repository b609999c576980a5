"""Will it hold? The threshold from one file, applied unchanged to another."""

from collections.abc import Iterator
from functools import partial

from roccore.analysis import Analysis, point_intervals
from roccore.i18n import N_, _
from roccore.present.fields import RATES, missing_intervals, point_fields, point_values
from roccore.present.json_values import Json, point_json, sample_json
from roccore.present.matrix_cells import CELLS
from roccore.present.sections.account import rows_used
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining


def holdout(analysis: Analysis, *, intervals: bool = True) -> Sheet | None:
    frozen = analysis.frozen
    if frozen is None:
        return None
    rows: list[list[Value]] = []
    notes = [_("The threshold comes from the first file and is applied unchanged to the second.")]
    for at in frozen:
        choice = point_intervals.kept_choice(analysis, at) if intervals else None
        rows.append([at.result.dataset.name, *point_values(analysis, at, intervals=intervals, choice=choice)])
        notes += missing_intervals(point_intervals.intervals(analysis, at, RATES, choice)) if intervals else []
    return Sheet(
        "holdout",
        _("Frozen at {condition}").format(condition=frozen[0].condition),
        [Field("file", _("File")), *point_fields(analysis, intervals=intervals)],
        rows,
        joining.lines(notes),
    )


def _printed(analysis: Analysis) -> Sheet | None:
    sheet = holdout(analysis, intervals=False)
    return sheet and sheet.only("file", *CELLS, "sensitivity", "specificity", "ppv")


def _json(analysis: Analysis) -> Json:
    frozen = analysis.frozen
    return {"applied": frozen and {**sample_json(frozen[1].result), "point": point_json(analysis, frozen[1], None)}}


def _methods(analysis: Analysis) -> Iterator[str]:
    if frozen := analysis.frozen:
        text = _("The rule {condition} was then applied unchanged to {file}.")
        yield text.format(condition=frozen[0].condition, file=frozen[1].result.dataset.name)
        yield from rows_used(frozen[1].result)


SECTION = Section(
    "holdout",
    N_("Will it hold?"),
    (
        Table(
            "holdout",
            N_("The threshold on new data"),
            holdout,
            "with-curves",
            preview=partial(holdout, intervals=False),
            columns=("file", "threshold", *CELLS, *RATES),
            printed=_printed,
        ),
    ),
    why_not=lambda analysis: None if analysis.new_data else _("Choose a second file to try the threshold on."),
    json=_json,
    methods=_methods,
)

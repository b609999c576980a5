"""Pins: thresholds that the user named and kept."""

from functools import partial

from roccore.analysis import Analysis, edits, point_intervals
from roccore.i18n import N_, _
from roccore.present.fields import point_fields, point_values
from roccore.present.json_values import Json, point_json
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet


def pins(analysis: Analysis) -> Sheet | None:
    if not analysis.settings.pins:
        return None
    pinned = analysis.pins
    return Sheet(
        "pins",
        _("Pinned thresholds"),
        [Field("pin", _("Pin")), Field("score", _("Score")), *point_fields(analysis)],
        [[pin.name, at.result.name, *point_values(analysis, at)] for pin, at in pinned],
        hints=[f"{pin.name}\n{at.condition}" for pin, at in pinned],
        name_columns=2,
        edits=[partial(edits.at_pin, pin=pin) for pin, _at in pinned],
    )


def _json(analysis: Analysis) -> Json:
    return {
        "pins": [
            {
                "name": pin.name,
                "score": pin.key.score,
                **point_json(analysis, at, point_intervals.kept_choice(analysis, at)),
            }
            for pin, at in analysis.pins
        ],
    }


SECTION = Section(
    "pins",
    N_("Pins"),
    (
        Table(
            "pins",
            N_("Pinned thresholds"),
            pins,
            "live",
            printed=pins,
            click_hint=N_("Click a row to move the threshold there."),
        ),
    ),
    why_not=lambda analysis: None if analysis.settings.pins else _("Pin a threshold to keep it here."),
    json=_json,
)

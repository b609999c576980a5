"""Release gate: whether every curve meets the user's requirements."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from roccore.analysis import Analysis, point_intervals
from roccore.analysis.requirements import Requirement
from roccore.i18n import N_, _
from roccore.present.json_values import Json
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet, Term
from roccore.present.text import joining, numbers
from roccore.stats.core.measures import MEASURES

if TYPE_CHECKING:
    from roccore.present.gate import Check

FIRST_REQUIREMENT = "auc.low>0.5"  # better than chance, which every model must be


def requirements(analysis: Analysis) -> Sheet | None:
    """Those not met come first."""
    from roccore.present.gate import checks, verdict

    found = sorted(checks(analysis), key=lambda check: check.met)
    if not found:
        return None
    return Sheet(
        "requirements",
        verdict(found),
        [
            Field("requirement", _("Requirement")),
            Field("curve", _("Curve")),
            Field("value", _("Value"), "number"),
            Field("met", _("Result")),
        ],
        [
            [
                Term(str(check.requirement), check.requirement.text),
                check.result.name,
                _value(check),
                Term("yes", _("met")) if check.met else Term("no", _("NOT MET")),
            ]
            for check in found
        ],
        joining.sentences(dict.fromkeys(_notes(analysis, found))),
        [check.undefined for check in found],
        name_columns=2,
    )


def _value(check: "Check") -> Term | float:
    """With as many digits as show which side of the limit it is on."""
    value, requirement = check.value, check.requirement
    if not math.isfinite(value):
        return value
    if not requirement.is_share and value.is_integer():
        return Term(value, numbers.count(value).replace("-", "−"))
    forms = (numbers.number(value), *(f"{value:.{digits}g}".replace("-", "−") for digits in range(4, 18)))
    telling = (
        text for text in forms if requirement.is_met(float(text.replace("−", "-").replace(",", ""))) == check.met
    )
    return Term(value, next(telling))


def _notes(analysis: Analysis, found: "list[Check]") -> Iterator[str]:
    for check in found:
        requirement, result = check.requirement, check.result
        if check.undefined:
            yield _("An undefined value does not meet its requirement.")
            yield check.undefined
        if requirement.end:
            level = numbers.level(analysis.settings.methods.level)
            yield _("Ends are those of two-sided {level} intervals.").format(level=level)
        choice = None if result.validation else analysis.choice_of(result.key)
        if choice and requirement.key in MEASURES:
            if requirement.end and point_intervals.allows_for(analysis, choice):
                yield _("Intervals allow for the chosen threshold.")
            else:
                yield _("The threshold was chosen on these rows, which flatters the measures at it.")


def _json(analysis: Analysis) -> Json:
    if not analysis.settings.requirements:
        return {"requirements": []}
    from roccore.present.gate import checks

    return {
        "requirements": [
            {
                "text": str(check.requirement),
                "curve": check.result.name,
                "value": check.value,
                "met": check.met,
                "group": check.result.group,
                "validation": check.result.validation,
                "undefined": check.undefined or None,
            }
            for check in checks(analysis)
        ]
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    if texts := [Requirement.parse(text).text for text in analysis.settings.requirements]:
        text = _("Every curve, group and validation set was held to these requirements: {requirements}.")
        yield text.format(requirements=joining.clauses(texts))


SECTION = Section(
    "gate",
    N_("Release gate"),
    (Table("requirements", N_("Requirements"), requirements, "after-drag", printed=requirements),),
    why_not=lambda analysis: None if analysis.settings.requirements else _("Add a requirement to check it here."),
    json=_json,
    methods=_methods,
    switch_on=lambda analysis: replace(analysis.settings, requirements=(FIRST_REQUIREMENT,)),
)

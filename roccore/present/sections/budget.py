"""Budget and cost: how many rows the threshold flags, and what its errors cost in all."""

from collections.abc import Iterator

from roccore.analysis import Analysis, OperatingPoint, Result
from roccore.analysis.costs import budget_of, cost_of, has_costs
from roccore.i18n import N_, _
from roccore.present.fields import threshold_value
from roccore.present.json_values import Json
from roccore.present.sections.base import Section, Table
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining, prevalence
from roccore.stats.core.measures import MEASURES, total

_MEASURES = ("flagged_share", "lift", "expected_cost")


def budget(analysis: Analysis) -> Sheet:
    costs = analysis.settings.costs

    def row(at: OperatingPoint) -> list[Value]:
        spent, idle = (total("expected_cost", point, costs) for point in (at.point, at.result.curve.strictest))
        flagged = at.point.flagged if costs.prevalence is None else total("flagged_share", at.point, costs)
        shares = (float(MEASURES[key].value(at.point, costs)) for key in _MEASURES[:2])
        return [at.result.name, threshold_value(at), flagged, *shares, float(spent), float(idle - spent)]

    points = [analysis.operating_of(result) for result in analysis.results]
    points += [analysis.frozen_point(result) for result in analysis.validation if result.group is None]
    return Sheet(
        "budget",
        _("Budget and cost"),
        [
            Field("curve", _("Curve")),
            Field("threshold", _("Threshold"), "threshold"),
            Field("flagged", _("Flagged"), "count"),
            Field("flagged_share", _("Share flagged"), "rate"),
            Field("lift", _("Lift"), "number"),
            Field("total_cost", _("Total cost"), "number"),
            Field("saved", _("Savings"), "number"),
        ],
        [row(at) for at in points],
        joining.sentences(filter(None, [_("Savings: against flagging nothing."), prevalence.note(_MEASURES, costs)])),
    )


def _why_not(analysis: Analysis) -> str | None:
    if has_costs(analysis.settings) or budget_of(analysis.settings) is not None:
        return None
    return _("This needs a budget, or a cost for the errors.")


def _curve_json(analysis: Analysis, result: Result) -> Json:
    return {"total_cost": float(total("expected_cost", analysis.point_of(result), analysis.settings.costs))}


def _methods(analysis: Analysis) -> Iterator[str]:
    if has_costs(analysis.settings):
        alarm, miss = (
            _("the row's own “{column}”").format(column=cost) if isinstance(cost, str) else f"{cost:g}"
            for cost in (cost_of(analysis.settings, "cost_fp"), cost_of(analysis.settings, "cost_fn"))
        )
        text = _("A false positive cost {false_positive} and a false negative {false_negative}.")
        yield text.format(false_positive=alarm, false_negative=miss)


def _applying(analysis: Analysis) -> Sheet | None:
    return None if _why_not(analysis) else budget(analysis)


SECTION = Section(
    "budget",
    N_("Budget and cost"),
    # The window shows it beside the controls for the costs.
    (Table("budget", N_("Budget and cost"), _applying, "live", printed=_applying, outputs=("files", "report")),),
    why_not=_why_not,
    curve_json=_curve_json,
    methods=_methods,
)

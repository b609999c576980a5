"""A study's plan in words, as a table and as a plot."""

from dataclasses import asdict, dataclass

import numpy as np

from roccore.i18n import N_, _
from roccore.present.plot.figure import Axis, Dots, Figure, Line, Stroke
from roccore.present.plot.palette import Palette
from roccore.present.plot.scales import Scale
from roccore.present.sheet import Field, Sheet, Value
from roccore.present.text import joining, numbers
from roccore.stats.inference.planning import FEWEST, AucPlan, DifferencePlan, SensitivityPlan

AnyPlan = AucPlan | SensitivityPlan


@dataclass(frozen=True)
class Input:
    name: str
    is_percent: bool = False


AIMS = {
    "auc": N_("Show that an AUC is above 0.5"),
    "difference": N_("Tell two AUCs apart, on the same rows"),
    "sensitivity": N_("Estimate a sensitivity"),
    "specificity": N_("Estimate a specificity"),
}
INPUTS = {
    "expected": Input(N_("Expected AUC or rate")),
    "against": Input(N_("The other AUC")),
    "correlation": Input(N_("Correlation within a class")),
    "negatives_per_positive": Input(N_("Negatives for each positive")),
    "power": Input(N_("Power"), True),
    "alpha": Input(N_("Significance level, two-sided"), True),
    "margin": Input(N_("Margin, plus or minus"), True),
    "prevalence": Input(N_("Prevalence"), True),
    "level": Input(N_("Confidence level"), True),
}


def answer(plan: AnyPlan) -> str:
    size = plan.size_at(plan.count)
    text = _("{rows:,} rows: {positives:,} positive and {negatives:,} negative")
    return text.format(rows=size.rows, **asdict(size))


def paragraph(plan: AnyPlan) -> str:
    """For a protocol."""
    values = {
        key: numbers.level(value) if INPUTS[key].is_percent else f"{value:g}" for key, value in asdict(plan).items()
    }
    if isinstance(plan, DifferencePlan):
        aim = _(
            "This gives a power of {power} to tell an AUC of {expected} from one of {against} on the same rows, by "
            "DeLong’s two-sided test at the {alpha} level, if the scores are binormal and have a correlation of "
            "{correlation} within each class."
        )
    elif isinstance(plan, AucPlan):
        aim = _(
            "This gives a power of {power} to tell an AUC of {expected} from 0.5, by the two-sided Mann–Whitney test "
            "at the {alpha} level, if the scores are binormal."
        )
    else:
        values |= {"measure": _("sensitivity") if plan.of_positives else _("specificity")}
        values |= {"expected": numbers.level(plan.expected)}
        aim = _(
            "At a prevalence of {prevalence}, a {measure} of {expected} then has a {level} Wilson interval with a "
            "half-width of {margin}. That is the expected width: about half of such studies get a wider one."
        )
    return joining.sentences([_("The study needs {size}.").format(size=answer(plan)), aim.format(**values)])


def achieved_field(plan: AnyPlan) -> Field:
    return Field("power", _("Power"), "rate") if isinstance(plan, AucPlan) else Field("margin", _("Margin"), "rate")


def _counts(plan: AnyPlan, steps: int) -> list[int]:
    """Up to twice the need."""
    count = plan.count
    return sorted({max(FEWEST, round(2 * count * step / steps)) for step in range(1, steps + 1)})


def plan_sheet(plan: AnyPlan) -> Sheet:
    fields = [Field("rows", _("Rows"), "count"), Field("positives", _("Positives"), "count")]
    fields += [Field("negatives", _("Negatives"), "count"), achieved_field(plan)]
    sizes = {count: plan.size_at(count) for count in _counts(plan, 8)}
    rows: list[list[Value]] = [
        [size.rows, size.positives, size.negatives, plan.achieved(count)] for count, size in sizes.items()
    ]
    return Sheet("plan", _("Plan a study"), fields, rows)


def plan_figure(plan: AnyPlan, palette: Palette, width: float, height: float) -> Figure:
    """The power, or the margin, against the number of rows. The width and height are the plot's."""
    counts, count = _counts(plan, 100), plan.count
    x = np.array([plan.size_at(each).rows for each in counts], float)
    y = np.array([plan.achieved(each) for each in counts])
    rows, achieved = plan.size_at(count).rows, plan.achieved(count)
    right, top = float(x[-1]), 1.0 if isinstance(plan, AucPlan) else 3 * achieved
    layers = (
        Line(np.array([0, rows, rows], float), np.array([achieved, achieved, 0]), Stroke(palette.faint, 1.4, "dashed")),
        Line(x, y, Stroke(palette.ink, 2.2)),
        Dots(np.array([float(rows)]), np.array([achieved]), palette.paper, Stroke(palette.accent, 2.5), 12),
    )
    return Figure(
        Axis(_("Rows"), 0, right, Scale(0, right, whole=True).ticks((0, right), width)),
        Axis(achieved_field(plan).heading, 0, top, Scale(0, top).ticks((0, top), height, vertical=True)),
        layers,
    )

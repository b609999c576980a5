"""How a measure is marked when it is worked out at a target prevalence, and not at the data's own."""

from collections.abc import Iterable

from roccore.i18n import _
from roccore.present.sheet import Field
from roccore.present.text import joining, numbers
from roccore.settings import Costs
from roccore.stats.core.measures import MEASURES, TARGET_PREVALENCE


def of(key: str, costs: Costs) -> float | None:
    """The target prevalence, if there is one and it moves this measure."""
    return costs.prevalence if MEASURES[key].uses_prevalence else None


def measure_name(key: str, costs: Costs, short: str = "") -> str:
    """Such as "NPV at 5%"."""
    name, share = short or _(MEASURES[key].name), of(key, costs)
    return name if share is None else _("{measure} at {share}").format(measure=name, share=numbers.level(share))


def fields(keys: Iterable[str], costs: Costs) -> list[Field]:
    """A column for it, since files for programs have neither headings nor notes."""
    moved = any(of(key, costs) for key in keys)
    return [Field(TARGET_PREVALENCE, _("Target prevalence"), "rate")] if moved else []


def note(keys: Iterable[str], costs: Costs) -> str:
    moved = [_(MEASURES[key].name) for key in keys if of(key, costs)]
    if not moved or costs.prevalence is None:
        return ""
    text = _("At a prevalence of {prevalence}: {measures}.")
    return text.format(prevalence=numbers.level(costs.prevalence), measures=joining.items(moved))

"""What an error costs, which is a number of `Costs` or a column of every source."""

from dataclasses import replace
from typing import Any, Literal, get_args

from roccore.settings import Settings
from roccore.stats.operating.cutoffs import RULES, parse_rule

ErrorKind = Literal["cost_fp", "cost_fn"]
_NUMBERS = {"cost_fp": "false_positive", "cost_fn": "false_negative"}


def cost_of(settings: Settings, kind: ErrorKind) -> float | str:
    column = next(filter(None, (getattr(source, kind) for source in settings.sources)), None)
    cost: float | str = column or getattr(settings.costs, _NUMBERS[kind])
    return cost


def with_cost(settings: Settings, kind: ErrorKind, cost: float | str) -> Settings:
    column: dict[str, Any] = {kind: cost if isinstance(cost, str) else None}
    number: dict[str, Any] = {_NUMBERS[kind]: 1.0 if isinstance(cost, str) else cost}
    sources = tuple(replace(source, **column) for source in settings.sources)
    return replace(settings, sources=sources, costs=replace(settings.costs, **number))


def has_costs(settings: Settings) -> bool:
    return (cost_of(settings, "cost_fp"), cost_of(settings, "cost_fn")) != (1, 1)


def budget_of(settings: Settings) -> float | None:
    """The rule's limit on flagged rows, if it has one: a share below 1, or a count."""
    key, limit = parse_rule(settings.cutoff)
    return limit if RULES[key].limit_may_be_count else None


def with_shared_costs(settings: Settings) -> Settings:
    """A file that is added takes its costs from the same columns as the others."""
    for kind in get_args(ErrorKind):
        if isinstance(column := cost_of(settings, kind), str):
            settings = with_cost(settings, kind, column)
    return settings

"""The cost of an error: one number, or a column."""

from roccore.analysis.costs import ErrorKind, cost_of, with_cost
from roccore.options.kinds import Option
from roccore.options.values import number, only
from roccore.settings import Settings


def _cost(name: ErrorKind, help: str) -> Option:
    def read(settings: Settings, texts: list[str]) -> Settings:
        return with_cost(settings, name, only([_number_or_column(text) for text in texts]))

    def write(settings: Settings) -> list[str]:
        return [] if (cost := cost_of(settings, name)) == 1 else [str(cost)]

    return Option(name, "X|COL", float, help, read, write)


def _number_or_column(text: str) -> float | str:
    try:
        return number(text)
    except ValueError:
        return text


COST_OPTIONS = (
    _cost("cost_fp", "the cost of a false positive: a number or a column"),
    _cost("cost_fn", "the cost of a false negative: a number or a column"),
)

"""The columns that the search for weak spots goes through, each cut into levels that conditions can name."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

import numpy as np

from roccore.condition import RANGE, Condition
from roccore.data.guess import names
from roccore.data.question import bands
from roccore.data.question.column_roles import COLUMN_ROLES
from roccore.data.question.layouts import Layout
from roccore.data.question.steps import TRUTHS, columns_read
from roccore.data.samples.account import Rows
from roccore.data.table.categories import categories
from roccore.data.table.column import Column
from roccore.data.table.dates import Dates, read_dates
from roccore.errors import ChoiceNeeded
from roccore.settings import DateOrder, Source

_MOST_VALUES = 1000
_FEW_NUMBERS = 12  # up to here, each number is a level; past it they are banded
_MOST_PERIODS = 24


@dataclass(frozen=True, eq=False)
class SliceFactor:
    column: str
    codes: Rows  # for the rows in use; -1 for a missing value
    conditions: list[tuple[Condition, ...]]  # by level: together they select exactly its rows
    texts: list[str]


def other_columns(layout: Layout, source: Source) -> Iterator[str]:
    """Those with no other role. A model's outputs are left out: they would only repeat the score's own errors."""
    table = layout.table
    taken = {source.label, *source.truths, *source.scores, *layout.needs, *(layout.score_columns or ())}
    taken.update(
        columns_read(TRUTHS, table, source), (getattr(source, role) for role in COLUMN_ROLES if role != "group")
    )
    for name, head in table.head.items():
        if name in taken or any(name in kind for kind in (names.PREDICTED, names.CORRECT, names.TARGET)):
            continue
        is_fractional = head.numbers is not None and head.numbers.dtype.kind == "f"
        if not (is_fractional and (name in names.SCORE or name in names.PROBABILITY)):
            yield name


def slice_factor(column: Column, rows: Rows | None, date_order: DateOrder | None) -> SliceFactor | None:
    """None for a column that cannot be cut: free text, ids, text among numbers, or ambiguous dates."""
    try:
        dates = read_dates(column, date_order)
    except ChoiceNeeded:
        return None
    if dates:
        return _by_period(column, dates, rows)
    own = column if rows is None else column.take(rows)
    is_code = column.name in names.IDENTIFIER or column.name in names.CODE
    is_amount = own.numbers is not None and not (is_code and own.numbers.dtype.kind != "f")
    most = _FEW_NUMBERS if is_amount else min(_MOST_VALUES, len(own) // 2)  # more would be ids
    if found := categories(own, most):
        stored = found.stored if own.numbers is None else {}  # a condition takes the labels of numbers only
        conditions = [Condition(column.name, "=", (stored.get(value, value),)) for value in found.values]
        texts = [f"{column.name} = {value}" for value in found.values]
        return SliceFactor(column.name, found.codes, [(one,) for one in conditions], texts)
    return _by_quartile(own) if is_amount and column.codes is None else None


def _by_quartile(column: Column) -> SliceFactor | None:
    assert column.numbers is not None
    edges = bands.quartile_edges(column.numbers, None)
    if edges and float(edges[0]) <= np.nanmin(column.numbers):  # mostly zeros, say: set those apart
        above = column.numbers[column.numbers > np.nanmin(column.numbers)]
        edges = tuple(dict.fromkeys((str(above.min()), *edges[1:])))
    numbers = bands.parse_edges(edges)
    if not numbers or len(numbers) != len(edges):
        return None
    found = bands.bands(column.name, column.numbers, numbers)
    conditions = [
        tuple(Condition(column.name, operator, (edge,)) for operator, edge in ((">=", low), ("<", high)) if edge)
        for low, high in pairwise(("", *sorted(edges, key=float), ""))
    ]
    return SliceFactor(column.name, found.codes, conditions, list(found.values))


def _by_period(column: Column, dates: Dates, rows: Rows | None) -> SliceFactor | None:
    """By the shortest period of which there are few."""
    if column.numbers is not None or np.isnat(dates.of_words).any():
        return None
    moments = dates.of_rows() if rows is None else dates.of_rows()[rows]
    for period in bands.PERIODS:
        if found := bands.periods(moments, period, _MOST_VALUES if period == "year" else _MOST_PERIODS):
            conditions = [Condition(column.name, "=", (_as_typed(name, period),)) for name in found.values]
            texts = [f"{column.name} = {name}" for name in found.values]
            return SliceFactor(column.name, found.codes, [(one,) for one in conditions], texts)
    return None


def _as_typed(name: str, period: str) -> str:
    """A condition takes a day, a month or a year as it is named, and anything else as a range."""
    if period == "week":
        monday = date.fromisoformat(name)
        return f"{monday}{RANGE}{monday + timedelta(6)}"
    if period == "quarter":
        year, quarter = name.split("-Q")
        return f"{year}-{3 * int(quarter) - 2:02}{RANGE}{year}-{3 * int(quarter):02}"
    return name

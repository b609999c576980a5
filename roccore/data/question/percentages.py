"""Columns in which only some numbers have a percent sign."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from roccore.data.table.column_names import line_of
from roccore.data.table.numbers import MISSING_CODES
from roccore.data.table.table import Column, Table
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.settings import PercentRule


def on_one_scale(table: Table, column: Column, rule: PercentRule | None) -> Column:
    """Beside 10%, a plain 20 may be 20% or 2,000%, and 0.2 may be 20% or 0.2%. Without a rule, ask."""
    numbers, marked = column.numbers, column.in_percent
    if numbers is None or marked is None or rule == "divide":
        return column
    if rule == "ignore":
        values, places = np.unique(numbers[marked], return_inverse=True)
        numbers = numbers.astype(np.float64)
        numbers[marked] = np.array([float(_as_written(value)) for value in values])[places]
        return replace(column, numbers=numbers, in_percent=None)
    telling = np.isfinite(numbers) & (numbers != 0)
    plain = telling & ~marked
    plain[plain] = ~np.isin(numbers[plain], [code for code in MISSING_CODES if code != 99])  # asked about as codes
    if not (plain.any() and (telling & marked).any()):
        return column
    row, other = int(np.argmax(plain)), int(np.argmax(telling & marked))
    message = _(
        "“{column}” has numbers with a percent sign and without: {percent}% on line {percent_line}, {plain} on line "
        "{plain_line}. Ignore the sign, so that {percent}% is {percent}, or divide by 100, so that it is {fraction}."
    )
    rules = ("ignore", "divide") if np.abs(numbers[plain]).max() > 1 else ("divide", "ignore")
    raise ChoiceNeeded(
        message.format(
            column=column.name,
            percent=f"{_as_written(numbers[other]):f}",
            percent_line=line_of(table, other),
            plain=column.text(row),
            plain_line=line_of(table, row),
            fraction=column.text(other),
        ),
        field="percent",
        candidates=rules,
        column=column.name,
        ways_out=[WayOut("percent", *rules)],
    )


def sign_replacements(column: Column, rule: PercentRule | None) -> dict[str, str]:
    """What makes a number of a cell such as "12,5 %", for programs that load it as text."""
    if column.numbers is None or column.in_percent is None:
        return {}
    # From 1,000% up a comma may separate thousands. The cell is then no number, which is safer than a wrong one.
    comma = {",": "."} if np.abs(column.numbers[column.in_percent]).max(initial=0) < 10 else {}
    return {**comma, " ": "", "\u00a0": "", "%": "" if rule == "ignore" else "e-2"}  # dividing would round twice


def text_with_sign(column: Column, row: int) -> str:
    """The cell for display, as a percentage if it was written as one."""
    if column.numbers is None or column.in_percent is None or not column.in_percent[row]:
        return column.text(row)
    return f"{_as_written(column.numbers[row]):f}%"


def _as_written(fraction: float) -> Decimal:
    """By its digits: 0.07 * 100 is not 7, and would no longer tie with it."""
    return Decimal(str(fraction)).scaleb(2)

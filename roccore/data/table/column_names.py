"""Columns as the user names them, and as messages name them."""

from collections.abc import Sequence

import numpy as np

from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded
from roccore.i18n import _
from roccore.labels import fold


def listed(items: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(item if len(item) <= 60 else item[:59] + "…" for item in items[:most])
    return shown if len(items) <= most else _("{items} and {count} more").format(items=shown, count=len(items) - most)


def shortened(text: str) -> str:
    """A name that has to fit on a button."""
    return text if len(text) <= 18 else f"{text[:9]}…{text[-8:]}"


def match_column(names: Sequence[str], wanted: str) -> str | None:
    """By exact name, else by name in any case, else by number from 1."""
    if wanted in names:
        return wanted
    alike = [name for name in names if fold(name) == fold(wanted)]
    if len(alike) == 1:
        return alike[0]
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    return None


def find_column(table: Table, wanted: str, field: str) -> str:
    name = match_column(table.names, wanted)
    if name is None:
        message = _("{file} has no column “{name}”. Its columns are: {columns}.")
        raise ChoiceNeeded(
            message.format(file=table.name, name=wanted, columns=listed(table.names, 30)),
            field=field,
            candidates=table.names,
            column=wanted,
        )
    return name


def line_of(table: Table, row: int | np.integer) -> int:
    return int(table.lines(np.array([row]))[0])

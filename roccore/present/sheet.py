"""A small table, described once for the screen, the clipboard, the summary, the workbook and the report."""

import dataclasses
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from roccore.errors import WayOut
from roccore.present.text import numbers
from roccore.settings import Settings

Value = str | int | float | None  # None is an empty cell; NaN is an undefined value
Kind = Literal["text", "threshold", "count", "rate", "number", "coefficient", "limit", "p"]

_FORMATS: dict[Kind, Callable[[float], str]] = {
    "text": str,
    "threshold": lambda value: repr(value).removesuffix(".0"),
    "count": numbers.count,
    "rate": numbers.rate,
    "number": numbers.number,
    "coefficient": numbers.coefficient,
    "limit": lambda value: f"{value:.0e}".replace("e-0", "e−"),
    "p": numbers.p_value,
}


def cell_width(text: str) -> int:
    """In the columns of a terminal or a spreadsheet, where a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


class Term(str):
    """Text for people, with a `key` that CSV and Parquet hold instead: an English word, or an exact threshold."""

    __slots__ = ("key", "order")
    key: str | float
    order: str | float  # what it sorts by

    def __new__(cls, key: str | float, text: str) -> "Term":
        term = super().__new__(cls, text)
        term.key = key
        term.order = text if isinstance(key, str) else key
        return term


@dataclass(frozen=True)
class Field:
    """`key` is the English header for programs, `heading` the one for people.

    A field whose heading is empty is the upper end of an interval; people see it in one cell with the lower end.
    """

    key: str
    heading: str
    kind: Kind = "text"

    def text(self, value: Value) -> str:
        return "" if value is None else value if isinstance(value, str) else _FORMATS[self.kind](value)


@dataclass(frozen=True)
class Sheet:
    key: str  # English, such as "summary"
    title: str
    fields: Sequence[Field]
    rows: Sequence[Sequence[Value]]
    note: str = ""  # names the method
    hints: Sequence[str] = ()  # a tooltip for each row
    # What a click on each row does.
    edits: Sequence[Callable[[Settings], Settings]] = dataclasses.field(default=(), compare=False)
    name_columns: int = 1  # the first columns, which name a row; a table split over a page repeats them
    ways_out: Sequence[WayOut] = ()  # the options that answer a question in the note

    def only(self, *keys: str) -> "Sheet":
        """With just these fields. The upper end of an interval goes with its lower end."""
        kept: list[int] = []
        for index, field in enumerate(self.fields):
            if field.key in keys or (not field.heading and index - 1 in kept):
                kept.append(index)
        rows = [[row[index] for index in kept] for row in self.rows]
        return dataclasses.replace(self, fields=[self.fields[index] for index in kept], rows=rows)

    def keyed_rows(self) -> list[list[Value]]:
        """The cells as programs read them, the same in every language."""
        return [[cell.key if isinstance(cell, Term) else cell for cell in row] for row in self.rows]

    @property
    def shown_fields(self) -> list[Field]:
        return [field for field in self.fields if field.heading]

    def shown_rows(self) -> list[list[str]]:
        """The cells as people read them, one for each of `shown_fields`."""
        shown = []
        for row in self.rows:
            cells: list[str] = []
            for field, value in zip(self.fields, row, strict=True):
                if field.heading:
                    cells.append(field.text(value))
                elif value is not None and value == value:
                    cells[-1] = numbers.span(cells[-1], field.text(value))
            shown.append(cells)
        return shown

    def shown(self, only: Collection[str] = ()) -> tuple[list[Field], list[list[str]]]:
        """The fields named in `only`, or all, and their cells."""
        fields = self.shown_fields
        kept = [index for index, field in enumerate(fields) if not only or field.key in only]
        return [fields[index] for index in kept], [[row[index] for index in kept] for row in self.shown_rows()]

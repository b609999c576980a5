"""A formatted workbook with numbers as numbers and names as text."""

import io
import math
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from roccore.errors import InputError
from roccore.export.tables.streaming import LongTable, flat
from roccore.i18n import _
from roccore.present.plot.palette import LIGHT
from roccore.present.sections import table_name
from roccore.present.sheet import Field, Sheet, Value, cell_width
from roccore.tasks import checkpoint

SHEET_ROWS = 1_048_575  # below the header
_SHEET_COLUMNS = 16_384
_CELL_LENGTH = 32_767
_DIGITS = 15  # all that a spreadsheet shows of a number
_GENERAL_WIDTH = 10  # without a format of its own, a longer number may be shown rounded
_TEXT: dict[str, Any] = {"align": "left", "indent": 1}
_NUMBER: dict[str, Any] = {"align": "right"}


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, and telling neighbouring scores apart takes 17."""

    def __format__(self, specification: str) -> str:
        return repr(float(self))


def write_workbook(stream: BinaryIO, tables: Iterable[Sheet | LongTable]) -> None:
    """A long table must fit a sheet."""
    packed = io.BytesIO()  # the library leaves its archive open when a write fails
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = _Book(packed, scratch)
        try:
            for table in tables:
                if isinstance(table, Sheet):
                    book.add_sheet(table)
                else:
                    book.add_long(table)
            book.workbook.close()
        except BaseException as error:
            # Only close() lets go of the scratch files. With its stream closed, it stops before the slow compression.
            packed.close()
            with suppress(Exception):
                book.workbook.close()
            if isinstance(error, FileCreateError):
                raise error.args[0] from None
            raise
    stream.write(packed.getbuffer())


class _Book:
    def __init__(self, stream: BinaryIO, scratch: str) -> None:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        self.workbook = xlsxwriter.Workbook(stream, options)
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}

    def add_sheet(self, sheet: Sheet) -> None:
        headings = _headings(sheet.fields)
        page = self._page(sheet.key, headings, [field.kind == "text" for field in sheet.fields])
        page.set_row(0, 32 if max(map(cell_width, headings)) > 14 else 18)
        for index, field in enumerate(sheet.fields):
            widest = max((cell_width(field.text(row[index])) for row in sheet.rows), default=0)
            page.set_column(index, index, min(60, max(widest, min(cell_width(headings[index]), 14)) + 4))
        for number, row in enumerate(sheet.rows, 1):
            for index, (field, value) in enumerate(zip(sheet.fields, row, strict=True)):
                self._put_shown(page, number, index, field, value)
        paragraphs = [sheet.title if sheet.title != page.name else "", *sheet.note.splitlines()]
        lines = (line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 100, break_long_words=False))
        for number, line in enumerate(lines, len(sheet.rows) + 2):
            self._put(page, number, 0, line, self._format(italic=True, font_color=LIGHT.muted))

    def add_long(self, table: LongTable) -> None:
        first, blocks = table.peeked()
        is_text = [pa.types.is_string(flat(column).type) for column in first.columns]
        page = self._page(table.key, first.column_names, is_text)
        for index, (name, column) in enumerate(zip(first.column_names, first.columns, strict=True)):
            widest = max((cell_width(str(value)) for value in column[:200].to_pylist()), default=0)
            most = 12 if index and pa.types.is_floating(column.type) else 50
            width = max(min(widest, most), cell_width(name) + 3) + 3
            page.set_column(index, index, width, self._format(**_TEXT) if is_text[index] else None)
        rounded = self._format(num_format="0.0000") if table.computed else None
        number = 0
        for batch in (batch for block in blocks for batch in block.to_batches(256)):
            checkpoint()
            for row in zip(*map(_values, batch.columns), strict=True):
                number += 1
                for index, value in enumerate(row):
                    if rounded and not index and isinstance(value, float):
                        self._put_threshold(page, number, index, repr(value).removesuffix(".0"))
                        continue
                    is_measure = isinstance(value, float) and not 0 < abs(value) < 0.001
                    self._put(page, number, index, value, rounded if is_measure else None)
        page.autofilter(0, 0, number, len(is_text) - 1)

    def _page(self, key: str, headings: Sequence[str], is_text: Sequence[bool]) -> Any:
        if len(headings) > _SHEET_COLUMNS:
            raise InputError(_("This table has more columns than a sheet can hold. Save it as CSV or Parquet."))
        page = self.workbook.add_worksheet(table_name(key))
        page.freeze_panes(1, 0)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        page.repeat_rows(0)
        for index, (heading, text) in enumerate(zip(headings, is_text, strict=True)):
            side = _TEXT if text else _NUMBER
            look = self._format(bold=True, bg_color=LIGHT.selected, bottom=1, text_wrap=True, valign="bottom", **side)
            self._put(page, 0, index, heading, look)
        return page

    def _put_shown(self, page: Any, row: int, column: int, field: Field, value: Value) -> None:
        """The cell holds every digit, and its format shows as many as the window does."""
        if field.kind == "threshold" and value is not None:
            self._put_threshold(page, row, column, field.text(value))
            return
        if value != value:
            value = _("undefined")
        look = self._format(text_wrap=True, **_TEXT) if field.kind == "text" else self._format(**_NUMBER)
        if isinstance(value, int | float) and field.kind != "text":
            shown = field.text(value)
            decimals = len(shown.partition(".")[2])
            pattern = (
                "0.0E+00" if "e" in shown or "<" in shown else "#,##0" + ("." + "0" * decimals if decimals else "")
            )
            look = self._format(num_format=pattern, **_NUMBER)
        self._put(page, row, column, value, look)

    def _put_threshold(self, page: Any, row: int, column: int, text: str) -> None:
        value, look = _threshold(text), _NUMBER
        if isinstance(value, float) and len(text) > _GENERAL_WIDTH:
            mantissa, _e, exponent = text.partition("e")
            decimals = "0" * len(mantissa.partition(".")[2])
            look = {**look, "num_format": f"0.{decimals}".rstrip(".") + ("E+00" if exponent else "")}
        self._put(page, row, column, value, self._format(**look))

    def _put(self, page: Any, row: int, column: int, value: Any, look: Any = None) -> None:
        if isinstance(value, float) and math.isfinite(value):
            page.write_number(row, column, _Exact(value), look)
        elif value is None or value != value:
            return
        elif isinstance(value, int) and abs(value) < 10**_DIGITS:
            page.write_number(row, column, value, look)
        elif len(text := str(value)) > _CELL_LENGTH:
            raise InputError(_("A cell has more text than a workbook can hold. Save the table as CSV or Parquet."))
        else:
            page.write_string(row, column, text, look)

    def _format(self, **properties: Any) -> Any:
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self.workbook.add_format({"valign": "top", **properties})
        return self._formats[key]


def too_long() -> InputError:
    message = _("This table has more rows than the {limit:,} that a sheet can hold. Save it as CSV or Parquet.")
    return InputError(message.format(limit=SHEET_ROWS))


def _values(column: Any) -> list[Any]:
    if pa.types.is_float32(column.type):  # 0.1, not 0.10000000149
        column = column.cast(pa.string()).cast(pa.float64())
    return list(column.to_pylist())


def _threshold(text: str) -> str | float:
    """A number, unless it is a word or a spreadsheet would show it rounded, which gives other counts."""
    try:
        number = float(text)
    except ValueError:
        return text
    if text.lstrip("-").isdigit() and number != int(text):  # a whole number that no float holds
        return text
    return number if math.isfinite(number) and Decimal(f"{number:.{_DIGITS}g}") == Decimal(text) else text


def _headings(fields: Sequence[Field]) -> list[str]:
    headings = [field.heading for field in fields]
    for index, field in enumerate(fields):
        if index and not field.heading:
            interval = fields[index - 1].heading
            headings[index - 1] = _("{interval}, low").format(interval=interval)
            headings[index] = _("{interval}, high").format(interval=interval)
    return headings

"""A formatted workbook with numbers as numbers and names as text."""

import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from roccore.errors import InputError
from roccore.export.long_table import LongTable, flat
from roccore.i18n import _
from roccore.present.palette import LIGHT
from roccore.present.sheet import Field, Sheet, Value
from roccore.work import checkpoint

SHEET_ROWS = 1_048_575  # below the header
_SHEET_COLUMNS = 16_384
_CELL_LENGTH = 32_767
_DIGITS = 15  # all that a spreadsheet shows of a number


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
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for page in book.workbook.worksheets():
                page.row_data_fh.close()
    stream.write(packed.getbuffer())


class _Book:
    def __init__(self, stream: BinaryIO, scratch: str) -> None:
        options = {"constant_memory": True, "tmpdir": scratch}
        self.workbook = xlsxwriter.Workbook(stream, options)
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}

    def add_sheet(self, sheet: Sheet) -> None:
        headings = _headings(sheet.fields)
        page = self._page(sheet.title, headings, [field.kind == "text" for field in sheet.fields])
        for index, field in enumerate(sheet.fields):
            widest = max((_width(field.text(row[index])) for row in sheet.rows), default=0)
            page.set_column(index, index, min(60, max(widest, min(_width(headings[index]), 22)) + 3))
        for number, row in enumerate(sheet.rows, 1):
            for index, (field, value) in enumerate(zip(sheet.fields, row, strict=True)):
                self._put_shown(page, number, index, field, value)
        if sheet.note:
            self._put(page, len(sheet.rows) + 2, 0, sheet.note, self._format(italic=True, font_color=LIGHT.muted))

    def add_long(self, table: LongTable) -> None:
        page, number = None, 0
        for block in table.blocks():
            columns = [flat(column) for column in block.columns]
            if page is None:
                page = self._page(table.title, block.column_names, [pa.types.is_string(c.type) for c in columns])
                for index, (name, column) in enumerate(zip(block.column_names, columns, strict=True)):
                    widest = max((_width(str(value)) for value in column[:200].to_pylist()), default=0)
                    limit = 12 if pa.types.is_floating(column.type) else 50
                    page.set_column(index, index, max(min(widest, limit), _width(name) + 3) + 2)
            for start in range(0, len(block), 512):
                checkpoint()
                for row in zip(*(_values(column.slice(start, 512)) for column in columns), strict=True):
                    number += 1
                    for index, value in enumerate(row):
                        self._put(page, number, index, value)
            page.autofilter(0, 0, number, len(columns) - 1)

    def _page(self, title: str, headings: Sequence[str], is_text: Sequence[bool]) -> Any:
        if len(headings) > _SHEET_COLUMNS:
            raise InputError(_("This table has more columns than a sheet can hold. Save it as CSV or Parquet."))
        name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", title).strip()[:31]
        if any(page.name.lower() == name.lower() for page in self.workbook.worksheets()):
            name = f"{name[:27]} {len(self.workbook.worksheets()) + 1}"
        page = self.workbook.add_worksheet(name)
        page.freeze_panes(1, 0)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        page.repeat_rows(0)
        for index, (heading, text) in enumerate(zip(headings, is_text, strict=True)):
            look = self._format(
                bold=True, bg_color=LIGHT.selected, bottom=1, text_wrap=True, align="left" if text else "right"
            )
            self._put(page, 0, index, heading, look)
        return page

    def _put_shown(self, page: Any, row: int, column: int, field: Field, value: Value) -> None:
        """With the digits on show that the window shows, and all the others behind them."""
        if field.kind == "threshold" and value is not None:
            value = _threshold(field.text(value))
        if value != value:
            value = _("undefined")
        look = self._format(align="left", text_wrap=True) if field.kind == "text" else self._format(align="right")
        if isinstance(value, int | float) and field.kind not in ("text", "threshold"):
            shown = field.text(value)
            decimals = len(shown.partition(".")[2])
            pattern = (
                "0.0E+00" if "e" in shown or "<" in shown else "#,##0" + ("." + "0" * decimals if decimals else "")
            )
            look = self._format(align="right", num_format=pattern)
        self._put(page, row, column, value, look)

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
    return number if math.isfinite(number) and Decimal(f"{number:.{_DIGITS}g}") == Decimal(text) else text


def _headings(fields: Sequence[Field]) -> list[str]:
    headings = [field.heading for field in fields]
    for index, field in enumerate(fields):
        if index and not field.heading:
            interval = fields[index - 1].heading
            headings[index - 1] = _("{interval}, low").format(interval=interval)
            headings[index] = _("{interval}, high").format(interval=interval)
    return headings


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from roccore.data.readers import access
from roccore.data.readers.sheets.grid import grid_table
from roccore.data.readers.sheets.several_tables import Grid, as_texts
from roccore.data.readers.sheets.sheet_repair import Places, repaired, sheet_name
from roccore.data.readers.sheets.sheet_span import Span, spans
from roccore.data.readers.table_bounds import SAMPLE_ROWS, Body
from roccore.data.readers.text import delimited
from roccore.data.table import limits
from roccore.data.table.table import Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint, stage

_SMALL_SHEET_CELLS = 1_000_000


class _ImpossibleDate(InputError):
    pass


def read(file: File) -> Table:
    name, start = display_name(file), access.first_bytes(file)
    if file.path.lower().endswith(".xls") and not start.startswith((b"PK", b"\xd0\xcf")):
        return delimited.read(file)  # instruments and web sites give tab-separated text this ending
    stage(_("Reading {name}").format(name=name))
    with access.refusing(file, CalamineError, zipfile.BadZipFile, RuntimeError, ExpatError, ParseError, KeyError):
        sheets, sheet, grid = _read_zipped(file) if start.startswith(b"PK") else _read_as_it_is(file)
    notes = []
    if file.sheet is None and len(sheets) > 1:
        notes.append(_("The sheet “{sheet}” was read, as the only one that holds a table.").format(sheet=sheet))
    return grid_table(replace(file, sheet=sheet), grid, sheets=sheets, notes=notes)


def _read_zipped(file: File) -> tuple[list[str], str, Grid]:
    name = display_name(file)
    with zipfile.ZipFile(file.path) as archive:
        access.check_archive(file, archive, limits.MAX_WORKBOOK_BYTES)
        if not any(member.startswith("xl/") or member == "content.xml" for member in archive.namelist()):
            raise InputError(_("{name} is an archive, not a workbook. Unpack it first.").format(name=name))
        found = spans(archive)
        sparse = [member for member, span in found.items() if span.is_sparse and span.cells > _SMALL_SHEET_CELLS]
        can_repair = "xl/workbook.xml" in archive.namelist()
        if not (sparse and can_repair):
            _check_spans(name, found.values())
            try:
                return _read_as_it_is(file, _unmerged(archive, found) if can_repair else ())
            except _ImpossibleDate:
                if not can_repair:
                    raise
        copy, places = repaired(archive, sparse)
    with zipfile.ZipFile(copy) as archive:
        _check_spans(name, spans(archive).values())
    copy.seek(0)
    return _read_book(file, copy, places)


def _unmerged(archive: zipfile.ZipFile, found: Mapping[str, Span]) -> list[str | None]:
    """The large sheets without merged cells. To look for those, the library parses a sheet a second time."""
    large = (member for member, span in found.items() if span.cells > _SMALL_SHEET_CELLS // 10)
    return [sheet_name(archive, member) for member in large if not found[member].may_have_merged_cells]


def _read_as_it_is(file: File, unmerged: Collection[str | None] = ()) -> tuple[list[str], str, Grid]:
    with Path(file.path).open("rb") as stream:  # so that the content decides the format, not the ending
        return _read_book(file, stream, {}, unmerged)


def _read_book(
    file: File, stream: BinaryIO, places: Mapping[str, Places], unmerged: Collection[str | None] = ()
) -> tuple[list[str], str, Grid]:
    """The names of the sheets, the one that is chosen, and its cells."""
    try:
        book = CalamineWorkbook.from_filelike(stream)
    except PasswordError as error:
        message = _("{name} is locked with a password. Save a copy without one.")
        raise InputError(message.format(name=display_name(file))) from error
    with book:
        sheets = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
        return sheets, *_choose(
            file, sheets, hidden, lambda name: _cells(book, name, places.get(name), name not in unmerged)
        )


def _choose(file: File, sheets: list[str], hidden: set[str], cells: Callable[[str], Grid]) -> tuple[str, Grid]:
    if file.sheet is not None:
        sheet = access.choose_sheet(file, sheets)
        return sheet, cells(sheet)
    best: dict[str, Grid] = {}
    best_rank = (0, False)
    for sheet in sheets:
        grid = cells(sheet)
        rank = _likeness(grid), sheet not in hidden
        if rank[0] and rank >= best_rank:
            best = {sheet: grid} if rank > best_rank else dict.fromkeys([*best, sheet], ())
            best_rank = rank
    if not best:
        raise access.empty(display_name(file))
    sheet = access.choose_sheet(file, list(best))
    return sheet, best[sheet]


def _likeness(grid: Grid) -> int:
    """0 for an empty sheet, 1 for one of notes, 2 for one that holds a table."""
    rows = (row for row in grid if row and row.count("") < len(row))
    body = Body([as_texts(row) for row, _count in zip(rows, range(SAMPLE_ROWS), strict=False)])
    if not body.rows:
        return 0
    figures = [place for place in body.numeric if len(body.rows) - body.counts[place][""] > 2]
    return 2 if figures or (len(body.classes) > 1 and len(body.rows) > 2) else 1


def _cells(book: CalamineWorkbook, name: str, places: Places | None, with_merged: bool) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=with_merged)
        merged = (with_merged and sheet.merged_cell_ranges) or []
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None:
        return []
    grid = _rows(sheet)
    columns: Sequence[int] = range(sheet.start[1], sheet.start[1] + sheet.width)  # rows begin at the first used one
    if places:
        closed, grid = grid, [()] * (places.rows[len(grid) - 1] + 1)
        for place, row in zip(places.rows, closed, strict=False):
            grid[place] = row
        columns = [places.columns[column] for column in columns]
    for (top, left), (bottom, _right) in merged:  # a cell merged down over several rows belongs to each of them
        if left in columns and top < len(grid) and grid[top]:
            place = columns.index(left)
            for below in filter(None, grid[top + 1 : bottom + 1]):
                below[place] = grid[top][place]
    return grid


def _rows(sheet: CalamineSheet) -> list[Any]:
    rows: list[Any] = []
    try:
        remaining = sheet.iter_rows()
        for row in remaining:
            checkpoint(min(len(rows) / sheet.height, 1.0))
            rows.append(row)
            rows.extend(islice(remaining, 4096))
    except BaseException as error:
        if not isinstance(error, OverflowError) and type(error).__name__ != "PanicException":  # cannot be imported
            raise
        message = _("Row {line} of the sheet “{sheet}” holds an impossible date or time. Correct or clear that cell.")
        raise _ImpossibleDate(message.format(line=len(rows) + 1, sheet=sheet.name)) from error
    return rows


def _check_spans(name: str, found: Iterable[Span]) -> None:
    for span in found:
        if span.cells > (limit := limits.MAX_SPARSE_SHEET_CELLS if span.is_sparse else limits.MAX_SHEET_CELLS):
            message = _(
                "A sheet of {name} spans more than {limit:,} cells. "
                "Delete stray cells far from the table, or save the table as CSV."
            )
            raise InputError(message.format(name=name, limit=limit))

"""Excel and OpenDocument workbooks."""

import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from roccore.data import limits
from roccore.data.readers import access, delimited
from roccore.data.readers.grid import Grid, as_texts, grid_table
from roccore.data.readers.outline import SAMPLE_ROWS, Body
from roccore.data.readers.sheet_span import largest_span
from roccore.data.table import Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.work import checkpoint, stage


def read(file: File) -> Table:
    name, start = display_name(file), access.first_bytes(file)
    if file.path.lower().endswith(".xls") and not start.startswith((b"PK", b"\xd0\xcf")):
        return delimited.read(file)  # instruments and web sites give tab-separated text this ending
    stage(_("Reading {name}").format(name=name))
    with access.refusing(file, CalamineError, zipfile.BadZipFile, RuntimeError, ExpatError):
        if start.startswith(b"PK"):
            _check_archive(file)
        try:
            with Path(file.path).open("rb") as stream:  # so that the content decides the format, not the ending
                book = CalamineWorkbook.from_filelike(stream)
        except PasswordError as error:
            message = _("{name} is locked with a password. Save a copy without one.")
            raise InputError(message.format(name=name)) from error
        with book:
            sheets = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheet, grid = _choose(book, sheets, file)
    notes = []
    if file.sheet is None and len(sheets) > 1:
        notes.append(_("The sheet “{sheet}” was read, as the only one that holds a table.").format(sheet=sheet))
    return grid_table(replace(file, sheet=sheet), grid, sheets=sheets, notes=notes)


def _choose(book: CalamineWorkbook, sheets: list[str], file: File) -> tuple[str, Grid]:
    if file.sheet is not None:
        sheet = access.choose_sheet(file, sheets)
        return sheet, _cells(book, sheet)
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    best: dict[str, Grid] = {}
    best_rank = (0, False)
    for sheet in sheets:
        grid = _cells(book, sheet)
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
    rows = (row for row in grid if row.count("") < len(row))
    body = Body([as_texts(row) for row, _count in zip(rows, range(SAMPLE_ROWS), strict=False)])
    if not body.rows:
        return 0
    figures = [place for place in body.numeric if len(body.rows) - body.counts[place][""] > 2]
    return 2 if figures or (len(body.classes) > 1 and len(body.rows) > 2) else 1


def _cells(book: CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    grid: list[list[Any]] = []
    if sheet.start is not None:
        for row in sheet.iter_rows():
            if len(grid) % 4096 == 0:
                checkpoint(min(len(grid) / sheet.height, 1.0))
            grid.append(row)
        # The rows begin at the first used column. A cell merged down over several rows belongs to each of them.
        for (top, left), (bottom, _right) in merged:
            if 0 <= (place := left - sheet.start[1]) < sheet.width:
                for below in grid[top + 1 : bottom + 1]:
                    below[place] = grid[top][place]
    return grid


def _check_archive(file: File) -> None:
    name = display_name(file)
    with zipfile.ZipFile(file.path) as archive:
        access.check_archive(file, archive, limits.MAX_WORKBOOK_BYTES)
        if not any(member.startswith("xl/") or member == "content.xml" for member in archive.namelist()):
            raise InputError(_("{name} is an archive, not a workbook. Unpack it first.").format(name=name))
        if largest_span(archive) > limits.MAX_SHEET_CELLS:
            message = _(
                "A sheet of {name} spans more than {limit:,} cells. "
                "Delete stray cells far from the table, or save the table as CSV."
            )
            raise InputError(message.format(name=name, limit=limits.MAX_SHEET_CELLS))

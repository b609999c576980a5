"""Which table goes into a CSV, TSV, Parquet or workbook file."""

from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export.options import ExportOptions
from roccore.export.tables.rows import input_rows
from roccore.export.tables.streaming import Block, LongTable, byte_order_mark, write_delimited, write_parquet
from roccore.export.tables.text import as_delimited
from roccore.export.tables.thresholds import threshold_count, threshold_table
from roccore.i18n import _
from roccore.present.sections import TABLE_NAMES, TABLES, sheets, table_name
from roccore.present.sheet import Field, Kind, Sheet
from roccore.tasks import stage

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 60


def write_table(analysis: Analysis, stream: BinaryIO, ending: str, options: ExportOptions) -> tuple[str, ...]:
    """A workbook of the threshold table has every other table ahead of it."""
    if options.table == "rows":
        return write_rows_to(analysis, stream, ending, None)
    if options.table == "thresholds" and ending == ".xlsx":
        return _write_everything(analysis, stream, options)
    table = threshold_table(analysis, options) if options.table == "thresholds" else _sheet(analysis, options.table)
    _write(table, stream, ending)
    return ()


def write_rows_to(analysis: Analysis, stream: BinaryIO, ending: str, rows: Any) -> tuple[str, ...]:
    if ending == ".xlsx":
        from roccore.export.tables import workbook

        if (analysis.active.dataset.table.rows if rows is None else len(rows)) > workbook.SHEET_ROWS:
            raise workbook.too_long()
    _write(input_rows(analysis, rows), stream, ending)
    return ()


def preview(analysis: Analysis, options: ExportOptions) -> Sheet:
    """The table that `options` name; of a long one, the first rows."""
    if options.table == "rows":
        rows = np.arange(min(_PREVIEW_ROWS, analysis.active.dataset.table.rows))
        return _first_rows(input_rows(analysis, rows))
    if options.table == "thresholds":
        return _first_rows(threshold_table(analysis, options))
    return _sheet(analysis, options.table)


def as_arrow(analysis: Analysis, options: ExportOptions) -> Block:
    """All of the table that `options` name, as its Parquet file would hold it."""
    if options.table == "rows":
        table = input_rows(analysis, None)
    elif options.table == "thresholds":
        table = threshold_table(analysis, options)
    else:
        table = _as_long(_sheet(analysis, options.table))
    return pa.concat_tables(table.blocks())


def _first_rows(table: LongTable) -> Sheet:
    """The start of a long table, for people to read. Of very many columns, the first and the last few."""
    first = next(table.blocks()).slice(0, _PREVIEW_ROWS)
    first = first.select(sorted({*range(first.num_columns)[:_PREVIEW_COLUMNS], *range(first.num_columns)[-5:]}))
    fields, columns = [], []
    for name, column in zip(first.column_names, first.columns, strict=True):
        is_text = not (pa.types.is_integer(column.type) or pa.types.is_floating(column.type))
        kind: Kind = "text" if is_text else "number" if pa.types.is_floating(column.type) else "count"
        as_written = not table.computed or name == "threshold"
        fields.append(Field(name, name, kind))
        columns.append((column.cast(pa.string()) if as_written else column).to_pylist())
    note = _("The first {count} rows.").format(count=len(first)) if len(first) == _PREVIEW_ROWS else ""
    return Sheet(table.key, table_name(table.key), fields, list(zip(*columns, strict=True)), note)


def _sheet(analysis: Analysis, key: str) -> Sheet:
    if key not in TABLES:
        known = ", ".join(TABLE_NAMES)
        raise InputError(_("There is no table “{name}”. Choose one of: {tables}.").format(name=key, tables=known))
    sheet = TABLES[key].make(analysis)
    if sheet is None:
        raise InputError(_("This analysis has nothing for that table. Choose another one."))
    return sheet


def _write(table: Sheet | LongTable, stream: BinaryIO, ending: str) -> None:
    if ending == ".xlsx":
        from roccore.export.tables.workbook import write_workbook

        write_workbook(stream, [table])
    elif ending == ".parquet":
        write_parquet(_as_long(table) if isinstance(table, Sheet) else table, stream)
    elif isinstance(table, Sheet):
        text = as_delimited(table, _SEPARATORS[ending])
        stream.write(byte_order_mark(text.isascii()) + text.encode())
    else:
        write_delimited(table, stream, _SEPARATORS[ending])


def _write_everything(analysis: Analysis, stream: BinaryIO, options: ExportOptions) -> tuple[str, ...]:
    from roccore.export.tables import workbook

    thresholds: Sheet | LongTable = threshold_table(analysis, options, for_workbook=True)
    count, warnings = threshold_count(analysis, options), []
    if count > workbook.SHEET_ROWS:
        message = _(
            "The threshold table has {count:,} rows, more than a sheet can hold, so it is not in the workbook. "
            "Save it as CSV or Parquet, or choose some thresholds."
        )
        warnings.append(message.format(count=count))
        thresholds = Sheet("thresholds", "", [Field("note", _("Note"))], [warnings])
    small = list(sheets(analysis, "files"))
    stage(_("Writing the workbook"))
    workbook.write_workbook(stream, [*small, thresholds])
    return tuple(warnings)


def _as_long(sheet: Sheet) -> LongTable:
    columns, rows = {}, sheet.keyed_rows()
    for index, field in enumerate(sheet.fields):
        values = [None if row[index] != row[index] else row[index] for row in rows]
        if field.kind == "text" or any(isinstance(value, str) for value in values):
            columns[field.key] = pa.array([None if value is None else str(value) for value in values], pa.string())
        else:
            columns[field.key] = (
                pa.array(values) if any(value is not None for value in values) else pa.nulls(len(values), "f8")
            )
    return LongTable(sheet.key, lambda: iter([pa.table(columns)]))

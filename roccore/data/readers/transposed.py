"""A table with a row for each score and a column for each case, such as genes by samples, turned round."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.table import arrow
from roccore.data.table.cells import CellReader, without_placeholders
from roccore.data.table.column import Column
from roccore.data.table.column_names import listed
from roccore.data.table.table import HEAD_ROWS, LineMap, Table, unique_names
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

CASE = "sample"  # the column that the headings become; projects store it, so it is not translated
MAX_SCORES = 100_000
MAX_CELLS = 200_000_000
_MOST_TITLES = 5


def read_transposed(file: File, open_table: Callable[[File], Table]) -> Table:
    """Rows of words, such as the truth, may follow the samples' names, which then look like a title above a header."""
    file = replace(file, transpose=False)
    table = open_table(file)
    for line in np.asarray(table.skipped.get("title", ()))[:_MOST_TITLES].tolist() if file.header is None else ():
        with suppress(InputError):
            higher = open_table(replace(table.file, header=line, decimal=file.decimal))
            unnamed = [at for at, name in enumerate(higher.written) if not (name.strip() or _is_padding(higher, at))]
            if len(higher.names) == len(table.names) > 2 and len(unnamed) <= 1:  # the corner may be blank
                return _transposed(higher)
    return _transposed(table)


def _transposed(table: Table) -> Table:
    """A case's line is the number of its column."""
    _check_size(table)
    every = list(table.head.values()) if table.head_is_all else table.fetch(table.names)
    _check_size(table)
    first = _naming_column(every)
    rest = {
        place: column for place, column in enumerate(every) if column is not first and not _is_padding(table, place)
    }
    worded = [column.name for column in rest.values() if _is_remark(column)]
    remarks = worded if len(worded) < len(rest) else []
    places = [place for place, column in rest.items() if column.name not in remarks]
    if len(places) < 2:
        raise InputError(_("{file} has too few columns to have one for each case.").format(file=table.name))
    cases = [every[place] for place in places]
    written = [first.text(row) if first else "" for row in range(table.rows)]
    headings = [table.written[place].strip() for place in places]
    are_classes = len(set(headings)) * 2 <= len(headings)
    if table.has_header:  # the corner may say what the classes are of
        written.insert(0, (are_classes and first and table.written[table.names.index(first.name)]) or CASE)
    names = unique_names(written)
    columns = _rows_as_columns(cases, names[table.has_header :])
    if table.has_header:
        columns.insert(0, CellReader(names[0], as_text=not are_classes).read(arrow.from_texts(headings)))

    head = columns if len(cases) <= HEAD_ROWS else [column.take(slice(HEAD_ROWS)) for column in columns]
    turned = _Transposed(table, head, columns)
    turned.written, turned.line_map = tuple(written), LineMap.of(np.array(places) + 1)
    turned.note(_("The file was read with a row for each score and a column for each case."))
    if remarks:
        turned.note(
            _("These columns hold only words, so they are not cases: {columns}.").format(columns=listed(remarks))
        )
    return turned


class _Transposed(Table):
    def __init__(self, table: Table, head: Sequence[Column], columns: Sequence[Column]) -> None:
        rows = len(columns[0])
        super().__init__(
            replace(table.file, transpose=True),
            head,
            head_is_all=rows <= HEAD_ROWS,
            estimated_rows=rows,
            name=table.name,
            sheets=table.sheets,
            notes=table.notes,
            paths=table.paths,
        )
        self.stamp = table.stamp
        self._kept = {(column.name, False): column for column in columns}


def _check_size(table: Table) -> None:
    if table.estimated_rows > MAX_SCORES or table.estimated_rows * len(table.names) > MAX_CELLS:
        message = _("{file} is too large to turn round: the limits are {rows:,} rows and {cells:,} cells.")
        raise InputError(message.format(file=table.name, rows=MAX_SCORES, cells=MAX_CELLS))


def _naming_column(columns: Sequence[Column]) -> Column | None:
    """The first, unless it holds measurements; then any column of words. A bare matrix has none."""
    numbers = columns[0].numbers
    if numbers is None or len(columns[0].words) * 2 > len(numbers):
        return columns[0]
    are_ids = len(np.unique(numbers)) == len(numbers) and not np.any(numbers % 1 > 0)
    return next(filter(_is_remark, columns), columns[0] if are_ids else None)


def _is_padding(table: Table, place: int) -> bool:
    """Such as a separator at the end of each line leaves."""
    return not table.written[place].strip() and bool(table.head[table.names[place]].missing().all())


def _is_remark(column: Column) -> bool:
    """Such as a gene's description. A case that failed has few words, if any, and stays."""
    return column.numbers is None and len(column.words) > 2


def _rows_as_columns(cases: Sequence[Column], names: Sequence[str]) -> list[Column]:
    """The numbers are moved as one matrix. Only rows that hold words or percentages are handled one by one."""
    kinds = {column.numbers.dtype for column in cases if column.numbers is not None}
    matrix = np.full((len(names), len(cases)), np.nan, np.float32 if kinds == {np.dtype("f4")} else np.float64)
    worded, percents = np.zeros(len(names), np.bool_), np.zeros(matrix.shape, np.bool_)
    for place, column in enumerate(cases):
        checkpoint()
        if column.numbers is not None:
            matrix[:, place] = column.numbers
        if column.codes is not None:
            worded |= column.codes >= 0
        if column.in_percent is not None:
            percents[:, place] = column.in_percent
    is_empty, has_percent = np.all(np.isnan(matrix), axis=1), np.flatnonzero(np.any(percents, axis=1))
    in_percent = {row: percents[row] for row in has_percent.tolist()}
    columns = [
        Column(name, None if empty else numbers, size=len(cases), in_percent=in_percent.get(row))
        for row, (name, numbers, empty) in enumerate(zip(names, matrix, is_empty, strict=True))
    ]
    for row in np.flatnonzero(worded).tolist():
        checkpoint()
        columns[row] = _with_words(columns[row], cases, row)
    return columns


def _with_words(column: Column, cases: Sequence[Column], row: int) -> Column:
    words: dict[str, int] = {}
    codes: NDArray[Any] = np.full(len(cases), -1, np.int32)
    for place, case in enumerate(cases):
        if case.codes is not None and case.codes[row] >= 0:
            codes[place] = words.setdefault(case.text(row), len(words))
    return without_placeholders(replace(column, codes=codes, words=tuple(words)))

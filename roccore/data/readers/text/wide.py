"""Text with thousands of columns, where any work that is done column by column outweighs the parsing."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roccore.data.readers.text.block import QUICK_MISSING, read_cells, read_columns
from roccore.data.readers.text.dialect import Dialect
from roccore.data.readers.text.fields import Fields
from roccore.data.readers.text.records import Records
from roccore.data.table import arrow, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.column import Column
from roccore.data.table.table import unique_names

WIDE = 500  # columns
_BYTES_A_COLUMN = 1000
_NUMERALS = "0123456789.+-eE"


def in_tall_chunks(chunks: Iterable[bytes], width: int) -> Iterator[bytes]:
    """Joined until each holds about a hundred rows."""
    held: list[bytes] = []
    for chunk in chunks:
        held.append(chunk)
        if sum(map(len, held)) >= width * _BYTES_A_COLUMN:
            yield b"".join(held)
            held = []
    yield b"".join(held)


def read_head(text: bytes, dialect: Dialect) -> list[Arrow | Column] | None:
    """Columns of plain numbers all at once, and the cells of the others. None if they need a closer look."""
    first = Records(text[: text.find(b"\n") + 1], dialect.syntax)
    if not len(first):
        return None
    cells = first.cells(0)
    # One column that proves the decimal point is read as text, and so settles the mark for the rest.
    proof = next((place for place, cell in enumerate(cells) if "." in cell and numbers.shows_mark(cell)), None)
    plain = [place for place, cell in enumerate(cells) if cell and not cell.strip(_NUMERALS) and place != proof]
    if not plain or (proof is None and any("." in cells[place] for place in plain)):
        return None
    others = sorted({*range(len(cells))}.difference(plain))
    try:
        matrix, texts = _numbers_and_texts(text, dialect, plain, others)
    except pa.ArrowInvalid:
        return None
    head: dict[int, Arrow | Column] = dict(zip(others, texts, strict=True))
    has_fractions = np.asarray(np.logical_or.reduce(np.floor(matrix) < matrix, axis=1))
    if numbers.beyond_doubles(matrix[~has_fractions]) or (proof is None and has_fractions.any()):
        return None
    names = unique_names(dialect.names)
    for place, values, fractional in zip(plain, matrix, has_fractions.tolist(), strict=True):
        head[place] = Column(names[place], values if fractional else numbers.compact(values), size=len(values))
    return [head[place] for place in range(len(cells))]


def _numbers_and_texts(
    text: bytes, dialect: Dialect, plain: list[int], others: list[int]
) -> tuple[NDArray[Any], list[Arrow]]:
    """A matrix with a row for each of the columns `plain`, and the cells of the `others`."""
    kinds, width = dict.fromkeys(others, pa.large_string()), len(plain) + len(others)
    fields = Fields.find(text, dialect.syntax, width)
    if fields is None:
        cells = read_cells(text, dialect, dict.fromkeys(plain, pa.float64()) | kinds)
        values = arrow.to_numpy(pa.concat_arrays(cells[: len(plain)]), np.nan)
        return values.reshape(len(plain), -1), cells[len(plain) :]
    values = arrow.to_numpy(arrow.doubles(fields.one_a_line(others), QUICK_MISSING), np.nan)
    return values.reshape(-1, width).T[plain], read_columns(fields, dialect.syntax, kinds) if others else []

"""Text with thousands of columns, where any work that is done column by column outweighs the parsing."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from roccore.data.readers.text.block import read_cells
from roccore.data.readers.text.dialect import Dialect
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
    kinds = dict.fromkeys(range(len(cells)), pa.large_string()) | dict.fromkeys(plain, pa.float64())
    try:
        head: list[Arrow | Column] = read_cells(text, dialect, kinds)
    except pa.ArrowInvalid:
        return None
    matrix = arrow.to_numpy(pa.concat_arrays([head[place] for place in plain]), np.nan).reshape(len(plain), -1)
    has_fractions = (np.floor(matrix) < matrix).any(axis=1)
    if numbers.beyond_doubles(matrix[~has_fractions]) or (proof is None and has_fractions.any()):
        return None
    names = unique_names(dialect.names)
    for place, values, fractional in zip(plain, matrix, has_fractions.tolist(), strict=True):
        head[place] = Column(names[place], values if fractional else numbers.compact(values), size=len(values))
    return head

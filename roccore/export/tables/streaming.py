"""Tables of any length, streamed in blocks to CSV, TSV and Parquet."""

import codecs
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from roccore.export.tables.text import FORMULA, SIGNED_NUMBER, delimited
from roccore.tasks import checkpoint, parallel, prefetched

Block = Any  # a pyarrow.Table
_SLICE = 8192  # rows that one thread turns into text at a time


@dataclass(frozen=True)
class LongTable:
    key: str  # "thresholds", "rows" or a small table's
    blocks: Callable[[], Iterator[Block]]  # at least one, and all with the same schema; reports progress
    ascii: bool = False  # known to hold only ASCII
    computed: bool = False  # its numbers are measures, shown rounded; otherwise they are shown as written

    def peeked(self) -> tuple[Block, Iterator[Block]]:
        """The first block, and all of them."""
        blocks = self.blocks()
        first = next(blocks)
        return first, chain([first], blocks)


def byte_order_mark(ascii_only: bool) -> bytes:
    """Excel needs the mark to see UTF-8. Some programs trip on it, so a file that can go without it does."""
    return b"" if ascii_only else codecs.BOM_UTF8


def write_delimited(table: LongTable, stream: BinaryIO, separator: str) -> None:
    first, blocks = table.peeked()
    stream.write(byte_order_mark(table.ascii) + delimited([first.column_names], separator).encode())
    for block in blocks:
        slices = [block.slice(start, _SLICE) for start in range(0, len(block), _SLICE)]
        stream.writelines(parallel(partial(_lines, separator=separator), slices))


def write_parquet(table: LongTable, stream: BinaryIO) -> None:
    from pyarrow import parquet

    first, blocks = table.peeked()
    # Counts and measures seldom repeat. A dictionary would not shrink them, and compressing the measures would double
    # the time to save a fifth of the space. The newer encodings are left alone, because some programs cannot read them.
    fractions = {field.name for field in first.schema if pa.types.is_floating(field.type)}
    counts = {field.name for field in first.schema if table.computed and pa.types.is_integer(field.type)}
    repeating = [name for name in first.column_names if name not in fractions | counts]
    compression = {name: "none" if table.computed and name in fractions else "snappy" for name in first.column_names}
    with parquet.ParquetWriter(
        stream, first.schema, use_dictionary=repeating, compression=compression, write_batch_size=_SLICE
    ) as writer:
        for block in prefetched(blocks):
            writer.write_table(block)


def flat(column: Any) -> Any:
    """Text in Arrow's one plain type."""
    return column.cast(pa.string()) if pa.types.is_large_string(column.type) else column


def _lines(block: Block, separator: str) -> bytes:
    checkpoint()
    text = io.BytesIO()
    safe = pa.table([_inert(flat(column)) for column in block.columns], names=block.column_names)
    csv.write_csv(safe, text, csv.WriteOptions(include_header=False, delimiter=separator))
    return text.getvalue()


def _inert(column: Any) -> Any:
    """`roccore.export.tables.text.inert` for a whole column."""
    if not pa.types.is_string(column.type):
        return column
    runs = pc.and_not(pc.match_substring_regex(column, FORMULA), pc.match_substring_regex(column, SIGNED_NUMBER))
    return pc.if_else(runs, pc.binary_join_element_wise("'", column, ""), column)

"""A table that is already in memory."""

from collections.abc import Iterator, Sequence

from roccore.data.readers.nested import nested_table
from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import Table
from roccore.settings import File


def read(file: File) -> Table:
    assert file.frame
    cells = file.frame.cells

    def batches(places: Sequence[int], size: int) -> Iterator[list[Arrow]]:
        for start in range(0, cells.num_rows, size):
            yield [arrow.whole(cells.column(place).slice(start, size)) for place in places]

    return nested_table(file, cells.column_names, cells.num_rows, batches)

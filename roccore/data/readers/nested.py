"""Tables that arrive as Arrow record batches. A record or a short list in a cell becomes a column for each part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from roccore.data.readers import access
from roccore.data.readers.base import BATCH_ROWS, BatchTable
from roccore.data.table import arrow, limits
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import HEAD_ROWS, Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File

Step = str | tuple[int, int]  # a record's field, or a place in lists of a length
Route = tuple[int, tuple[Step, ...]]  # a field of the file, and the way down from it

# The places of some fields and a batch size → the cells of those fields, a batch at a time.
FieldBatches = Callable[[Sequence[int], int], Iterable[Sequence[Arrow]]]


def nested_table(file: File, fields: Sequence[str], rows: int, field_batches: FieldBatches, **details: Any) -> Table:
    limits.check_columns(display_name(file), len(fields))
    first = next((batch for batch in field_batches(range(len(fields)), HEAD_ROWS) if batch and len(batch[0])), None)
    if first is None:
        raise access.empty(display_name(file))
    first = [cells.slice(0, HEAD_ROWS) for cells in first]
    routes: list[Route] = [
        (place, steps) for place, cells in enumerate(first) for steps in _ways_down(cells, fields[place])
    ]
    limits.check_columns(display_name(file), len(routes))
    names = [
        ".".join([fields[place], *(step if isinstance(step, str) else str(step[0]) for step in steps)])
        for place, steps in routes
    ]

    def batches(places: Sequence[int]) -> Iterator[list[Arrow]]:
        wanted = sorted({routes[place][0] for place in places})
        for batch in field_batches(wanted, BATCH_ROWS):
            cells = dict(zip(wanted, batch, strict=True))
            for start in range(0, len(batch[0]), BATCH_ROWS):
                yield [
                    _follow(cells[routes[place][0]].slice(start, BATCH_ROWS), routes[place][1], names[place])
                    for place in places
                ]

    head = [_follow(first[place], steps, name) for (place, steps), name in zip(routes, names, strict=True)]
    return BatchTable(file, names, rows, batches, head, **details)


def _ways_down(cells: Arrow, name: str) -> Iterator[tuple[Step, ...]]:
    if pa.types.is_struct(cells.type):
        for field, part in zip(cells.type, cells.flatten(), strict=True):
            yield from ((field.name, *steps) for steps in _ways_down(part, field.name))
    elif _is_list(cells) and len(lengths := _lengths(cells)) == 1 and 0 < lengths[0] <= limits.longest_list(name):
        parts = cells.flatten()
        below = list(_ways_down(parts, name)) if pa.types.is_struct(parts.type) else [()]
        yield from (((place, lengths[0]), *steps) for place in range(lengths[0]) for steps in below)
    else:
        yield ()


def _follow(cells: Arrow, steps: Sequence[Step], name: str) -> Arrow:
    for step in steps:
        if cells.null_count == len(cells):
            break
        if isinstance(step, str):
            cells = cells.flatten()[cells.type.get_field_index(step)]
            continue
        place, length = step
        if _lengths(cells) != [length]:
            message = _("The lists in column “{column}” differ in length. Save the score as a column of its own.")
            raise InputError(message.format(column=name))
        valid = arrow.to_numpy(cells.is_valid())
        cells = cells.flatten().take(arrow.from_numpy((np.cumsum(valid) - 1) * length + place, valid))
    return cells


def _is_list(cells: Arrow) -> bool:
    return isinstance(cells.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _lengths(lists: Arrow) -> list[int]:
    lengths: list[int] = lists.value_lengths().drop_null().unique().to_pylist()
    return lengths

"""Rows of typed cells, as in a sheet, to a table."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from roccore.data.readers import access
from roccore.data.readers.base import LoadedTable
from roccore.data.readers.sheets.several_tables import Grid, as_texts, later_tables, side_by_side, which_table
from roccore.data.readers.table_bounds import FOOTER_ROWS, SAMPLE_ROWS, Body, count_footer, find_outline
from roccore.data.table import limits
from roccore.data.table.cells import from_values
from roccore.data.table.table import LineMap, SkipKind, Table, display_name
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint


def grid_table(file: File, grid: Grid, **details: Any) -> Table:
    filled = [place for place, row in enumerate(grid) if row and not (isinstance(row[0], str) and _is_blank(row))]
    if not filled:
        raise access.empty(display_name(file))
    width = len(grid[filled[0]])
    limits.check_columns(display_name(file), width)
    first = filled[: (file.header or 0) + SAMPLE_ROWS]
    sample = [as_texts(grid[place]) for place in first]
    outline = find_outline(sample, [place + 1 for place in first], file.header)
    header = None if outline.header is None else first[outline.header]
    start = first[outline.start] if outline.start < len(first) else len(grid)
    body = filled[bisect_left(filled, start) :]
    end = _end(grid, start, filled[-1] + 1, Body(sample[outline.start :]))
    later = [] if header is None else [found for found in later_tables(grid, header, body) if found[1] < end]
    if later and header is not None:
        if file.header is None:
            raise which_table(file, [header, *(place for _top, place in later)])
        body = [place for place in body if place < later[0][0]]
        end = _end(grid, start, body[-1] + 1, Body([as_texts(grid[place]) for place in body[:SAMPLE_ROWS]]))

    top, bottom = bisect_left(filled, start), bisect_left(filled, max(start, end))
    places = filled[top:bottom]
    skipped: dict[SkipKind, list[int]] = {
        "empty": np.delete(np.arange(len(grid)), filled).tolist() if len(filled) < len(grid) else [],
        "title": [place for place in filled[:top] if place != header],
    }
    rows = [grid[place] for place in places]
    if header is not None and isinstance(grid[header][-1], str) and grid[header] in rows:
        skipped["header"] = [place for place in places if grid[place] == grid[header]]
        places = [place for place in places if grid[place] != grid[header]]
        rows = [grid[place] for place in places]
    skipped["footer"] = filled[bottom:]

    names, columns, is_used = [], [], []
    for position, name in enumerate([""] * width if header is None else as_texts(grid[header])):
        checkpoint()
        cells = list(map(itemgetter(position), rows))
        is_used.append(bool(name) or cells.count("") < len(cells))
        if is_used[-1]:
            names.append(name)
            columns.append(from_values(cells))
    file = replace(file, header=0 if header is None else header + 1)
    table = LoadedTable(file, names, columns, has_header=header is not None, **details)
    table.line_map = LineMap.of(np.array(places) + 1)
    table.skipped = {kind: np.array(found) + 1 for kind, found in skipped.items() if found}
    if header is not None:
        own = iter(table.names)
        above = as_texts(grid[header - 1]) if header else []
        table.blocks = side_by_side([next(own) if used else None for used in is_used], above)
    if later:
        table.note(_("Another table begins on line {line}, and was not read.").format(line=later[0][0] + 1))
    return table


def _end(grid: Grid, start: int, end: int, body: Body) -> int:
    """Where the rows end, without any footer."""
    return end - count_footer([as_texts(row) for row in grid[max(start, end - FOOTER_ROWS) : end]], body)


def _is_blank(row: Sequence[object]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in row)

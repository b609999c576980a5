"""A sheet that holds several tables, one under the other or side by side."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from roccore.data.readers.table_bounds import SAMPLE_ROWS, Body, Row
from roccore.data.table.cells import value_text
from roccore.data.table.numbers import is_number
from roccore.data.table.table import Block, display_name
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.settings import File

Grid = Sequence[Sequence[object]]  # equally long rows, from row 1; an empty cell is "", and an empty row may be ()

_FEWEST_ROWS = 3


def as_texts(row: Sequence[object]) -> list[str]:
    return [value_text(cell).strip() for cell in row]


def later_tables(grid: Grid, header: int, places: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Where each further table begins, with any title, and where its header is. `places` are the filled rows below."""
    names, last = as_texts(grid[header]), 0
    titles = {tuple(as_texts(row)) for row in grid[max(header - 3, 0) : header]}
    numbers = np.asarray(places)
    may_begin = numbers - np.roll(numbers, 2) > 2  # after a gap
    if names[0] and (first := grid[header][0]) in (firsts := [grid[place][0] for place in places]):
        may_begin |= [cell == first for cell in firsts]
    for at in (np.flatnonzero(may_begin[_FEWEST_ROWS:-_FEWEST_ROWS]) + _FEWEST_ROWS).tolist():
        place = places[at]
        if at - last < _FEWEST_ROWS:
            continue
        row = as_texts(grid[place])
        if sum(map(bool, row)) < 2 or any(map(is_number, row)):
            continue
        above = as_texts(grid[places[at - 1]])
        has_title = sum(map(bool, above)) == 1 and places[at - 2] < places[at - 1] - 1
        # The same names again only begin a new page, unless they come under a title of their own.
        if row == names and not (has_title and any(map(any, titles)) and not _is_page_title(above, titles)):
            continue
        upper = Body([as_texts(grid[each]) for each in places[last:at][-SAMPLE_ROWS:]])
        lower = Body([as_texts(grid[each]) for each in places[at + 1 : at + 1 + _FEWEST_ROWS]])
        if (
            lower.numeric
            and upper.numeric
            and lower.could_name(row)
            and not any(upper.recurs(row, one) for one in upper.classes)
        ):
            yield places[at - has_title], place
            last = at + 1


def _is_page_title(row: Row, titles: set[tuple[str, ...]]) -> bool:
    return tuple(row) in titles or any(word in "".join(row).casefold() for word in ("page", "continued", "seite", "页"))


def which_table(file: File, headers: Sequence[int]) -> ChoiceNeeded:
    lines = [str(place + 1) for place in headers]
    message = _(
        "{name} holds {count} tables, one under the other, with their column names on lines {lines}. "
        "Choose the line of the one to read."
    )
    return ChoiceNeeded(
        message.format(name=display_name(file), count=len(lines), lines=", ".join(lines[:12])),
        field="header",
        candidates=lines,
        ways_out=[WayOut("header", *lines[:12])],
    )


def side_by_side(names: Sequence[str | None], above: Row) -> tuple[Block, ...]:
    """Runs of columns that an empty one, named `None`, or the titles in the row `above` set apart."""
    titled = sum(map(bool, above)) > 1
    numbers, number = [], 0
    for place, name in enumerate(names):
        number += name is None or (titled and place < len(above) and bool(above[place]))
        numbers.append(number)
    blocks = []
    for _number, run in groupby(range(len(names)), numbers.__getitem__):
        places = list(run)
        title = next((above[place] for place in places if titled and place < len(above) and above[place]), "")
        if columns := tuple(name for place in places if (name := names[place]) is not None):
            blocks.append(Block(title, columns))
    return tuple(blocks) if len(blocks) > 1 else ()

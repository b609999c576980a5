"""Named lists that may differ in length, as in a JSON object or an .npz file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from roccore.data.readers import access
from roccore.data.readers.base import LoadedTable
from roccore.data.table.arrow import Arrow
from roccore.data.table.cells import CellReader
from roccore.data.table.column import ValueLabels
from roccore.data.table.table import HEAD_ROWS, Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File


def lists_table(
    file: File, lists: Mapping[str, Arrow], value_labels: Mapping[str, ValueLabels] | None = None, **details: Any
) -> Table:
    """Lists are paired by position only when they are equally long."""
    rows = max(map(len, lists.values()), default=0)
    if not rows:
        raise access.empty(display_name(file))
    longest = {name: cells for name, cells in lists.items() if len(cells) == rows}
    shorter = {name: cells for name, cells in lists.items() if len(cells) < rows}
    notes = []
    if shorter and len(longest) > 1 and all(len(cells) * 2 <= rows for cells in shorter.values()):
        notes.append(_("Too short to be columns, and not read: {names}.").format(names=", ".join(shorter)))
        lists = longest
    elif shorter and all(map(_holds_scores, lists.values())):  # a list of scores for each class
        lists = {
            name: pa.concat_arrays([cells, pa.nulls(rows - len(cells), cells.type)]) for name, cells in lists.items()
        }
    elif shorter:
        message = _("The lists in {name} differ in length ({lengths}), so they cannot be paired. Save equal lists.")
        lengths = ", ".join(f"{name}: {len(cells)}" for name, cells in list(lists.items())[:10])
        raise InputError(message.format(name=display_name(file), lengths=lengths))
    labels = [(value_labels or {}).get(name, {}) for name in lists]
    return LoadedTable(file, list(lists), list(lists.values()), value_labels=labels, notes=notes, **details)


def _holds_scores(cells: Arrow) -> bool:
    numbers = CellReader("").read(cells.slice(0, HEAD_ROWS)).numbers
    if numbers is None:
        return False
    values = np.unique(numbers[~np.isnan(numbers)])
    return len(values) > 10 or bool((np.trunc(values) != values).any())

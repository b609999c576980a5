"""The tables among the variables of a saved R or MATLAB workspace."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from roccore.data.readers import access
from roccore.data.readers.lists import lists_table
from roccore.data.table.arrow import Arrow
from roccore.data.table.column import ValueLabels
from roccore.data.table.column_names import listed
from roccore.data.table.table import Table
from roccore.i18n import _
from roccore.settings import File

MAX_DEPTH = 4  # of lists or structs inside each other


@dataclass
class Scope:
    """A workspace, a list, a struct or a data frame."""

    columns: dict[str, Arrow] = field(default_factory=dict)
    inner: dict[str, "Scope"] = field(default_factory=dict)
    value_labels: dict[str, ValueLabels] = field(default_factory=dict)
    is_table: bool = False  # its columns are known to belong together
    has_names: bool = True


def tables_in(scope: Scope) -> dict[str, Scope]:
    """By name. A lone column counts only where there is nothing else."""
    found = dict(_tables(scope, ""))
    return {name: table for name, table in found.items() if len(table.columns) > 1} or found


def chosen_table(file: File, tables: Mapping[str, Scope], notes: tuple[str, ...] = ()) -> Table:
    sheet = access.choose_sheet(file, list(tables))
    scope = tables[sheet]
    table = lists_table(
        replace(file, sheet=sheet if len(tables) > 1 else None),
        scope.columns,
        scope.value_labels,
        sheets=list(tables),
        has_header=scope.has_names,
    )
    for note in notes:
        table.note(note)
    return table


def _tables(scope: Scope, path: str) -> Iterator[tuple[str, Scope]]:
    """Variables of one length make a table. The rest make one more, since each may hold the scores of a class."""
    by_length: dict[int, list[str]] = defaultdict(list)
    for name, cells in scope.columns.items():
        if len(cells) > (0 if scope.is_table else 1):
            by_length[len(cells)].append(name)
    groups = [names for names in by_length.values() if len(names) > 1]
    groups += filter(None, [[names[0] for names in by_length.values() if len(names) == 1]])
    for names in groups:
        title = path if path and len(groups) == 1 else f"{path} {' + '.join(names[:3])}".strip()
        yield title, replace(scope, columns={name: scope.columns[name] for name in names})
    for name, inner in scope.inner.items():
        yield from _tables(inner, f"{path}.{name}" if path else name)


def unread_note(names: list[str]) -> tuple[str, ...]:
    return (_("Of a kind that cannot be read, and left out: {names}.").format(names=listed(names)),) if names else ()

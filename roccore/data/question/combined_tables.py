"""Tables made of other tables. Each row still knows its file and its line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.samples.account import Rows
from roccore.data.table.table import Column, Table
from roccore.tasks import cached

if TYPE_CHECKING:
    from roccore.data.guess.join_keys import Keys, Match


@dataclass(frozen=True, eq=False)
class Part:
    table: Table
    columns: Mapping[str, str]  # the table's own name for each column of the whole
    rows: Rows | None = None

    def __len__(self) -> int:
        return self.table.rows if self.rows is None else len(self.rows)

    def head(self, name: str) -> Column:
        column = self.table.head[self.columns[name]]
        return replace(column if self.rows is None else column.take(self.rows[self.rows < len(column)]), name=name)

    def read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        own = [self.columns[name] for name in names]
        columns = [self.table.fetch_text(name) for name in own] if as_text else self.table.fetch(own)
        return columns if self.rows is None else [column.take(self.rows) for column in columns]


class Stacked(Table):
    """One part below the other."""

    def __init__(self, first: Part, second: Part, has_header: bool) -> None:
        self.parts = first, second
        tables = dict.fromkeys([first.table, second.table])
        super().__init__(
            first.table.file,
            [Column.concatenate([first.head(name), second.head(name)]) for name in first.columns],
            head_is_all=all(table.head_is_all for table in tables),
            estimated_rows=len(first) + len(second),
            name=first.table.name,
            has_header=has_header,
            paths=[path for table in tables for path in table.paths],
        )

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        first, second = (part.read(names, as_text) for part in self.parts)
        return [Column.concatenate(pair) for pair in zip(first, second, strict=True)]

    def heading(self, name: str) -> str:
        first = self.parts[0]
        return first.table.heading(name) if first.columns[name] == name else name

    def in_second(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(rows) >= len(self.parts[0])

    def lines(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        rows, second = np.asarray(rows, np.int64), self.in_second(rows)
        lines = np.empty(len(rows), np.int64)
        for part, here, start in zip(self.parts, (~second, second), (0, len(self.parts[0])), strict=True):
            own = rows[here] - start
            lines[here] = part.table.lines(own if part.rows is None else part.rows[own])
        return lines


class Joined(Table):
    """The rows of the scores' table, with the columns of the labels' table beside them."""

    def __init__(self, scores: Table, labels: Table, keys: "Keys") -> None:
        self.scores, self.labels, self.keys = scores, labels, keys
        self.label_columns = {
            f"{name} (labels)" if name in scores.names else name: name
            for name in labels.names
            if name not in keys.values()
        }
        # The first rows of the two are not paired yet. They only serve to guess each column's role.
        beside = [replace(labels.head[own], name=name) for name, own in self.label_columns.items()]
        super().__init__(
            scores.file,
            [*scores.head.values(), *beside],
            head_is_all=scores.head_is_all and labels.head_is_all,
            estimated_rows=scores.estimated_rows,
            name=scores.name,
            has_header=scores.has_header or labels.has_header,
            paths=[*scores.paths, *labels.paths],
        )

    def lines(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        return self.scores.lines(rows)

    def heading(self, name: str) -> str:
        own = self.label_columns.get(name)
        return self.scores.heading(name) if own is None else self.labels.heading(own)

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        theirs = {name: self.label_columns[name] for name in names if name in self.label_columns}
        ours = {name: name for name in names if name not in theirs}
        sides = [(self.scores, ours), (self.labels, theirs)]
        for (table, columns), keys in zip(sides, (self.keys, self.keys.values()), strict=True):
            table.fetch([*columns.values(), *keys] or table.names[:1])  # any column, to count the rows
        found: dict[str, Column] = {}
        for table, columns in sides:
            found.update(zip(columns, Part(table, columns).read(list(columns), as_text), strict=True))
        if (rows := self.match.rows) is not None:
            blank = [Column("", size=1)] if self.match.exclusions else []  # row -1
            found.update({name: Column.concatenate([found[name], *blank]).take(rows) for name in theirs})
        return [found[name] for name in names]

    @cached
    def match(self) -> "Match":
        """Only once both tables have been read."""
        from roccore.data.guess.join_keys import by_keys, by_position

        return by_keys(self.scores, self.labels, self.keys) if self.keys else by_position(self.scores, self.labels)

"""Tables made of other tables. Each row still knows its file and its line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.account import Gap, Rows, gaps_where
from roccore.data.columns import line_of, listed
from roccore.data.keys import key_codes
from roccore.data.table import Column, Table
from roccore.errors import ChoiceNeeded
from roccore.i18n import _, ngettext
from roccore.work import cached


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

    def in_second(self, rows: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(rows) >= len(self.parts[0])

    def lines(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        rows, second = np.asarray(rows, np.int64), self.in_second(rows)
        lines = np.empty(len(rows), np.int64)
        for part, here, start in zip(self.parts, (~second, second), (0, len(self.parts[0])), strict=True):
            own = rows[here] - start
            lines[here] = part.table.lines(own if part.rows is None else part.rows[own])
        return lines


@dataclass(frozen=True, eq=False)
class Match:
    rows: Rows | None = None  # of the labels' table, -1 for none; `None` when paired by position
    gaps: tuple[Gap, ...] = ()
    notices: tuple[str, ...] = ()


class Joined(Table):
    """The rows of the scores' table, with the columns of the labels' table beside them."""

    def __init__(self, scores: Table, labels: Table, keys: tuple[str, str] | None) -> None:
        self.scores, self.labels, self.keys = scores, labels, keys
        self.label_columns = {
            f"{name} (labels)" if name in scores.names else name: name
            for name in labels.names
            if keys is None or name != keys[1]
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

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        theirs = {name: self.label_columns[name] for name in names if name in self.label_columns}
        ours = {name: name for name in names if name not in theirs}
        sides = [(self.scores, ours), (self.labels, theirs)]
        for (table, columns), key in zip(sides, self.keys or (self.scores.names[0], self.labels.names[0]), strict=True):
            table.fetch([*columns.values(), key] if self.keys or not columns else columns.values())
        found: dict[str, Column] = {}
        for table, columns in sides:
            found.update(zip(columns, Part(table, columns).read(list(columns), as_text), strict=True))
        if (rows := self.match.rows) is not None:
            blank = [Column("", size=1)] if self.match.gaps else []  # row -1
            found.update({name: Column.concatenate([found[name], *blank]).take(rows) for name in theirs})
        return [found[name] for name in names]

    @cached
    def match(self) -> Match:
        """Only once both tables have been read."""
        if self.keys is not None:
            return _match_keys(self.scores, self.labels, *self.keys)
        if self.scores.rows != self.labels.rows:
            message = _(
                "{scores} has {score_rows:,} rows and {labels} has {label_rows:,}, so they cannot be paired by "
                "position. Pair them by a key column, or give them the same rows."
            )
            raise ChoiceNeeded(
                message.format(
                    scores=self.scores.name,
                    score_rows=self.scores.rows,
                    labels=self.labels.name,
                    label_rows=self.labels.rows,
                ),
                field="join",
                candidates=[name for name in self.scores.names if name in self.labels.names],
                option="--join COL",
            )
        return Match()


def _match_keys(scores: Table, labels: Table, key: str, labels_key: str) -> Match:
    ours, theirs = key_codes((scores, key), (labels, labels_key))
    size = int(max(ours.max(initial=0), theirs.max(initial=0))) + 2  # the last place is for rows without a key
    has_key = np.flatnonzero(theirs >= 0)
    row_of = np.full(size, -1)
    row_of[theirs[has_key]] = has_key
    if len(repeated := has_key[row_of[theirs[has_key]] != has_key]):
        message = _(
            "{file} has the duplicate key “{key}” on lines {first} and {second}. "
            "Each key may appear only once among the labels."
        )
        row = int(repeated[0])
        raise ChoiceNeeded(
            message.format(
                file=labels.name,
                key=listed([labels.fetch([labels_key])[0].text(row)]),
                first=line_of(labels, row),
                second=line_of(labels, row_of[theirs[row]]),
            ),
            field="join",
            column=key,
        )
    rows = row_of[ours]
    if rows.max(initial=-1) < 0:
        message = _("No value of “{column}” in {scores} matches one in {labels}. Choose another key column.")
        raise ChoiceNeeded(
            message.format(column=key, scores=scores.name, labels=labels.name),
            field="join",
            column=key,
            option="--join COL",
        )

    uses = np.bincount(rows[rows >= 0], minlength=len(theirs))
    notices = []
    if count := int(np.count_nonzero(rows < 0)):
        message = ngettext(
            "{count:,} row of {file} has an unmatched key and is left out (line {line}).",
            "{count:,} rows of {file} have an unmatched key and are left out (the first is on line {line}).",
            count,
        )
        notices.append(message.format(count=count, file=scores.name, line=line_of(scores, np.argmax(rows < 0))))
    if count := int(np.count_nonzero(uses == 0)):
        message = ngettext(
            "{count:,} row of {file} has an unmatched key, and so no score (line {line}).",
            "{count:,} rows of {file} have an unmatched key, and so no score (the first is on line {line}).",
            count,
        )
        notices.append(message.format(count=count, file=labels.name, line=line_of(labels, np.argmax(uses == 0))))
    if count := int(np.count_nonzero(uses > 1)):
        message = ngettext(
            "{file} has {count:,} duplicate key. Its rows share one label; consider “{column}” as the cluster.",
            "{file} has {count:,} duplicate keys. Each key’s rows share one label; consider “{column}” as the cluster.",
            count,
        )
        notices.append(message.format(count=count, file=scores.name, column=key))
    return Match(rows, gaps_where(rows < 0, "unmatched", labels.name), tuple(notices))

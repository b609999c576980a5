"""A record whose values are spread over several event rows, as REDCap exports it, gathered into one row."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.guess import names
from roccore.data.samples.account import Rows
from roccore.data.table.categories import categories
from roccore.data.table.column_names import find_column, listed
from roccore.data.table.keys import key_codes
from roccore.data.table.table import HEAD_ROWS, Column, Table
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import N_, _
from roccore.tasks import checkpoint

# The rules for a record with several values, as a caption and as a sentence. The name of an event is a rule too.
TAKES = {
    "first": (N_("The first"), N_("Of a record's values of “{column}”, the first in the file was taken.")),
    "last": (N_("The last"), N_("Of a record's values of “{column}”, the last in the file was taken.")),
    "highest": (N_("The highest"), N_("Of a record's values of “{column}”, the highest was taken.")),
    "lowest": (N_("The lowest"), N_("Of a record's values of “{column}”, the lowest was taken.")),
}
_EVENT = names.Kind("", r"\bevent\sname$ 访视", r"visit visit\s\w+ timepoint time\spoint")
_MOST_EVENTS = 100


def record_numbers(table: Table, key: str) -> Rows:
    """For each row, from 0 in the order of first appearance. A row without an id is a record by itself."""
    codes = key_codes((table, key))[0].astype(np.int64)
    blank = codes < 0
    codes[blank] = -1 - np.flatnonzero(blank)
    _values, firsts, places = np.unique(codes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[places]


class Gathered(Table):
    """A row for each record. Where one has several values and no rule, the first stands in until `check` asks."""

    def __init__(self, events: Table, key: str, take: Mapping[str, str]) -> None:
        self.events, self.key = events, find_column(events, key, "gather")
        events.fetch(events.names)
        self._records = record_numbers(events, self.key)
        self._starts = np.unique(self._records, return_index=True)[1]
        self._rules = {find_column(events, name, "take"): rule for name, rule in take.items()}
        event = next((name for name in events.names if name in _EVENT), None)
        self._visits = categories(events.fetch([event])[0], _MOST_EVENTS) if event else None
        self._conflicts: dict[str, Rows] = {}  # by column: the rows that differ from their record's first value
        self._rows = {name: self._choose(name) for name in events.names}
        kept = [name for name in events.names if not (name in self._conflicts and _describes_event(name))]
        columns = self._read(kept, False)
        count = len(self._starts)
        super().__init__(
            events.file,
            [column.take(slice(HEAD_ROWS)) for column in columns],
            head_is_all=count <= HEAD_ROWS,
            estimated_rows=count,
            name=events.name,
            has_header=events.has_header,
            paths=events.paths,
        )
        self._kept = {(column.name, False): column for column in columns}
        text = _("{rows:,} event rows were gathered into {records:,} records by “{column}”.")
        self.note(text.format(rows=events.rows, records=count, column=self.key))
        for name, rule in self._rules.items():
            text = _(TAKES[rule][1]) if rule in TAKES else _("“{column}” was taken from “{event}” alone.")
            self.note(text.format(column=name, event=rule))

    def lines(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        return self.events.lines(self._starts[rows])

    def heading(self, name: str) -> str:
        return self.events.heading(name)

    def check(self, used: Iterable[str | None]) -> None:
        """Ask about the first of these columns in which a record has several values."""
        for name in (name for name in used if name in self._conflicts):
            assert name
            rows, [column, ids] = self._conflicts[name], self.events.fetch([name, self.key])
            first = int(self._rows[name][self._records[rows[0]]])
            message = _(
                "“{column}” has several values for {count:,} of the records, such as {values} for {record}. "
                "Which one counts?"
            ).format(
                column=name,
                count=len(np.unique(self._records[rows])),
                values=listed([column.text(first), column.text(int(rows[0]))]),
                record=listed([f"{self.key} {ids.text(first)}"]),
            )
            rules = self._rules_for(column)
            ways_out = [WayOut("take", *rules, key=name), WayOut("gather", "")]
            raise ChoiceNeeded(message, field="take", candidates=rules, column=name, ways_out=ways_out)

    def _rules_for(self, column: Column) -> list[str]:
        events = []
        if self._visits:
            codes = np.unique(self._visits.codes[~column.missing()]).tolist()
            events = [self._visits.values[code] for code in codes if code >= 0]
        return [*(events if len(events) > 1 else ()), *list(TAKES)[: 4 if column.codes is None else 2]]

    def _choose(self, name: str) -> Rows:
        """The event row that gives each record its value; -1 for none."""
        checkpoint()
        [column], rule = self.events.fetch([name]), self._rules.get(name)
        rows = np.flatnonzero(~column.missing())
        if rule == "last":
            rows = rows[::-1]
        elif rule in ("highest", "lowest") and column.codes is None:
            rows = rows if column.numbers is None else rows[np.argsort(column.numbers[rows], kind="stable")]
            rows = rows[::-1] if rule == "highest" else rows
        elif rule not in (None, "first"):
            if not self._visits or (code := self._visits.find(rule or "")) is None:
                rules = self._rules_for(column)
                message = _("“{rule}” does not pick a value of “{column}”. Use one of: {rules}.")
                raise ChoiceNeeded(
                    message.format(rule=rule, column=name, rules=listed(rules, 20)),
                    field="take",
                    candidates=rules,
                    column=name,
                )
            rows = rows[self._visits.codes[rows] == code]
        records, firsts = np.unique(self._records[rows], return_index=True)
        chosen = np.full(len(self._starts), -1)
        chosen[records] = rows[firsts]
        if rule not in TAKES and name != self.key:
            differs = _differs(column, rows, chosen[self._records[rows]])
            if differs.any():
                self._conflicts[name] = rows[differs]
        return chosen

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        columns = map(self.events.fetch_text, names) if as_text else self.events.fetch(names)
        return [_cells_at(column, self._rows[name]) for name, column in zip(names, columns, strict=True)]


def _cells_at(column: Column, rows: Rows) -> Column:
    """Row -1 is a blank."""
    return (Column.concatenate([column, Column("", size=1)]) if (rows < 0).any() else column).take(rows)


def _differs(column: Column, rows: Rows, others: Rows) -> NDArray[np.bool_]:
    differs = np.zeros(len(rows), np.bool_)
    if column.numbers is not None:
        differs |= (column.numbers[rows] != column.numbers[others]) & ~np.isnan(column.numbers[rows])
    if column.codes is not None:
        differs |= column.codes[rows] != column.codes[others]
    return differs


def _describes_event(name: str) -> bool:
    return name in _EVENT or name in names.FORM_FIELD

"""A table: its names and first rows at once, whole columns when they are asked for."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from roccore.data.table.column import Column
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

__all__ = ["HEAD_ROWS", "Block", "Column", "LineMap", "SkipKind", "Table", "display_name", "unique_names"]

HEAD_ROWS = 5000

SkipKind = Literal["title", "comment", "empty", "header", "footer"]  # "header": the names, repeated further down


@dataclass(frozen=True)
class LineMap:
    """Rows from `starts[i]` on lie `offsets[i]` lines below their own number, so a plain file needs one entry."""

    starts: NDArray[np.int64]
    offsets: NDArray[np.int64]

    @staticmethod
    def counting_from(line: int) -> "LineMap":
        return LineMap(np.array([0]), np.array([line]))

    @staticmethod
    def of(lines: NDArray[np.int64]) -> "LineMap":
        offsets = lines - np.arange(len(lines))
        starts = np.flatnonzero(np.diff(offsets, prepend=-1))
        return LineMap(starts, offsets[starts])


@dataclass(frozen=True)
class Block:
    """Columns that stand together in a sheet, apart from the others."""

    title: str
    columns: tuple[str, ...]


class Table:
    """A subclass supplies `_read`, and may fill in `line_map`, `skipped` and `notes` as it reads."""

    def __init__(
        self,
        file: File,
        head: Sequence[Column],
        *,
        head_is_all: bool,
        estimated_rows: int = 0,
        name: str = "",
        has_header: bool = True,
        sheets: Sequence[str] = (),
        notes: Sequence[str] = (),
        paths: Sequence[Path] = (),
    ) -> None:
        self.file = file
        self.name = name or display_name(file)
        self.head: Mapping[str, Column] = {column.name: column for column in head}
        self.names = tuple(self.head)
        self.has_header = has_header
        self.head_is_all = head_is_all
        head_rows = len(head[0]) if head else 0
        self.estimated_rows = head_rows if head_is_all else max(estimated_rows, head_rows)
        self.rows = self.estimated_rows  # exact after any fetch, like `skipped` and `lines`
        self.sheets = tuple(sheets)
        self.notes = tuple(notes)
        self.paths = tuple(paths)
        self.stamp: list[tuple[int, int]] = []  # each path's size and date when it was opened
        self.skipped: Mapping[SkipKind, NDArray[np.int64]] = {}  # the numbers of the lines that are not rows
        self.line_map = LineMap.counting_from(1)
        self.integers: frozenset[str] = frozenset()  # columns stored as whole numbers, which have no spelling
        self.written: Sequence[str] = self.names  # the headings as the file has them, before `unique_names`
        self.blocks: tuple[Block, ...] = ()  # only where there are several, side by side
        self.resources: list[object] = []  # what must last as long as the table, such as an unpacked copy
        self._kept: dict[tuple[str, bool], Column] = {}
        self.derived_from: Mapping[Hashable, tuple[str, ...]] = {}  # the columns that `extended` added, by its key
        self._derived: dict[Hashable, list[Column]] = {}
        self._lock = threading.RLock()

    @staticmethod
    def of(columns: Sequence[Column], file: File | None = None, **details: Any) -> "Table":
        """A table in memory. `details` are the constructor's: name, has_header, notes, paths."""
        rows = len(columns[0]) if columns else 0
        head = [column.take(slice(HEAD_ROWS)) for column in columns]
        table = Table(file or File(), head, head_is_all=rows <= HEAD_ROWS, estimated_rows=rows, **details)
        table._kept = {(column.name, False): column for column in columns}
        return table

    def extended(self, key: Hashable, derive: Callable[[], list[Column]]) -> "Table":
        """With more columns, worked out once for each `key` from those of the file. What is read stays shared."""
        if key not in self._derived:
            self._derived[key] = derive()
        columns = [column for column in self._derived[key] if column.name not in self.head]
        self._kept.update({(column.name, False): column for column in columns})
        table = copy(self)
        table.head = {**self.head, **{column.name: column.take(slice(HEAD_ROWS)) for column in columns}}
        table.names = tuple(table.head)
        table.derived_from = {**self.derived_from, key: tuple(column.name for column in columns)}
        return table

    def is_derived(self, name: str) -> bool:
        return any(name in added for added in self.derived_from.values())

    def fetch(self, names: Iterable[str]) -> list[Column]:
        """Whole columns. Those not read yet are read in one pass, and kept."""
        return self._fetch(list(names), as_text=False)

    def fetch_text(self, name: str) -> Column:
        """A whole column with every cell as text, as written."""
        from roccore.data.table.cells import spelled

        return spelled(self._as_written(name))

    def fetch_keys(self, name: str) -> Column:
        """A whole column in which "007" is not "7". Cells may be whole numbers, where that loses no spelling."""
        column = self.fetch([name])[0] if name in self.integers else self.fetched(name)
        if column is not None and (
            column.numbers is None or (name in self.integers and column.numbers.dtype.kind in "iu")
        ):
            return column
        return self._as_written(name)

    def first_rows(self, names: Sequence[str], count: int) -> list[Column]:
        """Up to `count` rows, which may be more than `head` has. A file's table reads no further than that."""
        is_enough = self.head_is_all or count <= HEAD_ROWS
        columns = [self.head[name] for name in names] if is_enough else self.fetch(names)
        return [column.take(slice(count)) for column in columns]

    def fetched(self, name: str) -> Column | None:
        """The whole column if it has been read. Never waits."""
        return self._kept.get((name, False))

    def lines(self, rows: NDArray[Any]) -> NDArray[np.int64]:
        """The line, sheet row or record, from 1, where each of these rows starts. Never reads."""
        line_map = self.line_map
        offsets: NDArray[np.int64] = line_map.offsets[np.searchsorted(line_map.starts, rows, "right") - 1]
        return np.asarray(rows + offsets, np.int64)

    def heading(self, name: str) -> str:
        """What other programs call the column: line breaks and all, unless it is blank or repeated."""
        written = dict(zip(self.names, self.written, strict=False)).get(name, name)  # derived columns come last
        return written if written.strip() and self.written.count(written) == 1 else name

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes = (*self.notes, text)

    def _as_written(self, name: str) -> Column:
        return (Table._read(self, [name], True) if self.is_derived(name) else self._fetch([name], as_text=True))[0]

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        """Read whole columns; `as_text`, as `fetch_keys` gives them. Here: the text of columns that are in memory."""
        from roccore.data.table.cells import CellReader

        return [CellReader(column.name, as_text=True).read(column.to_arrow()) for column in self.fetch(names)]

    def _fetch(self, names: list[str], as_text: bool) -> list[Column]:
        for name in names:
            if name not in self.head:
                message = _("{name} has no column “{column}”. Its columns are: {columns}.")
                raise InputError(message.format(name=self.name, column=name, columns=", ".join(self.names[:50])))
        if self._unread(names, as_text):
            while not self._lock.acquire(timeout=0.05):  # a task can be cancelled while another one reads
                checkpoint()
            try:
                if unread := self._unread(names, as_text):
                    columns = self._read(unread, as_text)
                    self.rows = self.estimated_rows = len(columns[0])
                    for name, column in zip(unread, columns, strict=True):
                        self._kept[name, as_text] = replace(column, name=name)
            except InputError as error:
                error.file = error.file or self.file
                raise
            finally:
                self._lock.release()
        return [self._kept[name, as_text] for name in names]

    def _unread(self, names: list[str], as_text: bool) -> list[str]:
        return [name for name in dict.fromkeys(names) if (name, as_text) not in self._kept]


def display_name(file: File) -> str:
    return _("Pasted cells") if file.pasted is not None else Path(file.path).name or file.path


def unique_names(written: Iterable[str]) -> list[str]:
    """Trimmed names; "column 3" for an empty one, "score (2)" for a repeat. Projects store them: not translated."""
    names = [" ".join(name.split()) or f"column {place}" for place, name in enumerate(written, 1)]
    taken, seen = set(names), dict[str, int]()
    for place, name in enumerate(names):
        if name in seen:
            while names[place] in taken:
                seen[name] += 1
                names[place] = f"{name} ({seen[name]})"
            taken.add(names[place])
        else:
            seen[name] = 1
    return names

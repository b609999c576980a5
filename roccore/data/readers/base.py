"""What the tables of all formats share: pieces are read, numbers are understood, columns are put together."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from roccore.data.readers import access
from roccore.data.table import limits
from roccore.data.table.arrow import Arrow
from roccore.data.table.cells import CellReader, without_placeholders
from roccore.data.table.column import Column, ColumnBuilder, ValueLabels
from roccore.data.table.numbers import Mark, Marks
from roccore.data.table.table import HEAD_ROWS, Table, display_name, unique_names
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint, stage

Pieces = Generator[list[Column], None, None]
Batches = Callable[[Sequence[int]], Iterable[Sequence[Arrow]]]  # the places of columns → their cells, some rows a time

BATCH_ROWS = 1 << 18


class FileTable(Table):
    """A subclass supplies `_pieces`. `head` holds the first cells of each column, or a `Column` of them."""

    def __init__(self, file: File, names: Sequence[str], head: Sequence[Arrow], **details: Any) -> None:
        limits.check_columns(display_name(file), len(names))
        if not head or not len(head[0]):
            raise access.empty(display_name(file))
        readers = [CellReader(name, file.decimal, thorough=True) for name in unique_names(names)]
        columns = CellReader.read_each(readers, head)
        self._mark_given = file.decimal is not None
        self._head_marks = {reader.name: reader.marks for reader in readers}
        usual = file.decimal or _usual_mark([*self._head_marks.values()])
        self._marks = {name: file.decimal or marks.likeliest or usual for name, marks in self._head_marks.items()}
        for place, reader in enumerate(readers):
            if self._marks[reader.name] == "," != reader.mark and not isinstance(head[place], Column):
                columns[place] = CellReader(reader.name, ",").read(head[place])
        details.setdefault("paths", [Path(file.path)] if file.is_on_disk else [])
        super().__init__(replace(file, decimal=usual), [without_placeholders(column) for column in columns], **details)
        self.written = tuple(names)
        self._places = {name: place for place, name in enumerate(self.names)}
        self._first: dict[str, Column] = {}
        self.stamp = access.fingerprint(self.paths)

    def _keep_head(self) -> None:
        """Where the head is the whole file, columns whose decimal mark is in no doubt need not be read again."""
        for name, marks in self._head_marks.items():
            if self._marks[name] != "," and not (marks.commas or marks.unsure):
                self._kept[name, False] = self.head[name]

    def first_rows(self, names: Sequence[str], count: int) -> list[Column]:
        if self.head_is_all or count <= HEAD_ROWS:
            return super().first_rows(names, count)
        self._first.update({name: whole for name in names if (whole := self.fetched(name)) is not None})
        if unread := [name for name in names if name in self._places and len(self._first.get(name, ())) < count]:
            readers = [CellReader(name, self._marks[name]) for name in unread]
            self._first.update(zip(unread, map(without_placeholders, self._gather(readers, count)), strict=True))
        return [self._first[name].take(slice(count)) for name in names]

    def _pieces(self, readers: Mapping[int, CellReader]) -> Pieces:
        """Read the columns at these places, some rows at a time."""
        raise NotImplementedError

    def _check_unchanged(self) -> None:
        if access.fingerprint(self.paths) != self.stamp:
            raise access.changed(self.name)

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        stage(_("Reading {name}").format(name=self.name))
        readers = [CellReader(name, self._marks[name], as_keys=as_text) for name in names]
        columns = self._gather(readers)
        if as_text:
            return columns
        if not self._mark_given:
            columns = [self._settled(reader, column) for reader, column in zip(readers, columns, strict=True)]
        return [without_placeholders(column) for column in columns]

    def _settled(self, reader: CellReader, column: Column) -> Column:
        """Where the first rows did not show a column's decimal mark and it is in doubt, all its cells decide."""
        head, marks = self._head_marks[reader.name], reader.marks
        in_doubt = marks.likeliest or (reader.mark is None and (head + marks).unsure)
        if in_doubt and not head.likeliest:
            reader = CellReader(reader.name, reader.mark, thorough=True)
            self._gather([reader])
            if (mark := reader.marks.likeliest) and mark != (reader.mark or "."):
                reader = CellReader(reader.name, mark)
                column = self._gather([reader])[0]
        reader.check_marks()
        return column

    def _gather(self, readers: Sequence[CellReader], enough: int | None = None) -> list[Column]:
        expected = enough or self.estimated_rows + self.estimated_rows // 8
        builders = [ColumnBuilder(reader.name, expected) for reader in readers]
        with access.refusing(self.file):
            self._check_unchanged()
            try:
                with closing(self._pieces({self._places[reader.name]: reader for reader in readers})) as blocks:
                    for pieces in blocks:
                        for builder, piece in zip(builders, pieces, strict=True):
                            builder.append(piece)
                        limits.check_rows(self.name, builders[0].rows)
                        if enough and builders[0].rows >= enough:
                            break
                        checkpoint(min(builders[0].rows / self.estimated_rows, 1.0))
                return [builder.finish() for builder in builders]
            finally:
                pa.default_memory_pool().release_unused()
                self._check_unchanged()


class BatchTable(FileTable):
    """A table of a typed format, which knows its number of rows."""

    def __init__(
        self,
        file: File,
        names: Sequence[str],
        rows: int,
        batches: Batches,
        head: Sequence[Arrow],
        value_labels: Sequence[ValueLabels] = (),
        **details: Any,
    ) -> None:
        limits.check_rows(display_name(file), rows)
        all_there = bool(head) and len(head[0]) == rows
        super().__init__(file, names, head, head_is_all=all_there, estimated_rows=rows, **details)
        self._batches = batches
        self.integers = frozenset(
            name for name, cells in zip(self.names, head, strict=True) if pa.types.is_integer(cells.type)
        )
        if value_labels:
            labelled = zip(self.head.items(), value_labels, strict=True)
            self.head = {name: replace(column, value_labels=labels) for (name, column), labels in labelled}

    def _pieces(self, readers: Mapping[int, CellReader]) -> Pieces:
        for batch in self._batches(list(readers)):
            yield [
                replace(reader.read(cells), value_labels=self.head[reader.name].value_labels)
                for reader, cells in zip(readers.values(), batch, strict=True)
            ]


class LoadedTable(BatchTable):
    """A table of a format that is read whole, so that it no longer depends on its file."""

    def __init__(self, file: File, names: Sequence[str], columns: Sequence[Arrow], **details: Any) -> None:
        rows = len(columns[0]) if columns else 0

        def batches(places: Sequence[int]) -> Iterable[Sequence[Arrow]]:
            for start in range(0, rows, BATCH_ROWS):
                yield [columns[place].slice(start, BATCH_ROWS) for place in places]

        super().__init__(file, names, rows, batches, [cells.slice(0, HEAD_ROWS) for cells in columns], **details)

    def _check_unchanged(self) -> None:
        pass


def _usual_mark(columns: Sequence[Marks]) -> Mark | None:
    """The decimal mark for columns that do not show their own: the one that all the others agree on."""
    shown = {marks.likeliest for marks in columns} - {None}
    return shown.pop() if len(shown) == 1 else None

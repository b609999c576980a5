"""A folder of delimited text files with the same columns. Their lines are numbered as if they were one file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from roccore.data.readers import access, open_table
from roccore.data.readers.parts import find_parts, other_columns, partition
from roccore.data.table import arrow, limits
from roccore.data.table.cells import CellReader, without_placeholders
from roccore.data.table.column import Column, ColumnBuilder
from roccore.data.table.table import HEAD_ROWS, LineMap, SkipKind, Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint


def read(file: File) -> Table:
    root = Path(file.path)
    paths = find_parts(root, _is_part)
    if not paths:
        message = _("The folder {name} holds no Parquet files and no CSV files. Choose a file, or a folder of parts.")
        raise InputError(message.format(name=root.name))
    return _PartsTable(file, paths)


def _is_part(path: Path) -> bool:
    name = path.name.lower().removesuffix(".gz")
    return path.is_file() and (name.endswith((".csv", ".tsv", ".psv")) or (name[:5] == "part-" and "." not in name))


class _PartsTable(Table):
    def __init__(self, file: File, paths: Sequence[Path]) -> None:
        self._root = Path(file.path)
        sizes = {path: path.stat().st_size for path in paths}
        # The largest part shows best how they are all written.
        self._model = next(_opened(file, sorted(paths, key=lambda path: -sizes[path])), None)
        if self._model is None:
            raise access.empty(display_name(file))
        largest, model = self._model
        file = replace(model.file, path=file.path)
        names = list(dict.fromkeys([*model.names, *self._keys(largest)]))
        heads: list[list[Column]] = []
        is_all = True
        for path, part in self._parts(file, paths):
            is_all = sum(len(head[0]) for head in heads) < HEAD_ROWS
            if not is_all:
                break
            heads.append(self._with_keys(path, part.head, names, as_text=False))
            if not (is_all := part.head_is_all):
                break
        head = [without_placeholders(Column.concatenate(pieces)) for pieces in zip(*heads, strict=True)]
        note = _("The {count:,} files in {name} were read as one table.")
        super().__init__(
            file,
            [column.take(slice(HEAD_ROWS)) for column in head],
            head_is_all=is_all and len(head[0]) <= HEAD_ROWS,
            estimated_rows=max(len(head[0]), model.estimated_rows * sum(sizes.values()) // sizes[largest]),
            has_header=model.has_header,
            notes=[note.format(count=len(paths), name=display_name(file))] if len(paths) > 1 else [],
            paths=paths,
        )
        self.written = (*model.written, *names[len(model.names) :])
        self.stamp = access.fingerprint(paths)

    def _keys(self, path: Path) -> dict[str, str]:
        return partition(path.relative_to(self._root))

    def _parts(self, file: File, paths: Sequence[Path]) -> Iterator[tuple[Path, Table]]:
        assert self._model
        largest, model = self._model
        # Only a part with other letters than ASCII shows its encoding, so each is left to guess it.
        encoding = None if file.encoding == "utf-8" else file.encoding
        for path, part in _opened(replace(file, encoding=encoding), paths):
            if sorted(part.names) != sorted(model.names) or self._keys(path).keys() != self._keys(largest).keys():
                raise other_columns(display_name(file), path, largest)
            yield path, part

    def _with_keys(self, path: Path, own: Mapping[str, Column], names: Sequence[str], as_text: bool) -> list[Column]:
        rows = np.zeros(len(next(iter(own.values()))), np.int8)
        return [
            own[name]
            if name in own
            else CellReader(name, as_text=as_text).read(arrow.from_texts([self._keys(path)[name]])).take(rows)
            for name in names
        ]

    def _read(self, names: Sequence[str], as_text: bool) -> list[Column]:
        builders = [ColumnBuilder(name, self.estimated_rows * 9 // 8) for name in names]
        skipped: dict[SkipKind, list[NDArray[np.int64]]] = defaultdict(list)
        starts, offsets, line = [], [], 0
        with access.refusing(self.file):
            if access.fingerprint(self.paths) != self.stamp:
                raise access.changed(self.name)
        for path, part in self._parts(self.file, self.paths):
            # One stored column at least, to count the rows by.
            own = [name for name in names if name in part.head] or [part.names[0]]
            columns = [part.fetch_text(name) for name in own] if as_text else part.fetch(own)
            row = builders[0].rows
            pieces = self._with_keys(path, dict(zip(own, columns, strict=True)), names, as_text)
            for builder, piece in zip(builders, pieces, strict=True):
                builder.append(piece)
            limits.check_rows(self.name, builders[0].rows)
            starts.append(part.line_map.starts + row)
            offsets.append(part.line_map.offsets + line - row)
            for kind, lines in part.skipped.items():
                skipped[kind].append(lines + line)
            line += int(np.concatenate([part.lines(np.array([part.rows - 1])), *part.skipped.values()]).max())
            for note in part.notes:
                self.note(f"{path.name}: {note}")
            checkpoint(min(builders[0].rows / self.estimated_rows, 1.0))
        self.line_map = LineMap(np.concatenate(starts), np.concatenate(offsets))
        self.skipped = {kind: np.concatenate(lines) for kind, lines in skipped.items()}
        return [builder.finish() if as_text else without_placeholders(builder.finish()) for builder in builders]


def _opened(file: File, paths: Sequence[Path]) -> Iterator[tuple[Path, Table]]:
    """One at a time, and without the empty parts that idle workers write."""
    for path in paths:
        try:
            part = open_table(replace(file, path=str(path)))
        except access.EmptyFile:
            continue
        yield path, part

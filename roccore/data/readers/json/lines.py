"""JSON Lines, a block at a time: by Arrow's parser where a block is regular, and line by line where it is not."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from roccore.data.readers.base import FileTable, Pieces
from roccore.data.readers.json.values import flattened, parse
from roccore.data.readers.text import records
from roccore.data.readers.text.stream import TextStream
from roccore.data.table import arrow, numbers
from roccore.data.table.arrow import Arrow
from roccore.data.table.cells import CellReader, from_values
from roccore.data.table.table import HEAD_ROWS, LineMap
from roccore.errors import InputError
from roccore.settings import File

_LINES = records.Syntax(",", quote="\0")  # JSON has no line breaks inside quotes
_LOOK_EVERY = 1 << 16  # bytes
_TYPES = {bool: pa.bool_(), int: pa.float64(), float: pa.float64(), str: pa.large_string()}


class LinesTable(FileTable):
    def __init__(self, file: File, stream: TextStream) -> None:
        self._stream = stream
        block, is_all = next(self._blocks())
        lines = block.splitlines()
        values, numbered = self._parse(lines[:HEAD_ROWS], 1)
        sample = values if is_all and len(lines) <= HEAD_ROWS else [*values, *self._later_records()]
        columns = flattened(sample, stream.name)
        self._keys = list(columns)
        self._types = {key: _type_of(key, cells, sample) for key, cells in columns.items()}
        super().__init__(
            file,
            self._keys,
            [from_values(cells[: len(values)]) for cells in columns.values()],
            head_is_all=is_all and len(lines) <= HEAD_ROWS,
            estimated_rows=len(lines) if is_all else round(len(lines) * stream.estimated_size / len(block)),
            has_header=any(isinstance(value, dict) for value in values),
        )
        self.line_map = LineMap.of(np.array(numbered))

    def _blocks(self) -> Iterator[tuple[bytes, bool]]:
        return records.blocks(self._stream.chunks(), _LINES, self._stream.name)

    def _later_records(self) -> Iterator[Any]:
        """Some from all over the file, for keys that the first ones lack. A bad line is refused when it is read."""
        seen = set()
        for chunk in self._stream.chunks():
            for start in (*range(0, len(chunk), _LOOK_EVERY), chunk.rfind(b"\n{", 0, -1)):
                begin = chunk.find(b"\n{", start) + 1
                with suppress(InputError, UnicodeDecodeError):
                    line = chunk[begin : chunk.find(b"\n", begin) + 1 or None]
                    if begin and (keys := frozenset(record := parse(line.decode(), ""))) not in seen:
                        seen.add(keys)
                        yield record

    def _pieces(self, readers: Mapping[int, CellReader]) -> Pieces:
        keys = [self._keys[place] for place in readers]
        quick = all(self._types[key] for key in keys) and not any(reader.as_text for reader in readers.values())
        starts, offsets, empty = [], [], []
        row, line = 0, 1
        for block, _is_last in self._blocks():
            block = _LINES.normalised(block)
            count = block.count(b"\n")
            numbered = np.arange(line, line + count)
            if not quick or (cells := self._parse_regular(block, keys, count)) is None:
                values, filled = self._parse(block.splitlines(), line)
                empty.append(np.setdiff1d(numbered, filled))
                numbered, columns = np.array(filled, np.int64), flattened(values, self.name)
                cells = [from_values(columns[key]) if key in columns else pa.nulls(len(values)) for key in keys]
            yield [reader.read(array) for reader, array in zip(readers.values(), cells, strict=True)]
            local = LineMap.of(numbered)
            starts.append(local.starts + row)
            offsets.append(local.offsets - row)
            row, line = row + len(numbered), line + count
        self.line_map = LineMap(np.concatenate(starts), np.concatenate(offsets))
        self.skipped = {"empty": np.concatenate(empty)} if any(map(len, empty)) else {}

    def _parse(self, lines: list[bytes], first: int) -> tuple[list[Any], list[int]]:
        filled = [(number, line) for number, line in enumerate(lines, first) if line.strip()]
        try:
            values = [parse(line.decode(), self._stream.name, number) for number, line in filled]
        except UnicodeDecodeError as error:
            raise self._stream.undecodable() from error
        return values, [number for number, _line in filled]

    def _parse_regular(self, block: bytes, keys: list[str], count: int) -> list[Arrow] | None:
        schema = pa.schema([(key, self._types[key]) for key in keys])
        if block.count(b"\n{") != count - 1 or not block.startswith(b"{"):
            return None
        try:
            table = pyarrow.json.read_json(
                pa.BufferReader(block),
                pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
                pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
            )
            table.validate(full=True)
        except pa.ArrowInvalid:
            return None
        cells = [arrow.whole(table[key]) for key in keys]
        for place, array in enumerate(cells):
            if array.type == pa.float64():
                values = numbers.compact(arrow.to_numpy(array, np.nan))
                if numbers.beyond_doubles(values):
                    return None
                cells[place] = arrow.from_numpy(values)
        return cells if len(table) == count else None


def _type_of(key: str, cells: list[object], values: list[Any]) -> Arrow | None:
    """The type to parse a key of the records with, if it has just one and is not nested."""
    kinds = {_TYPES[type(cell)] for cell in cells if cell is not None}
    at_top = any(isinstance(value, dict) and key in value for value in values)
    return kinds.pop() if len(kinds) == 1 and at_top and key.isprintable() else None

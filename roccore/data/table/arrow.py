"""Arrow without pandas. Its `array`, `scalar` and `to_numpy` import pandas, so arrays cross by their buffers."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

Arrow: TypeAlias = Any  # pyarrow ships no types


def compute() -> Arrow:
    """`pyarrow.compute`, which is slow to import. Methods such as `cast`, `filter` and `take` import it too."""
    import pyarrow.compute

    return pyarrow.compute


def from_numpy(values: NDArray[Any], valid: NDArray[np.bool_] | None = None) -> Arrow:
    bits = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [bits, pa.py_buffer(data)])


def from_texts(texts: Iterable[str]) -> Arrow:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def to_numpy(array: Arrow, null: float = 0) -> NDArray[Any]:
    """Numbers or booleans, with `null` for Arrow's nulls. Shares the array's memory where it can."""
    kind = array.type
    values: NDArray[Any]
    if pa.types.is_boolean(kind):
        values, null = _bits(array, 1), bool(null)
    else:
        letter = "f" if pa.types.is_floating(kind) else "i" if pa.types.is_signed_integer(kind) else "u"
        data = array.buffers()[1] or b""
        values = np.frombuffer(data, f"{letter}{kind.byte_width}", array.offset + len(array))[array.offset :]
    return np.where(_bits(array, 0), values, null) if array.null_count else values


def text_bytes(array: Arrow) -> bytes:
    """All the characters of a string array, for a quick look at which ones occur."""
    data = array.buffers()[2]
    if not data or not len(array):
        return b""
    offsets = _offsets(array)
    return bytes(memoryview(data)[offsets[0] : offsets[-1]])


def text_sizes(array: Arrow) -> NDArray[Any]:
    """In bytes, of each cell of a string array."""
    return np.diff(_offsets(array))


def first_bytes(array: Arrow) -> NDArray[np.uint8]:
    """Of each cell of a string array that has no empty one."""
    return np.frombuffer(array.buffers()[2], np.uint8).take(_offsets(array)[:-1])


def as_lines(array: Arrow) -> bytes:
    """A string array's cells, each ended by a line feed."""
    offsets = _offsets(array)
    return np.insert(np.frombuffer(text_bytes(array), np.uint8), offsets[1:] - offsets[0], ord("\n")).tobytes()


def doubles(lines: bytes | memoryview, missing: list[str]) -> Arrow:
    """The number on each line. Raises `ArrowInvalid` for any other text that is not in `missing`."""
    table = csv.read_csv(
        pa.BufferReader(lines),
        csv.ReadOptions(column_names=["cells"], use_threads=len(lines) > 1 << 22),
        csv.ParseOptions(ignore_empty_lines=False),
        csv.ConvertOptions(column_types={"cells": pa.float64()}, null_values=missing),
    )
    return whole(table.column(0))


def whole(column: Arrow) -> Arrow:
    """A chunked array as one array."""
    if column.num_chunks == 1:
        return column.chunk(0)
    return pa.concat_arrays(column.chunks) if column.num_chunks else pa.nulls(0, column.type)


def cast(array: Arrow, kind: Arrow) -> Arrow:
    return array if array.type == kind else array.cast(kind)


def as_strings(array: Arrow) -> Arrow:
    return cast(array, pa.large_string())


def kept(array: Arrow, where: NDArray[np.bool_]) -> Arrow:
    return array if where.all() else array.filter(from_numpy(where))


def among(array: Arrow, values: Arrow) -> NDArray[np.bool_]:
    return to_numpy(compute().is_in(array, values))


def matches(texts: Arrow, pattern: str, function: str = "match_substring_regex") -> NDArray[np.bool_]:
    return to_numpy(getattr(compute(), function)(texts, pattern))


def replaced(texts: Arrow, old: str, new: str, function: str = "replace_substring") -> Arrow:
    return getattr(compute(), function)(texts, old, new)


def _offsets(array: Arrow) -> NDArray[Any]:
    kind = np.int64 if pa.types.is_large_string(array.type) else np.int32
    return np.frombuffer(array.buffers()[1], kind, array.offset + len(array) + 1)[array.offset :]


def _bits(array: Arrow, buffer: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(array.buffers()[buffer] or b"", np.uint8)[array.offset // 8 :]
    skip = array.offset % 8
    return np.unpackbits(packed, count=skip + len(array), bitorder="little")[skip:].view(bool)

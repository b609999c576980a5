"""Arrow cells of any type as text, so that different ids stay different."""

import numpy as np
import pyarrow as pa

from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow

_LONGEST_ID = 32  # bytes, or items of a list


def as_texts(cells: Arrow) -> Arrow:
    kind = cells.type
    if isinstance(kind, pa.BaseExtensionType):
        return _uuid_texts(cells.storage) if kind.extension_name == "arrow.uuid" else as_texts(cells.storage)
    if pa.types.is_floating(kind):  # a key of 12345678901.0 must meet 12345678901, not 1.2345678901e+10
        values = arrow.to_numpy(cells, np.nan)
        whole = (np.trunc(values) == values) & (np.abs(values) < np.float64(2**63))
        integers = arrow.from_numpy(np.where(whole, values, 0).astype(np.int64), whole)
        return arrow.compute().coalesce(arrow.as_strings(integers), arrow.as_strings(cells))
    if pa.types.is_struct(kind) and kind.num_fields:
        parts = zip(*(as_texts(part).to_pylist() for part in cells.flatten()), strict=True)
        return _with_nulls(arrow.from_texts(map(str, parts)), cells)
    is_binary = kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind)
    try:
        texts = arrow.as_strings(cells)
        if not (is_binary and arrow.matches(texts, r"[\x00-\x1f]").any()):
            return texts
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if pa.types.is_timestamp(kind):  # in a time zone that this computer does not know
            return arrow.as_strings(cells.view(pa.timestamp(kind.unit)))
    if is_binary:
        return _with_nulls(arrow.from_texts(_bytes_text(value or b"") for value in cells.to_pylist()), cells)
    return _with_nulls(arrow.from_texts(map(_nested_text, cells)), cells)


def _uuid_texts(cells: Arrow) -> Arrow:
    """Spelled as in a text file, so that the two can be paired."""
    stored = memoryview(cells.buffers()[1])[16 * cells.offset : 16 * (cells.offset + len(cells))]
    digits = np.frombuffer(stored.hex().encode(), np.uint8).reshape(-1, 32)
    spelled = pa.py_buffer(np.insert(digits, [8, 12, 16, 20], ord("-"), axis=1).tobytes())
    return _with_nulls(arrow.as_strings(pa.Array.from_buffers(pa.binary(36), len(cells), [None, spelled])), cells)


def _bytes_text(value: bytes) -> str:
    from hashlib import blake2b
    from uuid import UUID

    text = value.decode(errors="replace")
    if text.encode() == value and min(value, default=32) >= 32:
        return text
    if len(value) > _LONGEST_ID:  # a picture, say
        return f"[binary {blake2b(value, digest_size=12).hexdigest()}]"
    return str(UUID(bytes=value)) if len(value) == 16 else f"0x{value.hex()}"


def _nested_text(cell: Arrow) -> str:
    if not (cell.is_valid and isinstance(cell, pa.ListScalar) and len(cell) <= _LONGEST_ID):  # an embedding, say
        return f"[{cell.type}]"
    return str(tuple(as_texts(cell.values).to_pylist()))


def _with_nulls(texts: Arrow, cells: Arrow) -> Arrow:
    if not cells.null_count:
        return texts
    return arrow.compute().take(texts, arrow.from_numpy(np.arange(len(cells)), arrow.to_numpy(cells.is_valid())))

"""NumPy's .npy and .npz files. Nothing is ever unpickled."""

import zipfile
from collections.abc import Iterator, Sequence
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roccore.data.readers import access
from roccore.data.readers.base import BATCH_ROWS, BatchTable
from roccore.data.readers.lists import lists_table
from roccore.data.table import arrow, limits
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import HEAD_ROWS, Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

_FAULTS = (ValueError, TypeError, SyntaxError, OverflowError, TokenError, RuntimeError, zipfile.BadZipFile)
_MAPPED_PAST_THE_END = 8  # Windows reports it as a lack of memory
_FEW_ROWS = 10  # an array with no more rows than this, and more columns, lies on its side


def read(file: File) -> Table:
    with access.refusing(file, *_FAULTS):
        try:
            return _read_archive(file) if access.first_bytes(file).startswith(b"PK") else _read_array(file)
        except ValueError as error:
            if isinstance(error, InputError) or not any(word in str(error) for word in ("pickle", "Python objects")):
                raise
            message = _(
                "{name} holds pickled Python objects, which could run code and are never opened. "
                "Save plain arrays of numbers or text, for example with .astype(float)."
            )
            raise InputError(message.format(name=display_name(file))) from error


def _read_array(file: File) -> Table:
    def mapped() -> dict[str, NDArray[Any]]:
        try:
            return array_columns(np.lib.format.open_memmap(file.path, "r"), "", file)
        except OSError as error:
            if getattr(error, "winerror", None) == _MAPPED_PAST_THE_END:
                raise EOFError("the array is longer than the file") from error
            raise

    def batches(places: Sequence[int]) -> Iterator[list[Arrow]]:
        for start in range(0, rows, BATCH_ROWS):
            columns = list(mapped().values())  # mapped anew, so that what has been read leaves memory
            yield [array_cells(columns[place][start : start + BATCH_ROWS].copy(), file) for place in places]

    columns = mapped()
    rows = max(map(len, columns.values()), default=0)
    head = [array_cells(column[:HEAD_ROWS].copy(), file) for column in columns.values()]
    named = not all(name.isdigit() or not name for name in columns)
    return BatchTable(file, list(columns) if named else [""] * len(columns), rows, batches, head, has_header=named)


def _read_archive(file: File) -> Table:
    lists: dict[str, Arrow] = {}
    with zipfile.ZipFile(file.path) as archive:
        access.check_archive(file, archive, limits.MAX_UNPACKED_BYTES)
        limits.check_columns(display_name(file), len(archive.namelist()))
        for member in archive.namelist():
            checkpoint()
            with archive.open(member) as stream:
                array = np.lib.format.read_array(stream, allow_pickle=False)
            if array.ndim and array.squeeze().ndim <= 2:
                columns = array_columns(array, member.removesuffix(".npy"), file)
                lists |= {name: array_cells(column, file) for name, column in columns.items()}
    return lists_table(file, lists)


def array_columns(array: NDArray[Any], name: str, file: File, first: int = 0) -> dict[str, NDArray[Any]]:
    """A matrix's columns are numbered from `first`."""
    if not array.size:
        return {}
    array = np.atleast_1d(array.squeeze())
    if array.ndim > 2:
        message = _("{name} holds an array of shape {shape}. Save one with a row for each case.")
        raise InputError(message.format(name=display_name(file), shape=array.shape))
    parts: dict[str, NDArray[Any]]
    if array.dtype.names and array.ndim == 1:
        parts = {field: array[field] for field in array.dtype.names}
    elif array.ndim == 2:
        columns = array if len(array) <= _FEW_ROWS < array.shape[1] else array.T
        limits.check_columns(display_name(file), len(columns))
        parts = {str(place): column for place, column in enumerate(columns, first)}
    else:
        return {name: array}
    return {
        inner: column
        for part, values in parts.items()
        for inner, column in array_columns(values, f"{name}.{part}" if name else part, file).items()
    }


def array_cells(values: NDArray[Any], file: File) -> Arrow:
    kind = values.dtype
    if kind.kind in "USMm":
        distinct, places = np.unique(values, return_inverse=True)
        texts = (text.decode() if isinstance(text, bytes) else str(text) for text in distinct)
        return arrow.from_texts(texts).take(arrow.from_numpy(places))
    if kind.kind not in "biuf" or kind.itemsize > 8:
        message = _("{name} holds values of type {kind}. Save them as float64, float32, integers or text.")
        raise InputError(message.format(name=display_name(file), kind=kind))
    return arrow.from_numpy(values.astype(kind.newbyteorder("="), copy=False))

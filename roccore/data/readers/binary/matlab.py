"""MATLAB's .mat files up to version 7, through SciPy."""

import struct
import warnings
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io.matlab import MatlabOpaque, MatReadError, loadmat

from roccore.data.readers import access
from roccore.data.readers.binary.numpy_arrays import array_cells, array_columns
from roccore.data.readers.text import delimited
from roccore.data.readers.variables import MAX_DEPTH, Scope, chosen_table, tables_in
from roccore.data.table import limits
from roccore.data.table.cells import from_values
from roccore.data.table.table import Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint, stage

_FAULTS = (
    MatReadError,
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    UnboundLocalError,
    RecursionError,
    struct.error,
)
_OTHER_VERSIONS = (b"MATLAB 7.3", b"\x89HDF", b"# Created by Oct", b"Octave-1-", b"\x1f\x8b")
_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = frozenset({1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18})


def read(file: File) -> Table:
    name, start = display_name(file), access.first_bytes(file)
    with Path(file.path).open("rb") as stream:
        is_hdf5 = stream.read(_HEADER_BYTES)[-4:] in (b"\0\2IM", b"\2\0MI")
    if is_hdf5 or start.startswith(_OTHER_VERSIONS):
        message = _(
            "{name} is in MATLAB's version 7.3 format, or in Octave's own, which cannot be read here. "
            "Load it there and save it again with save('scores.mat', '-v7'), or write a CSV file with writetable."
        )
        raise InputError(message.format(name=name))
    if not start.startswith(b"MATLAB") and b"\0" not in start:
        return delimited.read(file)  # save -ascii
    stage(_("Reading {name}").format(name=name))
    with access.refusing(file, *_FAULTS), warnings.catch_warnings(action="ignore"):
        if b"\0" not in start[:4]:  # not version 4
            _check_variables(file)
        variables = loadmat(file.path, appendmat=False)
        objects: list[str] = []
        tables = tables_in(_scope({key: value for key, value in variables.items() if key[:2] != "__"}, file, objects))
    way_out = _(
        "{name} holds a MATLAB table, string or categorical array, which only MATLAB can read. "
        "Write it to a CSV file with writetable, or save plain arrays made with double or cellstr."
    ).format(name=name)
    if objects and all(len(table.columns) < 2 for table in tables.values()):
        raise InputError(way_out)
    if not tables:
        message = _("{name} holds no vector or matrix with a row for each case. Save the labels and scores as vectors.")
        raise InputError(message.format(name=name))
    return chosen_table(file, tables, (way_out,) if objects else ())


def _check_variables(file: File) -> None:
    """Each variable is packed by itself, and only unpacking it tells its size."""
    name, packed = display_name(file), Path(file.path).stat().st_size
    total = packed
    limits.check_size(name, total, packed, limits.MAX_WORKSPACE_BYTES)
    with Path(file.path).open("rb") as stream:
        order = "<" if stream.read(_HEADER_BYTES).endswith(b"IM") else ">"
        while tag := stream.read(8):
            kind, length = struct.unpack(f"{order}II", tag)
            end, unpacker = stream.tell() + length, zlib.decompressobj()
            while kind == _COMPRESSED and (chunk := stream.read(min(1 << 16, end - stream.tell()))):
                checkpoint()
                total += len(unpacker.decompress(chunk))
                limits.check_size(name, total, packed, limits.MAX_WORKSPACE_BYTES)
            if kind == _MATRIX:  # the checksum of a packed one has shown that it is whole
                _check_matrix(memoryview(stream.read(length)), order)
            stream.seek(end)


def _check_matrix(content: memoryview, order: str) -> None:
    """SciPy trusts the type and the number of a matrix's parts, and a wrong one ends the process."""
    kinds, at = [], 0
    while at < len(content):
        kind, length = struct.unpack_from(f"{order}II", content, at)
        if kind >> 16:  # a few bytes, within the tag
            kind, length = kind & 0xFFFF, 0
        if kind == _MATRIX:
            _check_matrix(content[at + 8 : at + 8 + length], order)
        kinds.append(kind)
        at += 8 + length + -length % 8
    if kinds:
        [flags] = struct.unpack_from(f"{order}I", content, 8)
        is_array = 4 <= flags & 0xFF <= 15  # text, sparse or numbers
        parts = 4 + 2 * (flags & 0xFF == 5) + bool(flags & 0x800)  # flags, shape, name, indices, real and imaginary
        if not _PLAIN_TYPES.issuperset(kinds if is_array else set(kinds) - {_MATRIX}) or (
            is_array and len(kinds) < parts
        ):
            raise ValueError(_("a variable is incomplete"))


def _scope(variables: dict[str, Any], file: File, objects: list[str], depth: int = 0) -> Scope:
    """The names of variables that only MATLAB can read are added to `objects`."""
    scope = Scope()
    for name, value in variables.items():
        checkpoint()
        if isinstance(value, MatlabOpaque):
            objects.append(name)
        elif type(value) is not np.ndarray or value.squeeze().ndim > 2 or value.dtype.kind == "c" or not value.size:
            continue
        elif fields := value.dtype.names:
            if depth < MAX_DEPTH:  # one struct of arrays, or an array with a struct for each case
                members = {key: value[key].item() if value.size == 1 else value[key] for key in fields}
                scope.inner[name] = _scope(members, file, objects, depth + 1)
        elif min(value.shape) <= limits.MAX_COLUMNS:
            for part, column in array_columns(value, name, file, first=1).items():
                if column.dtype != object:
                    scope.columns[part] = array_cells(column, file)
                elif all(type(cell) is np.ndarray and cell.size <= 1 and cell.dtype.kind in "biufU" for cell in column):
                    scope.columns[part] = from_values([cell.item() if cell.size else None for cell in column])
    return scope

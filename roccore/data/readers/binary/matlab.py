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

_FAULTS = (MatReadError, ValueError, TypeError, LookupError, ArithmeticError, UnboundLocalError, struct.error)
_OTHER_VERSIONS = (b"MATLAB 7.3", b"\x89HDF", b"# Created by Oct", b"Octave-1-", b"\x1f\x8b")
_HEADER_BYTES = 128
_COMPRESSED = 15


def read(file: File) -> Table:
    name, start = display_name(file), access.first_bytes(file)
    if start.startswith(_OTHER_VERSIONS):
        message = _(
            "{name} is in MATLAB's version 7.3 format, or in Octave's own, which cannot be read here. "
            "Load it there and save it again with save('scores.mat', '-v7'), or write a CSV file with writetable."
        )
        raise InputError(message.format(name=name))
    if not start.startswith(b"MATLAB") and b"\0" not in start:
        return delimited.read(file)  # save -ascii
    stage(_("Reading {name}").format(name=name))
    with access.refusing(file, *_FAULTS), warnings.catch_warnings(action="ignore"):
        if start.startswith(b"MATLAB"):
            _check_size(file)
        with Path(file.path).open("rb") as stream:
            variables = loadmat(stream)
        objects: list[str] = []
        tables = tables_in(_scope({key: value for key, value in variables.items() if key[:2] != "__"}, file, objects))
    way_out = _(
        "{name} holds a MATLAB table, string or categorical array, which only MATLAB can read. "
        "Write it to a CSV file with writetable, or save plain arrays made with double or cellstr."
    ).format(name=name)
    if objects and all(len(table.columns) < 2 for table in tables.values()):
        raise InputError(way_out)
    if not tables:
        raise access.empty(name)
    return chosen_table(file, tables, (way_out,) if objects else ())


def _check_size(file: File) -> None:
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
            stream.seek(end)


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

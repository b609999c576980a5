"""Parquet: one file, or a folder of parts as Spark and DuckDB write them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from roccore.data.readers import access
from roccore.data.readers.binary import lakehouse
from roccore.data.readers.nested import nested_table
from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import Table, display_name
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import File
from roccore.tasks import checkpoint

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read(file: File) -> Table:
    root = Path(file.path)
    if lake := root.is_dir() and lakehouse.table_around(root):
        live = lakehouse.live_parts(*lake)
        keys = {part: live[part] for part in sorted(live) if root.resolve() in part.parents}
        if not keys:
            raise access.empty(display_name(file))
    else:
        keys = {part: _partition(part.relative_to(root)) for part in (_parts(root) if root.is_dir() else [root])}
    parts = list(keys)
    fields: list[str] = []
    rows = 0
    for part in parts:
        checkpoint()
        with part.open("rb") as stream:
            source = pq.ParquetFile(stream)
            found = [*source.schema_arrow.names, *(key for key in keys[part] if key not in source.schema_arrow.names)]
            rows += source.metadata.num_rows
        fields = fields or found
        if sorted(found) != sorted(fields):
            if lake:
                raise lakehouse.refusal(*lake)
            message = _("In {name}, {part} has other columns than {first}. Keep only the parts of one table there.")
            raise InputError(message.format(name=display_name(file), part=part.name, first=parts[0].name))

    def batches(places: Sequence[int], size: int) -> Iterator[list[Arrow]]:
        wanted = [(fields[place], fields[:place].count(fields[place])) for place in places]
        for part in parts:
            with pa.OSFile(str(part)) as stream:
                source = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
                stored = source.schema_arrow.names
                # One stored column at least, to count the rows of a partition by.
                asked = list(dict.fromkeys(name for name, _repeat in wanted if name in stored)) or stored[:1]
                for batch in source.iter_batches(size, columns=asked):
                    yield [
                        batch.column(batch.schema.get_all_field_indices(name)[repeat])
                        if name in stored
                        else _repeated(keys[part][name], len(batch))
                        for name, repeat in wanted
                    ]

    return nested_table(file, fields, rows, batches, paths=parts)


def _parts(folder: Path) -> list[Path]:
    if lake := lakehouse.table_at(folder):  # among plain parts
        raise lakehouse.refusal(lake, folder)
    parts = []
    for entry in sorted(folder.iterdir(), key=_in_counting_order):
        checkpoint()
        if entry.name.startswith((".", "_")) and "=" not in entry.name:
            continue
        if entry.is_dir():
            parts += _parts(entry) if "=" in entry.name and not entry.is_symlink() else []
        elif entry.suffix.lower() in (".parquet", ".pq", ".parq") or (not entry.suffix and _is_parquet(entry)):
            parts.append(entry)
    if not parts and "=" not in folder.name:
        message = _("The folder {name} holds no Parquet files. Choose a file, or a folder of Parquet parts.")
        raise InputError(message.format(name=folder.name))
    return parts


def _is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def _in_counting_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)


def _partition(path: Path) -> dict[str, str]:
    """Folders named like site=A stand for a column."""
    pairs = (folder.partition("=") for folder in path.parent.parts)
    return {unquote(key): "" if value == _NULL_PARTITION else unquote(value) for key, _sign, value in pairs}


def _repeated(text: str, count: int) -> Arrow:
    return pa.DictionaryArray.from_arrays(arrow.from_numpy(np.zeros(count, np.int32)), arrow.from_texts([text]))

"""Parquet: one file, or a folder of parts as Spark and DuckDB write them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from roccore.data.readers import access
from roccore.data.readers.binary import lakehouse
from roccore.data.readers.nested import nested_table
from roccore.data.readers.parts import find_parts, other_columns, partition
from roccore.data.readers.text import folder
from roccore.data.table import arrow
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import Table, display_name
from roccore.settings import File
from roccore.tasks import checkpoint


def read(file: File) -> Table:
    root = Path(file.path)
    if lake := root.is_dir() and lakehouse.table_around(root):
        live = lakehouse.live_parts(*lake)
        keys = {part: live[part] for part in sorted(live) if root.resolve() in part.parents}
        if not keys:
            raise access.empty(display_name(file))
    else:
        paths = find_parts(root, _is_part) if root.is_dir() else [root]
        if not paths:
            return folder.read(file)
        keys = {part: partition(part.relative_to(root)) for part in paths}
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
            raise other_columns(display_name(file), part, parts[0])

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


def _is_part(path: Path) -> bool:
    if path.suffix or not path.is_file():
        return path.suffix.lower() in (".parquet", ".pq", ".parq")
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def _repeated(text: str, count: int) -> Arrow:
    return pa.DictionaryArray.from_arrays(arrow.from_numpy(np.zeros(count, np.int32)), arrow.from_texts([text]))

"""Feather, which is Arrow's own file format, and Arrow streams."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from roccore.data.readers import access
from roccore.data.readers.nested import nested_table
from roccore.data.table.arrow import Arrow
from roccore.data.table.table import Table
from roccore.settings import File
from roccore.tasks import checkpoint


def read(file: File) -> Table:
    is_stream = not access.first_bytes(file).startswith(b"ARROW1")

    def batches(places: Sequence[int], _size: int = 0) -> Iterator[list[Arrow]]:
        options = pa.ipc.IpcReadOptions(included_fields=list(places))
        with pa.OSFile(file.path) as stream:
            reader = (pa.ipc.open_stream if is_stream else pa.ipc.open_file)(stream, options=options)
            for batch in reader if is_stream else map(reader.get_batch, range(reader.num_record_batches)):
                checkpoint()
                batch.validate(full=True)  # its offsets are used as they are, and a damaged file's would point anywhere
                yield batch.columns

    with pa.OSFile(file.path) as stream:
        reader = pa.ipc.open_stream(stream) if is_stream else pa.ipc.open_file(stream)
        fields = reader.schema.names
    return nested_table(file, fields, sum(len(batch[0]) for batch in batches([0])) if fields else 0, batches)

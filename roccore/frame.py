"""Data that is in memory, in place of a file."""

import os
from typing import Any

from roccore.tasks import checkpoint

_BATCH_ROWS = 1 << 20


class Frame:
    """An Arrow table that never changes. Two are equal when they have the same `key`, also across processes."""

    def __init__(self, cells: Any, key: str = "", owner: object = None) -> None:
        self.cells = cells
        self.key = key or os.urandom(12).hex()
        self._owner = owner  # while it lives, pandas copies the memory that `cells` share before it writes there

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and other.key == self.key

    def __hash__(self) -> int:
        return hash(self.key)

    def write(self, sink: Any, *, compressed: bool) -> None:
        """As an Arrow stream."""
        import pyarrow as pa

        options = pa.ipc.IpcWriteOptions(compression="zstd" if compressed else None)
        with pa.ipc.new_stream(sink, self.cells.schema, options=options) as writer:
            for batch in self.cells.to_batches(_BATCH_ROWS):
                checkpoint()
                writer.write_batch(batch)

    @staticmethod
    def read(stream: Any, key: str) -> "Frame":
        """From the bytes of `write`. Uncompressed ones are used where they are."""
        import pyarrow as pa

        return Frame(pa.ipc.open_stream(pa.py_buffer(stream)).read_all(), key)

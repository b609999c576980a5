import duckdb
import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from roccore.export.tables.streaming import LongTable, write_parquet


@pytest.mark.parametrize("computed", [False, True])
def test_every_kind_of_column_comes_back_exactly(tmp_path, computed):
    limits = np.iinfo(np.int64)
    block = pa.table(
        {
            "whole.number": pa.array([limits.min, limits.max, None, 0]),
            "small": pa.array([1, -1, 0, None], pa.int8()),
            "分数": [0.1, None, float("inf"), 5e-324],
            "word": ["a", None, "", "a"],
        }
    )
    with (path := tmp_path / "table.parquet").open("wb") as stream:
        write_parquet(LongTable("rows", lambda: iter([block, block[:0], block]), computed=computed), stream)
    expected = pa.concat_tables([block, block])
    assert parquet.read_table(path).equals(expected)
    assert duckdb.read_parquet(str(path)).fetchall() == [tuple(row.values()) for row in expected.to_pylist()]

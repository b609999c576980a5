"""A long column of a few words takes a short cut, which a padded first cell closes. Both ways must agree."""

import numpy as np
import pyarrow as pa
import pytest

from roccore.data.table.cells import CellReader


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("last", ["east", None, "", "NA", " north", "1.5", "1,5", "1,234", "１２", "5%", "inf", "a, b"])
def test_the_short_cut_changes_nothing(kind, last):
    def read(first):
        reader = CellReader("site")
        column = reader.read(pa.array([first, *["south", "north"] * 1000, last], kind))
        return list(column.words), column.codes, column.codes.dtype, column.numbers, column.in_percent, reader.marks

    np.testing.assert_equal(read("north"), read("north "))

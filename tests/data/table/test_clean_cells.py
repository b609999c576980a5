"""The short way to read clean cells gives what the full way gives."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roccore.data.table import arrow, clean_cells
from roccore.data.table.cells import CellReader

NUMBERS = ["0", "1", "-0", "007", "+2", "1.234", "987", "0.5", ".5", "5.", "1e3", "1E-400", "1e999", "9007199254740993"]
WORDS = ["yes", "site 1", "a.b", "a,b", "阳性", "P001", "+", "-", "e", "1-2", "1.2.3", "1e", "[x]", "None", "1\n2"]
UNTIDY = ["", ".", "NA", " 1", "a ", "\u3000a", "5%", "a%", "1,5", "inf", "∞", "１２", "[0.5]"]


def read(cells, mark, thorough):
    reader = CellReader("x", mark, thorough=thorough)
    return contents(reader, reader.read(arrow.from_texts(["cut off", *cells])[1:]))


def contents(reader, column):
    arrays = column.numbers, column.codes, column.in_percent
    return [each if each is None else (each.dtype, each.tobytes()) for each in arrays], list(column.words), reader.marks


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.one_of(
        st.lists(st.sampled_from(kind), min_size=1, max_size=3) for kind in (NUMBERS, WORDS, NUMBERS + WORDS + UNTIDY)
    ),
    st.sampled_from([None, ".", ","]),
    st.booleans(),
)
def test_both_ways_agree(cells, mark, thorough):
    with patch.multiple(clean_cells, as_numbers=lambda *_: None, as_words=lambda *_: None):
        full = read(cells, mark, thorough)
    assert read(cells, mark, thorough) == full


@pytest.mark.parametrize("cell", UNTIDY)
def test_an_untidy_cell_takes_the_full_way(cell):
    assert clean_cells.as_numbers("x", arrow.from_texts(["1", cell])) is None
    assert clean_cells.as_words("x", arrow.from_texts(["yes", cell])) is None


def test_every_digit_is_kept():
    values = np.random.default_rng(0).normal(size=500)
    assert (clean_cells.as_numbers("x", arrow.from_texts(map(repr, values.tolist()))).numbers == values).all()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(NUMBERS * 4 + WORDS + UNTIDY), min_size=2, max_size=2), max_size=4))
def test_columns_read_together_are_as_each_alone(columns):
    readers = [CellReader(str(place), thorough=True) for place in range(len(columns))]
    together = CellReader.read_each(readers, [arrow.from_texts(cells) for cells in columns])
    assert list(map(contents, readers, together)) == [read(cells, None, True) for cells in columns]

from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roccore.data.table import arrow, numbers
from roccore.data.table.cells import CellReader, from_values, without_placeholders
from roccore.data.table.table import Column, Table, unique_names


def read(*texts, mark=None):
    return without_placeholders(CellReader("c", mark).read(arrow.from_texts(texts)))


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("22.0%", ".", 0.22),
        ("1,1 %", ",", 0.011),
        ("1,234.5", ",", 1234.5),
        ("1.234,5", ".", 1234.5),
        ("1.234", ",", 1234),
        ("1,234", ",", 1.234),
        ("0.234", ",", 0.234),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("−1,5E−3", ",", -0.0015),
        ("-Inf", ".", -np.inf),
        ("\u00a07 ", ".", 7),
    ],
)
def test_spellings_of_numbers(text, mark, number):
    assert read(text, mark=mark).numbers.tolist() == [number]
    assert read(text, "word", mark=mark).numbers[0] == number


@pytest.mark.parametrize("text", ["<0.01", "1.2.3", "1-2", "2020-01-01", "1 2", "0x10", "1e", "%", "1e2%", "+", "1_0"])
def test_near_numbers_are_text(text):
    assert list(read(text).words) == [text]


@given(st.decimals(-(10**9), 10**9, places=4), st.sampled_from([",.", ".,", " ,", "'."]), st.booleans())
def test_grouped_numbers_are_the_nearest_double(value, marks, percent):
    text = f"{value:,f}".translate(str.maketrans(",.", marks)) + "%" * percent
    assert read(text, mark=marks[1]).numbers[0] == float(value / Decimal(100 if percent else 1))


@given(st.lists(st.text("0123456789.,+-eE% ", min_size=1, max_size=6).map(str.strip), min_size=1, max_size=4))
def test_a_cell_is_read_the_same_whatever_its_neighbours(texts):
    together = read(*texts, "word")
    for row, text in enumerate(texts):
        alone = read(text)
        assert alone.text(0) == together.text(row) or alone.numbers[0] == together.numbers[row]
        assert (alone.numbers is not None) == numbers.is_number(text)


def test_placeholders_are_missing_only_among_numbers():
    assert read("1", "None", "-", "NA", "").missing().tolist() == [False, True, True, True, True]
    assert read("True", "None", "False").missing().tolist() == [False, True, False]
    assert list(read("None", "Mild", "NA").words) == ["None", "Mild"]
    assert list(read("+", "-").words) == ["+", "-"]
    assert list(read("none", "1").words) == ["none"]


@given(st.lists(st.lists(st.sampled_from([None, 1, 300, -0.5, "a", "b", "c"]), max_size=4), min_size=1, max_size=5))
def test_concatenating_and_taking(cells, parts):
    values = [value for part in parts for value in part]
    column = Column.concatenate([CellReader("c").read(from_values(part)) for part in parts])
    assert cells(Table.of([column])) == {"c": values}
    taken = column.take(np.arange(len(values))[::-2])
    assert cells(Table.of([taken])) == {"c": values[::-2]}
    assert set(taken.words) == {value for value in values[::-2] if isinstance(value, str)}
    assert (taken.numbers is None) == all(value is None or isinstance(value, str) for value in values[::-2])


def test_codes_widen_with_the_number_of_words():
    column = Column.concatenate([read(*(f"w{place}" for place in range(start, start + 100))) for start in (0, 50)])
    assert column.codes.dtype == np.int16
    assert [column.text(row) for row in (0, 100, 199)] == ["w0", "w50", "w149"]


def test_export_and_text_of_a_table_in_memory():
    assert read("1.5", "<1", "").to_arrow().to_pylist() == ["1.5", "<1", None]
    table = Table.of([Column("id", np.array([12345678901.0, np.nan, 0.5]))])
    assert list(table.fetch_text("id").words) == ["12345678901", "0.5"]
    assert table.lines(np.array([0, 2])).tolist() == [1, 3]


def test_unique_names():
    assert unique_names(["a", " a ", "a (2)", "", "b\nc"]) == ["a", "a (3)", "a (2)", "column 4", "b c"]

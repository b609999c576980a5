import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roccore.data.table.categories import categories
from roccore.data.table.table import Column


@given(st.lists(st.sampled_from([-1.0, 0.0, 1.0, 2.5, 300.0, np.inf, np.nan]), min_size=1))
def test_codes_give_the_numbers_back(numbers):
    found = categories(Column("x", np.array(numbers)), 10)
    values = [float(value) for value in found.values]
    np.testing.assert_array_equal([np.nan if code < 0 else values[code] for code in found.codes], numbers)
    assert values == sorted({number for number in numbers if not np.isnan(number)})


@pytest.mark.parametrize("kind", [np.int8, np.int64, np.float32])
def test_one_odd_row_among_many_is_a_class_of_its_own(kind):
    numbers = (np.arange(400_000) % 2).astype(kind)
    numbers[300_001] = 7
    found = categories(Column("x", numbers), 10)
    assert found.values == ("0", "1", "7")
    assert np.bincount(found.codes).tolist() == [200_000, 199_999, 1]


def test_numbers_and_words_in_one_column():
    column = Column("x", np.array([1, np.nan, np.nan, np.nan, np.nan]), np.array([-1, 0, 1, 1, -1]), ["ODD ", "odd"])
    found = categories(column, 10)
    assert (found.values, found.codes.tolist()) == (("1", "odd"), [0, 1, 1, 1, -1])


def test_value_labels_name_the_classes_and_their_numbers_still_find_them():
    found = categories(Column("x", np.array([1.0, 2.0]), value_labels={1.0: "yes", 2.0: "no"}), 10)
    assert (found.values, found.codes.tolist(), found.find("1")) == (("no", "yes"), [1, 0], 1)


def test_past_the_limit():
    assert categories(Column("x", np.arange(11)), 10) is None

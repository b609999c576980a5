"""Quartiles of many rows are found from a sample, and must equal those from sorting them all."""

import numpy as np
import pytest

from roccore.data.question.bands import quartile_edges

ROWS = 10 << 15
SHAPES = {
    "distinct": lambda random: random.normal(size=ROWS),
    "ties": lambda random: random.integers(0, 5, ROWS),
    "constant": lambda _random: np.ones(ROWS),
    "blanks": lambda random: np.where(random.random(ROWS) < 0.1, np.nan, random.normal(size=ROWS).round(2)),
    "a misleading sample": lambda random: random.random(ROWS) + np.arange(ROWS) % 10,
    "a blank sample": lambda random: np.where(np.arange(ROWS) % 10, random.random(ROWS), np.nan),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_quartiles_equal_those_of_a_full_sort(shape):
    numbers = SHAPES[shape](np.random.default_rng(0))
    assert quartile_edges(numbers, None) == quartile_edges(numbers, np.ones(ROWS, np.int64))

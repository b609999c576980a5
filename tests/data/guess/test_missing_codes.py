"""Codes for "not measured" are asked about, and measurements are not."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roccore.data.question.scores import missing_codes
from roccore.errors import ChoiceNeeded
from roccore.options.flags import as_flags

MARKER = [3.1, 4.0, 4.4, 5.2, 4.9, 6.3, 7.0, 7.7]
PROBABILITIES = [0.31, 0.4, 0.44, 0.52, 0.49, 0.63, 0.7, 0.77]
AGES = [34, 41, 45, 52, 58, 63, 71, 77, 88]


@pytest.mark.parametrize(
    ("measured", "codes"),
    [
        (MARKER, [888, 999]),
        (MARKER, [-99, -98]),
        (MARKER, [97, 98, 99]),
        (MARKER, [-999, -888, -777, 9999]),
        (MARKER, [99, 999, 9999]),
        (MARKER, [999999]),
        (MARKER, [-99999999]),
        (MARKER, [888]),
        (MARKER, [999.9]),
        (MARKER, [-999.99, 99.99, 999]),
        (MARKER, [-9.9]),
        (MARKER, [-9, -8]),
        (MARKER, [-1, -1]),
        ([*MARKER, np.inf, np.nan], [999]),
        (PROBABILITIES, [-1]),
        (PROBABILITIES, [-2, -1, 99]),
        (AGES, [999]),
        (AGES, [-1, -1]),
        ([-5, -4, -3, -2, -1], [-999]),
        ([-2.5, -1, 0.3, 1.2], [-99]),
    ],
)
def test_every_code_is_asked_about_at_once(load, pairs, measured, codes):
    lines = ["label,score", *(f"{row % 2},{value}" for row, value in enumerate([*measured, *codes]))]
    with pytest.raises(ChoiceNeeded) as asked:
        load(lines)
    assert asked.value.candidates == tuple(map(str, sorted(set(codes))))
    rules = dict.fromkeys(re.findall(r'--text[ =]"?(\S+?)"?=omit', as_flags(asked.value.ways_out)), "omit")
    assert [score for _label, score in pairs(load(lines, text_rules=rules))] == [x for x in measured if x == x]


@pytest.mark.parametrize(
    "measured",
    [
        AGES,
        [-1, 0, 1, 1, -1, 0],
        [-1, -1, 0, 1, 2, 3, 5, 8],
        list(range(-9, 21)),
        list(range(100)),
        [-1, -0.5, 0, 0.25, 0.5, 1],
        [-1, 0.4, 1.3, 2.2, 2.6, 3.1, 4.5],
        [0.4, 1.2, 3.5, 12, 31, 88],
        [61.5, 80.2, 97.3, 99.9, 99.9],
        [95, 96, 97, 98, 99],
        [-99, -98, -91, -77, -60],
        [0, 99, 0, 99],
        [-1, 1, -1, 1],
        [1.5, np.inf, -np.inf],
    ],
)
@pytest.mark.parametrize("kind", [np.float32, None])
def test_measurements_are_not_codes(measured, kind):
    assert missing_codes(np.array(measured, kind), {}) == []


def test_rounded_measurements_hardly_ever_raise_a_question():
    random = np.random.default_rng(0)
    draws = [
        lambda size: random.normal(2, 1.5, size).round(1),
        lambda size: random.normal(3, 3, size).round(),
        lambda size: random.lognormal(2, 1.1, size).round(),
        lambda size: random.uniform(-1, 1, size).round(2),
        lambda size: random.normal(70, 15, size).round(),
    ]
    asked = sum(bool(missing_codes(draw(size), {})) for draw in draws for size in (20, 60, 300) for _ in range(100))
    assert asked <= 5


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sets(st.sampled_from([999, 888, 777, 9998, 999999, -99, -98, -777, -9999]), min_size=1), st.randoms())
def test_any_mix_of_codes_is_found_in_any_order(codes, random):
    numbers = [*MARKER, *codes]
    random.shuffle(numbers)
    assert missing_codes(np.array(numbers), {}) == sorted(codes)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_decimal_code_that_was_once_in_single_precision(kind):
    numbers = np.array([*MARKER, 999.9], np.float32).astype(kind)
    assert missing_codes(numbers, {}) == missing_codes(numbers, {"999.9": "omit"}) == [999.9]


def test_codes_after_many_rows():
    numbers = np.append(np.linspace(0, 1, 300_000), [-1, 999, 998])
    assert missing_codes(numbers, {}) == [-1, 998, 999]


def test_any_whole_number_can_have_a_rule(load, pairs):
    assert pairs(load("label,score 0,1 1,555 1,3", text_rules={"555": "omit"})) == [(False, 1), (True, 3)]

"""What is shared between like columns is what each would be given alone."""

import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from roccore.data.guess import evidence, names
from roccore.data.guess.profiles import Profile
from roccore.data.table.column import Column

WORDS = ["gene", "score", "prob", "id", "index", "age", "n", "f", "fold", "days", "-", "_", " ", "0", "1", "17", "2024"]
NAMES = st.lists(st.sampled_from([*WORDS, "是否", "概率"]), max_size=3).map("".join)
CELLS = [[0.1, 0.7, 0.4, 0.2], [0, 0.25, 0.5, 1], [0.5, 7, 100, 3], [-2.5, 1, 0, 0], [1, 2, 3, 4], [0, 1, 1, 0]]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=1, max_size=3), st.permutations(CELLS), st.sampled_from(list(evidence.EVIDENCE)))
def test_strengths_are_each_columns_own(called, cells, role):
    profiles = [Profile.of(Column(name, np.array(each, float)), True) for name in called for each in cells]
    assert list(evidence.strengths(profiles, role)) == [evidence.strength(each, role) for each in profiles]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(NAMES)
def test_a_kind_is_its_pattern_over_the_words(name):
    kind = names.Kind(r"ids? score -?\d+", r"prob 概率 \b\d+\sdays$", r"n f\s0")
    pattern = r"\b(?:ids?|score|-?\d+)\b|prob|概率|\b\d+\sdays$|^n$|^f\s0$"
    assert (name in kind) == bool(re.search(pattern, " ".join(names.words(name))))

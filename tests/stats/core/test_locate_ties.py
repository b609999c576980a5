"""Finding scores among others, with ties on both sides of the length that a few steps cover."""

import numpy as np
import pytest

from roccore.stats.core.sorting import locate


@pytest.mark.parametrize("distinct", [300, 5000, 20_000, 100_000])
@pytest.mark.parametrize("beyond", [0, 50])
def test_tied_scores_are_placed_as_by_binary_search(distinct, beyond):
    random = np.random.default_rng(0)
    scores = np.sort(random.integers(-beyond, distinct + beyond, 30_000)) / 7
    among = np.sort(random.integers(0, distinct, 40_000)) / 7
    for own in (scores, scores + random.integers(0, 2, len(scores)).cumsum() * 1e-15):
        below, not_above = locate(own, among)
        assert np.array_equal(below, among.searchsorted(own, "left"))
        assert np.array_equal(not_above, among.searchsorted(own, "right"))

"""Work that is done a block at a time, on enough rows to cross the blocks' edges."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import rankdata

from roccore.api import inputs
from roccore.stats.core.arrays import BLOCK, take
from roccore.stats.core.curve import Curve
from roccore.stats.inference.compare import paired_tests

ROWS = 5 * BLOCK + 17


@pytest.mark.parametrize("rows", [0, 100, ROWS])
@pytest.mark.parametrize("step", [1, 2])
def test_take_equals_indexing(rows, step):
    random = np.random.default_rng(0)
    column, mask = random.random(rows * step)[::step], random.random(rows) < 0.7
    places = random.permutation(rows).astype(np.int32)
    assert np.array_equal(take(column, mask), column[mask])
    assert np.array_equal(take(column, mask, others=True), column[~mask])
    assert np.array_equal(take(column, places), column[places])


@pytest.mark.parametrize("clusters", [2, 5000])  # with two, the sums are too large for 32 bits
@pytest.mark.parametrize("digits", [0, 9])
@pytest.mark.parametrize("amounts", [None, "weights", "frequencies"])
def test_cluster_products_equal_a_recount(clusters, digits, amounts):
    random = np.random.default_rng(0)
    truth, codes = random.random(ROWS) < 0.3, random.integers(0, clusters, ROWS)
    scores = random.normal(truth).round(digits)
    masses = random.integers(1, 4, ROWS) if amounts else np.ones(ROWS)
    curve = Curve.build(truth, scores, clusters=codes, **({amounts: masses} if amounts else {}))
    for threshold in (-9, -1, 0, 1, 2, 9):
        called = scores >= threshold
        cells = truth & called, ~truth & called, ~truth & ~called, truth & ~called
        sums = np.array([np.bincount(codes, masses * cell) for cell in cells])
        found = curve.cluster_products.at(cells[3].sum(), cells[2].sum(), higher=True)
        assert np.array_equal(found, sums @ sums.T)


def test_paired_errors_equal_a_recount_even_for_nearly_equal_scores():
    random = np.random.default_rng(0)
    truth = random.random(ROWS) < 0.3
    first = random.normal(truth)
    columns = [first, first + random.normal(0, 1e-6, ROWS), first + random.normal(0, 0.2, ROWS), first.round(1), -first]

    def placements(scores):
        ranks = rankdata(scores)
        return [(ranks[side] - rankdata(scores[side])) / (~side).sum() for side in (truth, ~truth)]

    tests = paired_tests(truth, columns, ["higher"] * len(columns))
    for test, (a, b) in zip(tests, combinations(map(placements, columns), 2), strict=True):
        variance = sum(np.var(ours - theirs, ddof=1) / len(ours) for ours, theirs in zip(a, b, strict=True))
        assert test.se == pytest.approx(variance**0.5, rel=1e-9, abs=0)


@pytest.mark.parametrize("third", ["cat", "cax", "xar", "ca"])
def test_a_third_text_label_is_found_in_the_last_row(third):
    labels = np.array(["cab", "car"])[np.arange(ROWS) % 2]
    assert np.array_equal(inputs.truth(labels[::-1], "car"), labels[::-1] == "car")
    labels[-1] = third
    assert np.array_equal(inputs.truth(labels, "cab"), labels == "cab")
    assert np.array_equal(inputs.truth(labels, "car"), labels == "car")

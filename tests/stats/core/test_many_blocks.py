"""Work that is done a block at a time, on enough rows to cross the blocks' edges."""

import numpy as np
import pytest

from roccore.stats.core.arrays import BLOCK, take
from roccore.stats.core.curve import Curve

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

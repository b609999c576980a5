"""The hardest cells of the coverage simulation. The whole of it is `python -m tests.benchmarks.coverage`."""

import numpy as np
import pytest

from tests.benchmarks import coverage


@pytest.mark.parametrize(("sizes", "auc"), [((10, 10), 0.98), ((10, 200), 0.95), ((100, 200), 0.98)])
def test_the_default_auc_interval_keeps_its_promise(sizes, auc):
    default, classic, _width = coverage.auc_cell(np.random.default_rng(0), 1000, sizes, auc, 2)
    assert classic < 0.9 <= default


@pytest.mark.parametrize("name", ["100 clusters of one class each", "negatives kept by their score"])
def test_intervals_respect_clusters_and_weights(name):
    ignored, *respected = coverage.structure_row(np.random.default_rng(0), 400, coverage.STRUCTURES[name])
    assert ignored < 0.8 and 0.91 <= min(respected) <= max(respected) < 0.99


@pytest.mark.parametrize("rule", ["max-fpr=0.05", "min-sensitivity=0.95"])
def test_a_guarantee_holds_on_new_data(rule):
    usual, guaranteed = (coverage.broken_limits(np.random.default_rng(0), 600, rule, level) for level in (None, 0.95))
    assert guaranteed <= 0.05 and usual > 0.4

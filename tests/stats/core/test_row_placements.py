"""Placements in the rows' own order, and the tests made from them, against ranks from SciPy."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from scipy.special import betainc
from scipy.stats import binomtest, rankdata

from roccore.stats.core.arrays import THREADED_ROWS
from roccore.stats.core.row_placements import RowPlacements
from roccore.stats.inference.compare import paired_tests
from roccore.stats.inference.distributions import sign_test_p
from roccore.tasks import THREADS
from tests.stats import naive

ROWS = THREADED_ROWS + 17
SHAPES = {
    "distinct": lambda scores: scores,
    "some ties": lambda scores: scores.round(4),
    "ties longer than a span, with both zeros": lambda scores: (scores / 2).round(),
    "leading bits that all collide": lambda scores: 1 + scores * 1e-12,
    "leading bits that often collide": lambda scores: 1e5 + scores,
    "whole numbers too large for a float": lambda scores: 2**62 + (scores * 3000).astype(np.int64),
    "infinities": lambda scores: np.where(abs(scores) > 1, scores * np.inf, scores),
    "float32": lambda scores: scores.astype(np.float32),
    "yes or no": lambda scores: scores > 0,
    "a view": lambda scores: scores[::-1],
}


def placements(truth, scores, repeats):
    """Each row's share of the other class that it is on the right side of."""
    codes = np.unique(scores, return_inverse=True)[1].repeat(repeats)
    ranks, many = rankdata(codes), truth.repeat(repeats)
    ranks[many] = (ranks[many] - rankdata(codes[many])) / (~many).sum()
    ranks[~many] = 1 - (ranks[~many] - rankdata(codes[~many])) / many.sum()
    return ranks[repeats.cumsum() - 1]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", [None, int, float])
def test_placements_of_many_rows(shape, kind):
    random = np.random.default_rng(0)
    truth = random.random(ROWS) < 0.3
    scores, repeats = SHAPES[shape](random.normal(truth)), random.integers(1, 3 if kind else 2, ROWS)
    found = RowPlacements(truth, [scores], ["higher"], kind and repeats.astype(kind))
    expected = placements(truth, scores, repeats)
    auc = np.average(expected[truth], weights=repeats[truth])
    assert found.means[0] + 0.5 == pytest.approx(auc, abs=1e-13)
    for which, side in enumerate((truth, ~truth)):
        assert np.abs(found.deviations(which)[0] - (expected[side] - auc)).max() < 1e-13


@given(naive.rows())
def test_placements_equal_a_count_of_pairs(data):
    auc, weighted = data.deviations()
    found = RowPlacements(data.truth, [data.scores], [data.direction], data.masses)
    assert found.means[0] + 0.5 == pytest.approx(auc, abs=1e-13)
    for which, side in enumerate((data.truth, ~data.truth)):
        shares = data.masses[side] / data.masses[side].sum()
        assert found.deviations(which)[0] * shares == pytest.approx(weighted[side], abs=1e-13)


@pytest.mark.parametrize("scale", [1, 10**6])  # the second is too much for counts of 32 bits
@pytest.mark.parametrize("clustered", [False, True])
def test_paired_errors_of_many_counted_rows(scale, clustered):
    random = np.random.default_rng(0)
    truth, repeats = random.random(ROWS) < 0.3, random.integers(1, 3, ROWS)
    clusters = random.integers(0, 5000, ROWS) if clustered else None
    columns = [random.normal(truth).round(digits) for digits in (1, 4, 9)]
    tests = paired_tests(truth, columns, ["higher"] * 3, frequencies=repeats * scale, clusters=clusters)
    totals = np.where(truth, repeats[truth].sum(), repeats[~truth].sum())
    for test, (a, b) in zip(tests, combinations([placements(truth, own, repeats) for own in columns], 2), strict=True):
        difference = np.average((a - b)[truth], weights=repeats[truth])
        gaps = a - b - difference
        if clustered:
            variance = naive.Rows(truth, a, clusters=clusters).variance(gaps * repeats / totals)
        else:
            variance = np.sum(gaps**2 * repeats / totals / (totals * scale - 1))
        assert (test.difference, test.se) == pytest.approx((difference, variance**0.5), rel=1e-9)


@pytest.mark.parametrize(
    ("fewer", "more"), [(0, 1), (0, 5), (3, 4), (2, 19), (480, 530), (0, 900), (999_999, 10**6), (997_000, 10**6)]
)
def test_the_sign_test_equals_the_binomial_test(fewer, more):
    assert sign_test_p(more, fewer) == pytest.approx(binomtest(fewer, fewer + more).pvalue, rel=1e-8, abs=0)
    shrunk = min(1, 2 * betainc(more / 1.7, fewer / 1.7 + 1, 0.5))
    assert sign_test_p(fewer / 1.7, more / 1.7) == pytest.approx(shrunk, rel=1e-8, abs=0)


def test_small_sign_tests_are_exact():
    assert [sign_test_p(0, more) for more in range(1, 12)] == [2.0**-power for power in range(11)]


def test_scores_ranked_side_by_side_equal_those_ranked_alone():
    random = np.random.default_rng(0)
    truth = random.random(ROWS) < 0.3
    columns = [random.normal(truth).round(digits) for digits in range(2 * THREADS)]
    together = RowPlacements(truth, columns, ["higher"] * len(columns)).deviations(1)
    for own, scores in zip(together, columns, strict=True):
        assert np.array_equal(own, RowPlacements(truth, [scores], ["higher"]).deviations(1)[0])

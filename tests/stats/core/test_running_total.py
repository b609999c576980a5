"""Running totals that keep only some of their sums give the same digits as those that keep all."""

import numpy as np
import pytest

from roccore.stats.core import running_total
from roccore.stats.core.arrays import BLOCK
from roccore.stats.core.curve import Curve
from roccore.stats.core.running_total import STRIDE, RunningTotal
from roccore.stats.inference.auc_intervals import auc_interval
from roccore.stats.inference.intervals import USUAL_METHODS, interval_columns
from roccore.stats.inference.optimism import chosen_interval
from roccore.stats.operating.cutoffs import choose

LENGTHS = [1, STRIDE - 1, STRIDE, STRIDE + 1, 1000, 4 * BLOCK, 4 * BLOCK + 5]


@pytest.fixture(params=[0, running_total.MOST_KEPT])
def most_kept(request, monkeypatch):
    monkeypatch.setattr(running_total, "MOST_KEPT", request.param)


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("series", [(), (3,)])
def test_sums_equal_a_cumulative_sum(most_kept, length, series):
    random = np.random.default_rng(0)
    amounts = random.random((*series, length))
    total, expected = RunningTotal(lambda rows: amounts[..., rows], length), np.insert(amounts.cumsum(-1), 0, 0, -1)
    scattered = random.integers(0, length + 1, (2, 5))
    for index in (0, length, length // 2, np.arange(length + 1), np.arange(0), scattered, np.array([length, 0])):
        assert np.array_equal(total[index], expected[..., index])


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("side", ["left", "right"])
def test_searching_equals_that_in_a_cumulative_sum(most_kept, length, side):
    random = np.random.default_rng(0)
    amounts = random.integers(1, 3, length) * (np.arange(length) % 100 < 40)  # long runs of equal sums
    total, expected = RunningTotal(amounts.__getitem__, length), np.append(0, amounts.cumsum())
    for wanted in (-1, 0, expected[-1], expected[-1] + 1, np.arange(-2, 300) / 2, random.choice(expected, 9)):
        assert np.array_equal(total.searchsorted(wanted, side), expected.searchsorted(wanted, side))


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("kinds", ["weights", "frequencies", "clusters", "weights frequencies clusters"])
def test_a_curve_is_the_same_with_few_sums_kept(monkeypatch, direction, kinds):
    random, rows = np.random.default_rng(0), 5000
    truth = random.random(rows) < 0.3
    scores = random.normal(truth if direction == "higher" else ~truth).round(3)
    columns = {
        "weights": random.uniform(1, 4, rows),
        "frequencies": random.integers(1, 4, rows),
        "clusters": random.integers(0, 900, rows),
    }

    def results():
        curve = Curve.build(truth, scores, direction, **{kind: columns[kind] for kind in kinds.split()})
        choice, points = choose(curve, "youden"), curve.points()
        return [
            *(curve.summary, curve.eer, auc_interval(curve, "default", 0.95, 0, 0), points.tp.tolist()),
            *(choice.point, chosen_interval(choice, "mcc", USUAL_METHODS)),
            interval_columns(curve, points)["sensitivity_low"].tolist(),
        ]

    expected = results()
    monkeypatch.setattr(running_total, "MOST_KEPT", 0)
    assert results() == expected

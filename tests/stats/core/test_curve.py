import gc
import math
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from roccore import Curve
from roccore.stats.core.sorting import sort_with_order
from roccore.stats.core.thresholds import calls
from roccore.stats.inference.intervals import measure_interval
from roccore.tasks import Cancelled, Task
from tests.stats.naive import SHAPES, Rows, cells, large, listed, rows

WORKED = Rows(np.array([False, False, True, True]), np.array([0.1, 0.4, 0.35, 0.8]))


def test_worked_example():
    curve = WORKED.curve()
    assert (curve.auc, curve.eer) == (0.75, 0.5)
    assert curve.table().iloc[:, :7].to_numpy().tolist() == [
        [math.inf, 0, 0, 2, 2, 0, 0],
        [0.8, 1, 0, 2, 1, 0.5, 0],
        [0.4, 1, 1, 1, 1, 0.5, 0.5],
        [0.35, 2, 1, 1, 0, 1, 0.5],
        [0.1, 2, 2, 0, 0, 1, 1],
    ]
    assert list(curve.table())[:7] == ["threshold", "tp", "fp", "tn", "fn", "tpr", "fpr"]


def check_against_scikit_learn(data):
    curve, arguments = data.curve(), {"y_true": data.truth, "y_score": data.ranks, "sample_weight": data.masses}
    fpr, tpr, _thresholds = metrics.roc_curve(**arguments, drop_intermediate=False)
    points = curve.points()
    np.testing.assert_allclose((points.fpr, points.tpr), (fpr, tpr), atol=1e-12)
    assert listed(curve.counts(points.thresholds)) == listed(points)
    assert curve.auc == pytest.approx(metrics.auc(fpr, tpr), abs=1e-12)
    assert curve.summary.auc == pytest.approx(curve.auc, abs=1e-12)
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(**arguments), abs=1e-12)
    assert curve.eer == pytest.approx(np.interp(1, fpr + tpr, fpr), abs=1e-12)
    return curve, fpr, tpr


@given(rows())
def test_agrees_with_scikit_learn(data):
    check_against_scikit_learn(data)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("direction", "kinds"), [("higher", {}), ("lower", {"frequencies": 4})])
def test_many_rows_agree_with_scikit_learn(shape, direction, kinds):
    curve, fpr, tpr = check_against_scikit_learn(large(shape, direction, **kinds))
    variance = 0
    for own, other, count in ((tpr, 1 - fpr, curve.positives), (fpr, tpr, curve.negatives)):
        variance += np.diff(own) @ ((other[1:] + other[:-1]) / 2 - curve.auc) ** 2 / (count - 1)
    assert curve.auc_se == pytest.approx(math.sqrt(variance), rel=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
def test_packed_sort_is_exact(shape):
    scores = large(shape, size=9000).scores
    ordered, order = sort_with_order(scores)
    assert (ordered == np.sort(scores)).all() and (scores[order] == ordered).all()
    assert (np.sort(order) == np.arange(len(scores))).all()


@given(rows(), st.randoms())
def test_every_point_equals_a_recount_in_any_row_order(data, random):
    order = random.sample(range(len(data.truth)), len(data.truth))
    extras = [None if column is None else column[order] for column in data.structure.values()]
    curve = Rows(data.truth[order], data.scores[order], data.direction, *extras).curve()
    assert listed(curve.points()) == [data.recount(threshold) for threshold in data.thresholds()]


@given(rows(), st.one_of(st.floats(-1e30, 1e30), st.integers(-130, 130), st.sampled_from([3.5, math.inf, -math.inf])))
def test_any_typed_threshold_equals_a_recount(data, threshold):
    curve = data.curve()
    assert curve.at(threshold).threshold == threshold
    assert cells(curve.at(threshold)) == data.recount(threshold)
    assert listed(curve.counts(np.array([threshold]))) == [data.recount(threshold)]
    assert (calls(data.scores, threshold, data.direction) == data.called(threshold)).all()


@given(rows())
def test_steps_visit_every_point_and_each_threshold_can_be_typed_back(data):
    curve, expected = data.curve(), [data.recount(threshold) for threshold in data.thresholds()]
    point = curve.strictest
    for index, counts in enumerate(expected):
        text = repr(point.threshold)
        typed = int(text) if text.lstrip("-").isdigit() else float(text)
        assert cells(point) == cells(curve.at(typed)) == counts
        assert cells(curve.step(typed, -2)) == expected[max(0, index - 2)]
        point = curve.step(typed, 1)
    assert point == curve.most_lenient


def test_thresholds_are_short_and_exact():
    truth = np.array([True, False])
    assert Curve.build(truth, np.array([0.3, 0.1], np.float32)).most_lenient.threshold == 0.1
    huge = Curve.build(truth, np.array([2**53 + 1, 2**53]))
    assert huge.points().thresholds.tolist() == [math.inf, 2**53 + 1, 2**53]
    assert cells(huge.at(2**53 + 1)) == (1, 0, 1, 0)
    assert cells(huge.at(10**400)) == (0, 0, 1, 1) and cells(WORKED.curve().at(-(10**400))) == (2, 2, 0, 0)
    assert math.isnan(Curve.build(truth, np.array([np.inf, 0])).strictest.threshold)
    assert Curve.build(truth, np.array([np.inf, 0]), "lower").strictest.threshold == -math.inf


def test_moving_from_a_typed_threshold():
    curve = WORKED.curve()
    assert [curve.step(0.37, n).threshold for n in (-1, 0, 1)] == [0.8, 0.4, 0.35]
    assert [curve.jump(0.4, share).threshold for share in (-1, -0.01, 0.01, 0.5, 1)] == [math.inf, 0.8, 0.35, 0.1, 0.1]
    assert [curve.same_counts(t) for t in (0.4, 0.37, 1, 0.1)] == [(0.35, 0.4), (0.35, 0.4), (0.8, None), (None, 0.1)]
    assert curve.flipped().same_counts(0.4) == (0.4, 0.8)


@given(rows())
def test_flipping_and_swapping_share_the_scores(data):
    curve = data.curve()
    assert curve.flipped().auc == pytest.approx(1 - curve.auc) == curve.swapped().auc
    assert curve.flipped().positive is curve.positive is curve.swapped().negative


@pytest.mark.parametrize("shape", ["plain", "one long tie", "rare", "tails", "int"])
@pytest.mark.parametrize(("direction", "kinds"), [("higher", {}), ("lower", {"weights": 9})])
def test_outline_holds_the_real_points_around_each_rate(shape, direction, kinds):
    curve = large(shape, direction, 20_000, **kinds).curve()
    every = curve.points()
    asked = np.concatenate((np.linspace(0, 1, 37), np.geomspace(1e-6, 0.1, 20)))
    place = {counts: index for index, counts in enumerate(listed(every))}
    found = [place[counts] for counts in listed(curve.outline(asked, asked))]
    assert found == sorted(set(found)) and len(found) < 8 * len(asked)
    wanted = {0, len(every) - 1}
    for called, total in ((every.fp, curve.negatives), (every.tp, curve.positives)):
        for side in ("left", "right"):
            after = called.searchsorted(asked * total, side)
            wanted |= {*np.clip([*after, *after - 1], 0, len(every) - 1)}
    assert wanted <= set(found)


def test_outline_of_few_distinct_scores_is_the_whole_curve():
    data = large("ties")
    data.scores[:50] += 0.01  # rare values among long ties
    curve = data.curve()
    assert listed(curve.outline([0.5], [])) == listed(curve.points())


@given(rows(), st.data())
def test_between(data, draw):
    curve, thresholds = data.curve(), data.thresholds()
    a, b = (draw.draw(st.integers(0, len(thresholds) - 1)) for _end in "ab")
    expected = listed(curve.points())[min(a, b) : max(a, b) + 1]
    assert listed(curve.between(thresholds[a], thresholds[b], 50)) == expected
    some = listed(curve.between(thresholds[a], thresholds[b], 4))
    assert len(some) <= 4 and set(some) <= set(expected) and (some[0], some[-1]) == (expected[0], expected[-1])


def test_blocks_are_bounded_and_make_up_the_curve():
    curve = large("one long tie", size=1_500_000).curve()
    blocks = list(curve.blocks())
    assert len(blocks) > 16 and max(map(len, blocks)) < 70_000
    assert (np.concatenate([block.fp for block in blocks]) == curve.points().fp).all()


@given(rows(pools=[np.arange(9) / 4, np.arange(4)]))
def test_histogram_equals_numpy(data):
    edges = np.array([0.25, 0.5, 1.1, 2])
    for found, side in zip(data.curve().histogram(edges), (data.truth, ~data.truth), strict=True):
        assert (found == np.histogram(data.scores[side], edges, weights=data.masses[side])[0]).all()


def test_rows_without_weight_are_no_part_of_the_curve():
    curve = Curve.build(WORKED.truth, WORKED.scores, weights=np.array([1.0, 0, 1, 1]))
    assert curve.auc == 1 and curve.points().thresholds.tolist() == [math.inf, 0.8, 0.35, 0.1]


def test_counts_in_the_billions_do_not_overflow():
    curve = Curve.build(WORKED.truth, WORKED.scores, frequencies=np.full(4, 10**10))
    assert (curve.auc, curve.at(0.8).mcc) == (0.75, pytest.approx(3**-0.5))
    assert curve.auc_se == pytest.approx(math.sqrt(2 * 0.0625 / 2e10))
    assert curve.auc_interval("bootstrap", resamples=50).low == pytest.approx(0.75, abs=1e-5)
    assert curve.cutoff("mcc").threshold == 0.8


def test_one_class_still_counts():
    curve = Curve.build(np.ones(3, bool), np.array([-np.inf, 2, 3]))
    assert cells(curve.at(3)) == (1, 0, 0, 2) and curve.score_range == (2, 3) and not curve.is_probability
    assert np.isnan([curve.auc, curve.eer, curve.auc_se, curve.average_precision, curve.at(3).fpr]).all()
    assert curve.auc_interval().undefined and len(curve.points()) == 4


def test_a_curve_is_freed_without_the_garbage_collector():
    curve = large("plain", size=500, clusters=40).curve()
    measure_interval("mcc", curve, curve.cutoff())
    curve.auc_interval("bootstrap", resamples=10)
    scores = weakref.ref(curve.positive.values)
    gc.disable()
    try:
        del curve
        assert scores() is None
    finally:
        gc.enable()


def test_cancelling_stops_the_bootstrap():
    task, curve = Task(), WORKED.curve()
    assert curve.auc_se and curve.auc

    def work():
        task.cancelled = True
        curve.auc_interval("bootstrap")

    with pytest.raises(Cancelled):
        task.run(work)

"""Sorting and merging on shortened keys, on several threads, and of rows that come sorted: all must stay exact."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score

import roccore
from roccore.errors import InputError
from roccore.stats.core import sorting

SCORES = {
    "distinct": lambda normal: normal,
    "a few ties": lambda normal: normal.round(4),
    "heavy ties": lambda normal: normal.round(1),
    "keys that collide": lambda normal: np.where(normal > 2, 1e9 * normal, 1 + 1e-13 * normal),
    "infinite ends": lambda normal: np.where(abs(normal) > 2, normal * np.inf, normal),
    "both zeros": lambda normal: np.where(abs(normal) < 0.01, normal * 0, normal),
    "float32": lambda normal: normal.astype(np.float32),
    "large integers": lambda normal: 2**62 + (normal * 1e5).astype(np.int64),
}


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.sampled_from(list(SCORES)), st.integers(0, 99), st.sampled_from([0, 1, 2999, 3000, 7001, 50_000, 250_000]))
def test_locate_is_a_binary_search(kind, seed, others):
    random = np.random.default_rng(seed)
    scores, among = (np.sort(SCORES[kind](random.normal(random.normal(), 1, size))) for size in (3000, others))
    shuffled = random.permutation(len(scores) + others)
    merged = shuffled[np.concatenate((scores, among))[shuffled].argsort(kind="stable")] < len(scores)
    for below, not_above in (sorting.locate(scores, among), sorting.locate(scores, among, merged)):
        assert np.array_equal(below, among.searchsorted(scores, "left"))
        assert np.array_equal(not_above, among.searchsorted(scores, "right"))


@pytest.mark.parametrize("kind", SCORES)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_sort_split_among_threads_is_the_plain_one(kind, threads, monkeypatch):
    monkeypatch.setattr(sorting, "_WORTH_SPLITTING", 1000)
    scores = SCORES[kind](np.random.default_rng(0).normal(size=20_000))
    for values in (scores, np.sort(scores), np.sort(scores)[::-1]):
        ordered, order = sorting.sort_with_order(values, threads)
        assert np.array_equal(np.sort(order), np.arange(len(values)))
        for found in (ordered, values[order], sorting.sort_scores(values.copy(), threads)):
            assert np.array_equal(found, np.sort(scores))


@pytest.mark.parametrize("kind", SCORES)
@pytest.mark.parametrize(("step", "share", "weighted"), [(1, 0.4, False), (-1, 0.6, False), (-1, 0.4, True)])
def test_sorted_rows_give_the_same_auc(kind, step, share, weighted):
    random = np.random.default_rng(1)
    labels = random.random(90_000) < share
    scores, weights = SCORES[kind](random.normal(labels)), random.integers(0, 9, len(labels)) / 3 if weighted else None
    expected = roc_auc_score(labels, rankdata(scores, "dense"), sample_weight=weights)
    order = scores.argsort()[::step]
    labels, scores = labels[order], scores[order]
    curve = roccore.roc(labels, scores, weights=weights[order] if weighted else None)
    labels[:], scores[:] = False, 0  # the curve has its own copy
    assert (curve.auc, curve.summary.auc, 1 - curve.flipped().auc) == pytest.approx((expected,) * 3, abs=1e-12)


@pytest.mark.parametrize("weights", [None, np.ones(5000)])
@pytest.mark.parametrize("place", [0, 2501, 4999])
def test_a_missing_score_among_sorted_ones_is_refused(place, weights, monkeypatch):
    monkeypatch.setattr(sorting, "_WORTH_SPLITTING", 1000)
    scores = np.arange(5000.0)
    scores[place] = np.nan
    with pytest.raises(InputError, match=f"position {place} "):
        roccore.roc(np.arange(5000) % 5 == 0, scores, weights=weights)


@pytest.mark.parametrize("third", ["yet", "nos", "n", "neo"])
@pytest.mark.parametrize("place", [70, 5002])
def test_a_third_text_label_is_noticed(third, place):
    truth = np.arange(5003) > 100
    labels, scores = np.array(["no", "yes"])[truth.astype(int)], np.arange(5003)
    assert roccore.roc(labels, scores).positives == truth.sum()
    labels[place] = third
    with pytest.raises(InputError, match=repr(third)):
        roccore.roc(labels, scores)

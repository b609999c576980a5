import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import recall_score, roc_auc_score

from roccore.stats.models.slices import SliceSearch
from tests.benchmarks.slices import DESIGNS, clean, false_alarms


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from(["higher", "lower"]), st.booleans(), st.booleans(), st.booleans())
def test_listed_slices_have_the_measures_of_scikit_learn(seed, direction, ties, weighted, repeated):
    random, rows, sign = np.random.default_rng(seed), 300, 1 if direction == "higher" else -1
    truth = random.random(rows) < 0.4
    scores = random.normal(truth).round(0 if ties else 9)
    factors = [(random.integers(-1, count, rows, np.int8), count) for count in (2, 3)]
    weights = random.lognormal(size=rows) if weighted else None
    frequencies = random.integers(1, 4, rows) if repeated else None
    search = SliceSearch(truth, sign * scores, direction, factors, weights=weights, frequencies=frequencies)
    times = frequencies if repeated else np.ones(rows)
    found = search.at(sign * 1.0, 3).slices
    assert found
    for one in found:
        inside = np.all([factors[factor][0] == level for factor, level in one.levels], axis=0)
        own, called, mass = truth[inside], scores[inside] >= 1, (times * (weights if weighted else 1))[inside]
        assert sorted(search.rows_of(one.levels)) == np.flatnonzero(inside).tolist()
        assert (one.positives, one.negatives) == (times[inside & truth].sum(), times[inside & ~truth].sum())
        assert one.values == pytest.approx(
            {
                "auc": roc_auc_score(own, scores[inside], sample_weight=mass),
                "sensitivity": recall_score(own, called, sample_weight=mass),
                "specificity": recall_score(~own, ~called, sample_weight=mass),
            }
        )


@pytest.mark.parametrize("planted", [((1, 2), (2, 0)), ((2, 1),)])
@pytest.mark.parametrize("seed", range(3))
def test_what_was_planted_comes_first(planted, seed):
    random = np.random.default_rng(seed)
    truth, scores, direction, factors, _design = clean(random, 8000, 0.3, 2, {})
    inside = np.all([factors[factor][0] == level for factor, level in planted], axis=0)
    scores[inside] = random.normal(size=inside.sum())
    found = SliceSearch(truth, scores, direction, factors).at(0.0, 50).slices
    assert found[0].levels == planted and found[0].significant


def test_frequencies_give_what_the_repeated_rows_give():
    random = np.random.default_rng(0)
    truth, scores, direction, factors, design = clean(random, 600, 0.3, 1, {"clusters": 60})
    times = random.integers(1, 4, 600)
    rows = np.repeat(np.arange(600), times)
    scores[(factors[1][0] == 0) & truth] -= 2
    short = SliceSearch(truth, scores, direction, factors, frequencies=times, **design).at(0.0, 1)
    repeated = [(codes[rows], count) for codes, count in factors]
    long = SliceSearch(truth[rows], scores[rows], direction, repeated, clusters=design["clusters"][rows]).at(0.0, 1)
    assert short.tests == long.tests and short.slices[0].p == pytest.approx(long.slices[0].p) and long.slices[0].p < 1


@pytest.mark.parametrize("design", [name for name in DESIGNS if "clusters" in name or name == "2,000 rows"])
def test_clean_data_seldom_raises_an_alarm(design):
    assert false_alarms(design, 40) <= 0.05


def test_a_perfect_score_has_no_weak_spots():
    truth = np.arange(100) % 2 == 0
    assert SliceSearch(truth, truth * 1.0, "higher", [(np.arange(100) // 50, 2)]).at(0.5, 5).slices == []

"""Bands, periods, crossed columns and blank groups give what pandas gives."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score, roc_curve

from roccore.analysis import Analyzer, edits
from roccore.analysis.group_thresholds import own_threshold
from roccore.analysis.point_intervals import classic, interval
from roccore.errors import ChoiceNeeded
from roccore.present.methods import methods
from roccore.settings import File, Settings, Source

PANDAS_PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


def synthetic(seed, rows=80):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"label": np.arange(rows) % 2, "score": random.normal(size=rows).round(2)})
    frame["age"] = random.integers(45, 70, rows) / random.choice([1, 10, -7])
    frame["site"] = random.choice([1, 2, 10], rows)
    frame["seen"] = pd.Timestamp("1968-12-20") + pd.to_timedelta(random.integers(0, 80, rows) * 13, "D")
    frame["times"] = random.integers(1, 4, rows)
    for name in ("age", "site", "seen"):
        frame[name] = frame[name].mask(random.random(rows) < 0.1)
    return frame


def source_of(frame, **fields):
    return Source(File(pasted=frame.to_csv(index=False)), "label", scores=("score",), model="", **fields)


def analysed(frame, **fields):
    return Analyzer().run(Settings((source_of(frame, **fields),)))


def groups_of(analysis):
    return analysis.groups[analysis.active.key]


def names(cells, **fields):
    frame = pd.DataFrame({"label": [0, 1] * len(cells), "g": np.repeat(cells, 2)}).assign(score=lambda f: f.index / 7)
    return [each.group for each in groups_of(analysed(frame, group="g", **fields))]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 10_000),
    st.lists(st.sampled_from(["age", "site", "seen"]), min_size=1, max_size=3, unique=True),
    st.sampled_from(list(PANDAS_PERIODS)),
    st.booleans(),
    st.booleans(),
    st.sampled_from([(), (0, 1, 2, 3, 9, 40, 41)]),
)
def test_groups_are_those_of_pandas(seed, columns, period, quartiles, keep_blank, left_out):
    frame = synthetic(seed)
    kept = frame.drop(index=list(left_out))
    edges = kept.age.quantile([0.25, 0.5, 0.75]).unique() if quartiles else np.sort(kept.age.dropna().unique()[:2])
    keys = {
        "age": pd.cut(kept.age, [-np.inf, *edges, np.inf], right=False, labels=False),
        "site": kept.site,
        "seen": kept.seen.dt.to_period(PANDAS_PERIODS[period]).dt.start_time,  # pandas 2 ranks a blank period first
    }
    numbers = pd.DataFrame({name: keys[name].rank(method="dense") for name in columns})
    numbers = numbers.fillna(np.inf) if keep_blank else numbers.dropna()
    expected = [kept.loc[rows.index] for _key, rows in numbers.groupby(columns)]

    frame["site"] = frame.site.map("site{:.0f}".format, na_action="ignore")
    bins = {"age": ("quartiles",) if quartiles else tuple(map(str, edges)), "seen": (period,)}
    more = {"crossed_with": tuple(columns[1:]), "blank_group": keep_blank, "left_out": left_out}
    analysis = analysed(frame, group=columns[0], bins={name: bins[name] for name in columns if name in bins}, **more)
    assert [each.sample.rows.tolist() for each in groups_of(analysis)] == [rows.index.tolist() for rows in expected]
    assert analysis.active.sample.account.left_out == len(frame) - len(numbers)
    for group, rows in zip(groups_of(analysis), expected, strict=True):
        if rows.label.nunique() == 2:
            assert group.curve.auc == pytest.approx(roc_auc_score(rows.label, rows.score))


@pytest.mark.parametrize(
    "ordered",
    [
        ["site2", "Site3", "site10"],
        ["-1", "2", "10", "other"],
        ["0.25 mg", "0.5 mg", "10 mg"],
        ["<50", "50-64", ">64"],
        ["low", "medium", "high"],
        ["Jan", "Feb", "Dec"],
        ["25/12/2023", "03/01/2024", "01/02/2024"],
    ],
)
def test_natural_order(ordered):
    assert names(ordered[::-1]) == ordered


def test_names_of_bands_and_periods():
    assert names(["49", "50", "65", "old"], bins={"g": ("65", "50")}) == ["g < 50", "50 ≤ g < 65", "g ≥ 65", "old"]
    days = ["2024-12-29", "2024-12-30", "2025-01-01"]
    assert names(days, bins={"g": ("week",)}) == ["2024-W52", "2025-W01"]
    assert names(days, bins={"g": ("Quarter",)}) == ["2024-Q4", "2025-Q1"]
    assert names(["(blank)", "", "a"], blank_group=True) == ["(blank)", "a", "((blank))"]


def test_quartiles_count_a_line_as_the_rows_it_stands_for():
    frame, fields = synthetic(1), {"group": "age", "bins": {"age": ("quartiles",)}}
    counted, repeated = analysed(frame, frequency="times", **fields), frame.loc[frame.index.repeat(frame.times)]
    assert counted.active.dataset.bins == analysed(repeated, frequency="", **fields).active.dataset.bins
    assert "“age” was cut at its quartiles" in " ".join(methods(counted))


@pytest.mark.parametrize(
    ("column", "bins", "words"),
    [("age", ("month",), "no dates"), ("seen", ("50",), "no numbers"), ("age", ("5", "x"), "such as 50,65")],
)
def test_bins_that_do_not_fit_are_refused(column, bins, words):
    with pytest.raises(ChoiceNeeded, match=words):
        analysed(synthetic(0), group=column, bins={column: bins})


def test_too_many_periods_offer_longer_ones():
    with pytest.raises(ChoiceNeeded, match="longer period") as refusal:
        names(pd.date_range("2024-01-01", periods=101).astype(str), bins={"g": ("day",)})
    assert refusal.value.ways_out[0].values[0] == "week"


def test_other_bands_do_not_sort_all_rows_again():
    analyzer = Analyzer()
    first = analyzer.run(Settings((source_of(synthetic(0), group="age", bins={"age": ("quartiles",)}),)))
    second = analyzer.run(edits.with_source(first.settings, 0, bins={"age": ("3",)}))
    assert second.active.curve is first.active.curve
    assert len(groups_of(second)) < len(groups_of(first))


def test_a_groups_own_threshold_is_that_of_its_rows_opened_alone():
    frame = synthetic(3, 300)
    frame["score"] += frame.label
    analysis = analysed(frame, group="site")
    for group in groups_of(analysis):
        rows, own = frame[frame.site == int(group.group)], own_threshold(analysis, group)
        fpr, tpr, _thresholds = roc_curve(rows.label, rows.score)
        assert own.at.point.youden == pytest.approx((tpr - fpr).max())
        alone = analysed(rows)
        assert own.at.point == alone.point
        assert own.intervals["sensitivity"] == interval(alone, alone.operating, "sensitivity", own.choice)
        assert own.intervals["sensitivity"].low < classic(alone, alone.operating, "sensitivity").low

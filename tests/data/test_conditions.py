import datetime as dt
import operator
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roccore.analysis import Analyzer
from roccore.condition import Condition
from roccore.data.question.conditions import judge
from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded, InputError
from roccore.resources import resource
from roccore.settings import File, Holdout, Settings, Source

COHORT = File(str(resource("samples", "synthetic-cohort.csv")))
COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def pasted(frame):
    return File(pasted=frame.to_csv(index=False, sep="\t"))


def holds(cells, text, **reading):
    table = DataStore().table(pasted(pd.DataFrame({"x": cells, "score": 0.5})))
    return judge(table, text, **reading).holds.astype(int).tolist()


@st.composite
def conditions(draw):
    """A condition, and the same in pandas."""
    column = draw(st.sampled_from(["age", "site", "day"]))
    values = {
        "age": st.integers(2, 8),
        "site": st.sampled_from(["north", "south, far", "east"]),
        "day": st.dates(dt.date(2024, 2, 26), dt.date(2024, 3, 3)).map(str),
    }[column]
    sign = draw(st.sampled_from(["=", "!=", *(() if column == "site" else COMPARE)]))
    chosen = draw(st.lists(values, min_size=1, max_size=1 if sign in COMPARE else 2, unique=True))

    def in_pandas(frame):
        cells = frame[column].dropna()
        return COMPARE[sign](cells, chosen[0]) if sign in COMPARE else cells.isin(chosen) == (sign == "=")

    return str(Condition(column, sign, tuple(map(str, chosen)))), in_pandas


@settings(max_examples=40, deadline=None, derandomize=True)
@given(conditions(), st.lists(conditions(), max_size=2), st.integers(0, 99))
def test_conditions_equal_doing_it_in_pandas_and_opening_the_result(truth, filters, seed):
    random = np.random.default_rng(seed)
    days = pd.date_range("2024-02-24", periods=12).strftime("%Y-%m-%d")
    pools = {"age": range(11), "site": ["north", "south, far", "east", "west"], "day": days}
    frame = pd.DataFrame({name: random.choice(list(pool), 200) for name, pool in pools.items()})
    frame = frame.mask(random.random(frame.shape) < 0.1).assign(score=random.normal(size=200).round(1))
    done = frame.assign(label=truth[1](frame).astype(int)).dropna(subset="label")
    for _text, in_pandas in filters:
        kept = in_pandas(done)
        done = done.loc[kept.index[kept]]
    source = Source(pasted(frame), positive_if=truth[0], where=tuple(text for text, _ in filters), scores=("score",))
    if done.label.nunique() < 2:
        with pytest.raises(InputError):
            Analyzer().run(Settings((source,)))
        return
    ours = Analyzer().run(Settings((source,)))
    theirs = Analyzer().run(Settings((Source(pasted(done), label="label", scores=("score",)),)))
    assert (ours.active.curve.auc, ours.point) == (theirs.active.curve.auc, theirs.point)
    assert ours.active.sample.account.left_out == len(frame) - len(done)


@settings(derandomize=True)
@given(st.text('ab "=<>!,', min_size=1).map(str.strip).filter(bool), st.sampled_from(["=", "!=", *COMPARE]), st.data())
def test_a_condition_is_read_back_as_it_was_written(column, sign, data):
    values = data.draw(st.lists(st.text('a1"=<>,', min_size=1), min_size=1, max_size=1 if sign in COMPARE else 3))
    condition = Condition(column, sign, tuple(values))
    assert Condition.parse(str(condition)) == condition


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%d%b%Y", "%B %d, %Y"),
        *("%Y年%m月%d日", "%Y-%m-%dT%H:%M:%S+02:00", "%m/%d/%Y %I:%M %p", "%Y-%m-%d %H:%M:%S.%f"),
    ],
)
def test_dates_as_people_write_them(form):
    moments = [dt.datetime(*day, 23, 30) for day in ((2024, 3, 1), (2024, 3, 31), (2024, 4, 1))]
    # Field by field, because Windows' strftime takes only the characters of its code page.
    cells = [
        "".join(moment.strftime(part) if "%" in part else part for part in re.split("(%.)", form)) for moment in moments
    ]
    for text in ("x<=2024-03-31", "x<1 April 2024", "x=2024-03", "x=March 2024", "x=2023..31/3/2024"):
        assert holds(cells, text) == [1, 1, 0], text


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "dta", "feather"])
def test_dates_as_each_reader_gives_them(tmp_path, ending):
    frame = pd.DataFrame({"x": pd.to_datetime(["2024-03-31 10:00", None, "2024-04-01 00:00"]), "score": [1.5, 2, 3]})
    path = tmp_path / f"dates.{ending}"
    options = {"xlsx": {"index": False, "engine": "xlsxwriter"}}.get(ending, {})
    getattr(frame, "to_" + {"xlsx": "excel", "dta": "stata"}.get(ending, ending))(path, **options)
    verdict = judge(DataStore().table(File(str(path))), "x<=2024-03-31")
    assert (verdict.holds.tolist(), verdict.missing.tolist()) == ([True, False, False], [False, True, False])


@pytest.mark.parametrize(
    ("cells", "text"), [(["01/02/2024", "02/01/2024"], "x>=2024-02"), (["2024-02-01", "2024-01-02"], "x=01/02/2024")]
)
def test_an_unclear_order_of_day_and_month_is_asked(cells, text):
    with pytest.raises(ChoiceNeeded, match="day first or the month first"):
        holds(cells, text)
    assert holds(cells, text, date_order="day-first") == [1, 0]
    assert holds(cells, text, date_order="month-first") == [0, 1]


def test_text_among_numbers_is_compared_only_where_the_answer_is_sure():
    assert holds(["30", "50", ">89"], "x>=40") == [0, 1, 1]
    with pytest.raises(ChoiceNeeded, match=">89"):
        holds(["30", "50", ">89"], "x>=95")
    assert holds(["1", "3", "3a"], "x>=3", text_rules={"3a": "highest"}) == [0, 1, 1]
    assert holds(["1", "3", "3A"], "x=3,3a") == [0, 1, 1]


@pytest.mark.parametrize(
    ("where", "said"),
    [
        (["agee>=40"], "names no column.*nearest names are: age"),
        (["age 40"], "cannot be read"),
        (["__import__('os').getcwd()"], "cannot be read"),
        (["age>=forty"], "“forty” is not a number"),
        (["enrolled<2024-02-30"], "not a date"),
        (["sex=femal"], "nearest values are: female"),
        (["sex>male"], "holds words"),
        (["age>200"], "leaves nothing. “age” goes from"),
        (["age>60", "age<50"], "No row meets all"),
        (["stage=4"], "Only the positive class.*stage = 4"),
    ],
)
def test_a_bad_filter_says_what_is_wrong(where, said):
    with pytest.raises(InputError, match=said):
        DataStore().load(Source(COHORT, label="advanced", scores=("enzyme",), where=tuple(where)))


@pytest.mark.parametrize(
    ("text", "said"), [("stage>=1", "none is negative"), ("stage>4", "holds: 1, 2, 3, 4"), ("enzyme>9", "second role")]
)
def test_a_bad_truth_says_what_is_wrong(text, said):
    with pytest.raises(InputError, match=said):
        DataStore().load(Source(COHORT, positive_if=text, scores=("enzyme",)))


def test_new_data_may_lack_a_value_that_a_condition_lists():
    frame = pd.DataFrame({"grade": list("abcabc"), "site": ["pilot", *["main"] * 5], "score": np.arange(6) / 7})
    source = Source(pasted(frame), positive_if="grade=b,c", where=("site!=pilot",), scores=("score",))
    new = Holdout(pasted(frame[(frame.site == "main") & (frame.grade != "c")]))
    sample = Analyzer().run(Settings((source,), holdout=new)).new_data.sample
    assert (sample.positives, sample.negatives) == (2, 1)

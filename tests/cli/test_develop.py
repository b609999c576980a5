"""Development and validation rows, a second file, and folds: each against doing it in pandas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from roccore.analysis import Analyzer
from roccore.data.question import question
from roccore.data.question.derived import Derived, Score
from roccore.data.question.scores import Values
from roccore.data.samples.account import separate
from roccore.settings import File, Holdout, Settings, Source
from tests.support import REFERENCE

COHORT = REFERENCE / "cohort.csv"
ROLES = ("--label", "y", "--score", "a", "--score", "b")
DEVELOP = ("--develop-on", "part=first")
FEW = settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
SEEDS = st.integers(0, 10**6)
DESIGNS = st.sampled_from([(), ("--weight", "w"), ("--frequency", "n"), ("--cluster", "patient"), ("--group", "site")])


def synthetic(seed, rows=120):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    frame = pd.DataFrame(
        {
            "y": y,
            "a": np.round(random.normal(size=rows) + y, 1),
            "b": np.where(random.random(rows) < 0.1, np.nan, np.round(random.normal(size=rows) + 2 * y, 2)),
            "part": random.choice(["first", "second", None], rows, p=[0.55, 0.4, 0.05]),
            "site": random.choice(["north", "south"], rows),
            "age": random.integers(20, 90, rows),
            "fold": random.choice([1, 2, 10], rows),
            "w": np.round(random.uniform(0.5, 2, rows), 2),
            "n": random.integers(1, 4, rows),
            "patient": random.integers(0, 60, rows),
        }
    )
    return frame.sample(frac=1, random_state=seed)


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="data.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def results(curves):
    """Without what names the file, or counts the rows that it did not use."""
    keys = ("score", "group", "positive", "direction", "positives", "negatives", "auc", "auc_ci_delong", "point")
    return [{key: curve[key] for key in keys} for curve in curves]


@FEW
@given(SEEDS, DESIGNS)
def test_it_equals_splitting_the_file_in_pandas_and_applying_one_part_to_the_other(analyze, saved, seed, design):
    frame = synthetic(seed)
    first, second = (saved(frame[frame.part == part], f"{part}.csv") for part in ("first", "second"))
    words = (*ROLES, *design, "--auc-interval", "delong", "--resamples", "100")
    found, split = analyze.json(saved(frame), *words, *DEVELOP), analyze.json(first, *words, "--apply", second)
    for key in ("curves", "overall", "frozen", "frozen_overall"):
        assert results(found[key]) == results(split[key])
    assert len(found["frozen"]) == len(found["curves"]) == (4 if "--group" in design else 2)
    assert found["applied"] is None and split["applied"]["score"] == "a"

    for developed, frozen in zip(found["curves"], found["frozen"], strict=True):
        rows = frame[(frame.part == "second") & frame[frozen["score"]].notna()]
        rows = rows[rows.site == frozen["group"]] if frozen["group"] else rows
        weights = {"--weight": rows.w, "--frequency": rows.n}.get(design[0] if design else "")
        assert frozen["auc"] == pytest.approx(roc_auc_score(rows.y, rows[frozen["score"]], sample_weight=weights))
        called = rows[frozen["score"]] >= developed["point"]["threshold"]
        sensitivity = np.average(called[rows.y == 1], weights=None if weights is None else weights[rows.y == 1])
        assert frozen["point"]["sensitivity"] == pytest.approx(sensitivity)
        assert frozen["point"]["ci_kind"] == "fixed"


@FEW
@given(SEEDS, st.sampled_from(["youden", "max-fpr=0.2", "cost"]))
def test_changing_the_validation_rows_changes_no_choice_guess_or_band_edge(analyze, saved, seed, rule):
    frame = synthetic(seed).rename(columns={"y": "label", "a": "score"}).drop(columns=["n", "w", "patient"])
    frame["truth"] = frame.label  # a rival for the truth, which only the changed rows tell apart
    changed, others = frame.copy(), frame.part == "second"
    changed.loc[others, "score"] = 50 - 30 * changed.score[others]
    changed.loc[others, "age"] += 30
    changed.loc[others, "b"] = np.nan
    changed.loc[others, "fold"] = np.nan
    changed = pd.concat([changed, changed[others]])
    words = (*DEVELOP, "--cutoff", rule, "--group", "age", "--bins", "age=quartiles", "--fold", "fold")
    before, after = (analyze.json(saved(each), *words, "--resamples", "100") for each in (frame, changed))
    for key in ("curves", "overall"):
        assert results(before[key]) == results(after[key])
        assert [curve["folds"] for curve in before[key]] == [curve["folds"] for curve in after[key]]
    assert {curve["group"] for curve in after["frozen"]} <= {curve["group"] for curve in before["curves"]}
    assert before["frozen_overall"][0]["auc"] != after["frozen_overall"][0]["auc"]


def test_a_second_file_gets_the_bands_of_the_first(analyze, saved):
    frame = synthetic(1)
    older = saved(frame.assign(age=frame.age + 10), "older.csv")
    found = analyze.json(saved(frame), *ROLES, "--group", "age", "--bins", "age=quartiles", "--apply", older)
    assert [curve["group"] for curve in found["frozen"]] == [curve["group"] for curve in found["curves"]]


def test_validation_rows_do_not_hide_a_missing_code_or_make_a_column_the_score(analyze, saved):
    frame = synthetic(2)[["y", "a", "part"]].reset_index(drop=True)
    first, second = (frame.index[frame.part == part] for part in ("first", "second"))
    frame.loc[second, "probability"] = np.linspace(0.01, 0.99, len(second))
    assert analyze.json(saved(frame), *DEVELOP)["curves"][0]["score"] == "a"
    frame.loc[first[:3], "a"], frame.loc[second[0], "a"] = 999, 950
    assert "999 lies far" in analyze.refusal(saved(frame), *DEVELOP, "--score", "a")


def test_a_fitted_score_is_fitted_on_the_development_rows_and_frozen_for_the_others(saved, monkeypatch):
    fits = []

    def centred(cohort):
        numbers = cohort.values("a").numbers
        fits.append(mean := numbers[separate(cohort.filtered, len(numbers))[0]].mean())
        return Score(Values(numbers - mean), frozen=lambda other: Score(Values(other.values("a").numbers - mean)))

    monkeypatch.setattr(question, "DERIVATIONS", [lambda *_: {"centred": Derived(["a"], centred)}])
    monkeypatch.setattr("roccore.data.question.resolve.DERIVATIONS", question.DERIVATIONS)
    frame, new = synthetic(3), synthetic(4)
    source = Source(File(str(saved(frame))), label="y", scores=("centred",), develop_on="part=first")
    rows, file = Analyzer().run(Settings((source,), holdout=Holdout(File(str(saved(new, "new.csv")))))).validation
    assert fits == [pytest.approx(frame.a[frame.part == "first"].mean())]
    assert rows.sample.scores == pytest.approx(frame.a[frame.part == "second"].to_numpy() - fits[0])
    assert file.sample.scores == pytest.approx(new.a.to_numpy() - fits[0])


def test_a_second_file_need_not_have_the_other_scores_or_the_groups(analyze, saved):
    frame = synthetic(5)
    found = analyze.json(saved(frame), *ROLES, "--group", "site", "--apply", saved(frame[["y", "a"]], "new.csv"))
    assert [(curve["score"], curve["group"]) for curve in found["frozen"]] == [("a", None)]
    assert [notice["text"].partition(".")[0] for notice in found["notices"]] == [
        "The groups are not validated on the new data",
        "“b” is not validated on the new data",
    ]


def test_every_row_is_accounted_for_on_both_sides(analyze, saved):
    frame = synthetic(6)
    found, sizes = analyze.json(saved(frame), *ROLES, *DEVELOP), frame.part.value_counts()
    reasons = [
        {each["reason"]: each["rows"] for each in found[key][0]["excluded_by_reason"]} for key in ("curves", "frozen")
    ]
    blank = frame.part.isna().sum()
    assert reasons == [
        {"validation": sizes["second"], "no-value": blank},
        {"development": sizes["first"], "no-value": blank},
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--develop-on age>0", "none is left to validate on"),
        ("--develop-on age>500", "none to develop on"),
        ("--develop-on cohrt=derivation", "nearest names are: cohort"),
        ("--develop-on stage<=3", "cannot be applied to the validation rows"),
        ("--fold id", "from 2 to 200 folds"),
        ("--fold advanced", "cannot have a second role"),
    ],
)
def test_a_split_that_cannot_work_is_refused(analyze, words, message):
    assert message in analyze.refusal(COHORT, "--label", "advanced", "--score", "enzyme", *words.split())


@FEW
@given(SEEDS, DESIGNS)
def test_folds_equal_a_groupby_in_pandas(analyze, saved, seed, design):
    frame = synthetic(seed)
    frame.loc[frame.index[:4], "fold"] = np.nan
    found = analyze.json(saved(frame), *ROLES, *design, "--fold", "fold", "--resamples", "100")
    weight = {"--weight": "w", "--frequency": "n"}.get(design[0] if design else "")
    for curve in found["curves"]:
        rows = frame.dropna(subset=["fold", curve["score"]])
        rows = rows[rows.site == curve["group"]] if curve["group"] else rows
        aucs = [
            roc_auc_score(part.y, part[curve["score"]], sample_weight=weight and part[weight])
            for part in (rows, *(part for _fold, part in rows.groupby("fold")))
        ]
        folds = curve["folds"]
        assert folds["names"] == ["1", "2", "10"]
        assert [curve["auc"], *folds["aucs"]] == pytest.approx(aucs)
        assert (folds["mean"], folds["sd"]) == pytest.approx((np.mean(aucs[1:]), np.std(aucs[1:], ddof=1)))


def test_a_fold_with_one_class_is_not_in_the_mean(analyze, saved):
    frame = synthetic(7)
    path = saved(frame[(frame.fold != 2) | (frame.y == 0)])
    folds = analyze.json(path, *ROLES, "--fold", "fold")["curves"][0]["folds"]
    assert folds["aucs"][1] is None and folds["mean"] == pytest.approx(np.mean(folds["aucs"][::2]))
    assert "A fold with one class has no AUC" in analyze.text(path, *ROLES, "--fold", "fold")


def test_figures_have_the_folds_and_the_validation_curve(analyze, saved, tmp_path):
    path, figure = saved(synthetic(8)), tmp_path / "figure.svg"
    found = analyze.json(path, *ROLES, *DEVELOP, "--fold", "fold", "--export", figure)
    folds, text = found["curves"][0]["folds"], figure.read_text(encoding="utf-8")
    for words in ("a, pooled", "Mean of 3 folds", f"{folds['mean']:.3f} ± {folds['sd']:.3f}", "a, validation"):
        assert words in text


def test_changing_the_validation_rows_changes_no_coefficient(analyze, saved):
    frame = synthetic(9)
    changed = frame.assign(y=frame.y.where(frame.part != "second", 1 - frame.y))
    words = ("--label", "y", "--combine", "both=a,b", *DEVELOP, "--resamples", "100")
    before, after = (analyze.json(saved(each), *words) for each in (frame, changed))
    assert before["combinations"] == after["combinations"] and results(before["curves"]) == results(after["curves"])
    assert after["frozen"][0]["auc"] == pytest.approx(1 - before["frozen"][0]["auc"])


def test_a_project_reopens_with_the_same_validation_and_folds(analyze, saved, tmp_path):
    project = tmp_path / "study.rocproj"
    found = analyze.json(saved(synthetic(10)), *ROLES, *DEVELOP, "--fold", "fold", "--export", project)
    assert analyze.json(project) == found

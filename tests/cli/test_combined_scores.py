"""`--combine`, through to its rule, its rows and new data."""

import shlex

import numpy as np
import pandas as pd
import pytest
from pyarrow import csv
from sklearn.metrics import roc_auc_score

import roccore
from roccore.analysis import Analyzer
from roccore.present.rule.forms import RULE_FORMS
from roccore.settings import File, Settings, Source
from tests.databases import database  # noqa: F401 (a fixture)
from tests.support import REFERENCE

COHORT = REFERENCE / "cohort.csv"
COLUMNS = ["enzyme", "antigen", "sex"]
MODEL = (COHORT, "--label", "advanced", "--combine", "model=enzyme,antigen,sex")
FRAME = pd.read_csv(COHORT)
COMPLETE = FRAME.dropna(subset=[*COLUMNS, "advanced"])


def fit(rows):
    return roccore.combine(rows["advanced"], rows[COLUMNS])


def test_the_curve_is_the_cross_validated_one_on_the_complete_rows(analyze):
    found, model = analyze.json(*MODEL), fit(COMPLETE)
    [curve], [combination] = found["curves"], found["combinations"]
    assert (curve["score"], curve["excluded"]) == ("model", len(FRAME) - len(COMPLETE))
    assert curve["auc"] == pytest.approx(model.curve.auc)
    assert curve["auc_ci"] == pytest.approx([model.auc_interval().low, model.auc_interval().high])
    assert combination["apparent_auc"] == pytest.approx(model.apparent_auc)
    without_sex = roccore.combine(COMPLETE["advanced"], COMPLETE[COLUMNS[:2]])
    assert combination["terms"][2]["auc_without"] == pytest.approx(without_sex.curve.auc)
    assert "sex: male against female" in analyze.text(*MODEL)


def test_a_test_against_its_own_marker_is_wider_than_delongs(analyze):
    found = analyze.json(*MODEL, "--score", "enzyme")
    plain = roccore.compare(COMPLETE["advanced"], fit(COMPLETE).scores, COMPLETE["enzyme"])
    assert [curve["score"] for curve in found["curves"]] == ["model", "enzyme"]
    assert found["comparisons"][0]["difference"] == pytest.approx(plain.difference)
    assert found["comparisons"][0]["se"] > 1.1 * plain.se


def test_validation_rows_and_a_new_file_get_the_formula_of_the_development_rows(analyze, tmp_path):
    early, late = (COMPLETE[COMPLETE["cohort"] == name] for name in ("derivation", "validation"))
    model = fit(early)
    expected = roc_auc_score(late["advanced"], model.predict(late))
    early.to_csv(tmp_path / "early.csv", index=False)
    pd.concat([late, late[:2].assign(sex="other")]).to_csv(tmp_path / "late.csv", index=False)
    for words in (
        (*MODEL, "--develop-on", "cohort=derivation"),
        (tmp_path / "early.csv", *MODEL[1:], "--apply", tmp_path / "late.csv"),
    ):
        found = analyze.json(*words)
        assert found["combinations"][0]["intercept"] == pytest.approx(model.intercept)
        assert found["curves"][0]["auc"] == pytest.approx(model.curve.auc)
        assert found["frozen"][0]["auc"] == pytest.approx(expected)
    assert "A category of sex that the model has not seen" in analyze.text(*words)


def test_numbers_can_be_categories(analyze):
    found = analyze.json(COHORT, "--label", "advanced", "--combine", "m=age,status", "--categorical", "status")
    assert [term["category"] for term in found["combinations"][0]["terms"]] == [None, "1", "2"]


def test_a_project_keeps_the_combination_and_its_design(analyze, tmp_path):
    words = (*MODEL, "--categorical", "sex", "--group", "cohort", "--weight", "age", "--cluster", "enrolled")
    found = analyze.json(*words, "--export", tmp_path / "study.rocproj")
    reopened = analyze.json(tmp_path / "study.rocproj")
    assert (reopened["combinations"], reopened["curves"]) == (found["combinations"], found["curves"])


def test_exported_rows_have_the_score(analyze, tmp_path):
    analyze.text(*MODEL, "--table", "rows", "--export", tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert rows["model"].dropna().to_numpy() == pytest.approx(fit(COMPLETE).scores)
    assert (rows["model"].isna() == rows["decision"].isna()).all()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--combine age=enzyme,antigen", "A column is called “age”"),
        ("--combine enzyme,antigen", "NAME=COL"),
        ("--combine m=enzyme,typo", "typo"),
        ("--combine m=enzyme,advanced", "is the true class"),
        ("--combine m=enzyme,id", "too many to combine"),
        ("--combine m=enzyme,sex --where sex=male", "“sex” is the same in every row"),
        ("--combine m=enzyme,antigen --where age>=88", "Too few events"),
        ("--combine m=enzyme,antigen --frequency age", "a row for each case"),
    ],
)
def test_refusals_name_the_cause(analyze, words, message):
    assert message in analyze.refusal(COHORT, "--label", "advanced", *shlex.split(words))


@pytest.fixture(scope="module")
def ruled():
    source = Source(File(str(COHORT)), label="advanced", combinations={"model": tuple(COLUMNS)}, threshold="0.4")
    decisions = pd.Series(fit(COMPLETE).predict(COMPLETE) >= 0.4, COMPLETE.index, object).reindex(FRAME.index)
    return Analyzer().run(Settings((source,))), [None if each is np.nan else bool(each) for each in decisions]


def test_the_python_rule_and_the_sentence_hold_the_formula(ruled):
    analysis, expected = ruled
    names = {}
    exec(RULE_FORMS["python"].write(analysis), names)
    assert [names["is_positive"](row) for row in FRAME.to_dict("records")] == expected
    assert names["is_positive"]({"enzyme": 1, "antigen": 1, "sex": "other"}) is None
    assert f"{fit(COMPLETE).terms[0].coefficient:.6g} × enzyme" in RULE_FORMS["sentence"].write(analysis)


def test_the_sql_rule_holds_the_formula(ruled, database):  # noqa: F811
    analysis, expected = ruled
    database.load("cohort", csv.read_csv(COHORT).select(["id", *COLUMNS]))
    found = database.run(f"SELECT {RULE_FORMS[database.dialect].write(analysis)} FROM cohort ORDER BY id")
    assert [None if each is None else bool(each) for (each,) in found] == expected

"""`roccore.analyze`: the kinds of data that it takes, its results, and its errors."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import roccore
from roccore.resources import resource

COHORT = resource("samples", "synthetic-cohort.csv")
ROLES = {"label": "advanced", "score": ["enzyme", "antigen"]}


@pytest.fixture
def cohort():
    return pd.read_csv(COHORT)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("sex"),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype({"sex": "category", "enrolled": "datetime64[ns]"}),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.to_records(),
        pa.Table.from_pandas,
        lambda frame: pa.concat_tables([pa.table(frame[:7]), pa.table(frame[7:])]).to_reader(),
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).lazy().with_columns(pl.col("sex").cast(pl.Categorical)),
    ],
)
def test_a_frame_gives_what_its_file_gives(cohort, convert):
    options = {**ROLES, "group": "sex", "where": "enrolled>=2024-02-01"}
    from_file = json.dumps(roccore.analyze(COHORT, **options).to_dict()).replace(COHORT.name, "data")
    assert roccore.analyze(convert(cohort), **options).to_dict() == json.loads(from_file)


def test_results_agree_with_scikit_learn_and_with_the_json(cohort):
    cohort = cohort.dropna()
    results = roccore.analyze(cohort, **ROLES, cutoff={"min-sensitivity": 0.9}, group="sex")
    assert results.curve.auc == pytest.approx(roc_auc_score(cohort.advanced, cohort.enzyme))
    point = results.point
    expected = confusion_matrix(cohort.advanced, cohort.enzyme >= results.threshold).ravel().tolist()
    assert [point.tn, point.fp, point.fn, point.tp] == expected and point.sensitivity >= 0.9
    listed = [(curve["name"], curve["auc"]) for curve in results.to_dict()["curves"]]
    assert list(zip(results.names, (curve.auc for curve in results.curves), strict=True)) == listed
    assert isinstance(results.curve, roccore.Curve) and "AUC" in str(results)


@pytest.mark.parametrize("name", ["summary", "thresholds", "comparisons", "rows"])
def test_a_table_is_what_its_file_holds(cohort, tmp_path, name):
    results = roccore.analyze(cohort, **ROLES)
    results.export(tmp_path / "t.parquet", table=name)
    pd.testing.assert_frame_equal(results.table(name), pd.read_parquet(tmp_path / "t.parquet"))


def test_labels_and_scores_in_their_usual_shapes():
    random = np.random.default_rng(0)
    labels, weights = random.integers(0, 2, 300), random.random(300)
    scores = (0.7 * random.random(300) + 0.3 * labels).astype("f4")
    expected = pytest.approx(roc_auc_score(labels, scores))
    for given in (scores, scores.tolist(), scores[:, None], pl.Series(scores), np.c_[1 - scores, scores]):
        assert [curve.auc for curve in roccore.analyze(labels, given).curves] == [expected]
    assert roccore.analyze(pd.Series(labels == 1, name="p"), pd.Series(scores, name="p")).names == ["p"]
    weighted = roccore.analyze(labels, scores, weight=weights, threshold=scores[5])
    assert weighted.curve.auc == pytest.approx(roc_auc_score(labels, scores, sample_weight=weights))
    assert weighted.threshold == scores[5]


def test_a_matrix_has_a_column_for_each_class():
    random = np.random.default_rng(0)
    labels = random.integers(0, 3, 200)
    matrix = random.random((200, 3)) + 0.4 * np.eye(3)[labels]
    matrix /= matrix.sum(axis=1, keepdims=True)
    expected = roc_auc_score(labels, matrix, multi_class="ovr", average=None)
    assert [curve.auc for curve in roccore.analyze(labels, matrix).curves] == pytest.approx(expected)


def test_columns_that_arrow_has_no_type_for_do_not_stand_in_the_way(cohort):
    cohort["band"] = pd.cut(cohort.age, [0, 60, 120])
    cohort[7] = [1, "a", None, {"b": 2}] * (len(cohort) // 4) + [0] * (len(cohort) % 4)
    assert roccore.analyze(cohort, label="advanced", score="enzyme", group="band").names == ["(0, 60]", "(60, 120]"]


def test_later_changes_to_the_frame_do_not_reach_the_results():
    frame = pd.DataFrame({"y": [0, 1] * 4000, "s": np.arange(8000.0), "other": np.arange(8000.0)})
    results = roccore.analyze(frame, label="y", score="s")
    frame.loc[:, ["s", "other"]] = -1.0
    assert results.table("rows")[["s", "other"]].astype(float).min().tolist() == [0, 0]


def test_a_project_keeps_its_frames(cohort, tmp_path):
    project = tmp_path / "study.rocproj"
    results = roccore.analyze(cohort[:150], **ROLES, apply=cohort[150:], export=project)
    assert roccore.analyze(project).to_dict() == results.to_dict() and list(tmp_path.iterdir()) == [project]
    assert eval(results.code, {"roccore": roccore, "data": cohort[:150], "apply": cohort[150:]}).to_dict() == (
        results.to_dict()
    )
    saved = json.loads(project.read_text("utf-8"))
    for frames in ({}, {key: text[:400] for key, text in saved["frames"].items()}):
        project.write_text(json.dumps(saved | {"frames": frames}), encoding="utf-8")
        with pytest.raises(roccore.InputError, match="damaged"):
            roccore.analyze(project)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "cohort", "score": "age"}, r"Try: positive='\w+'"),
        ({**ROLES, "level": "high"}, r"^level='high': it takes a number"),
        ({**ROLES, "blank_group": True}, "^blank_group= needs group=COL"),
        ({**ROLES, "horizon": 3}, "Try: time=COL"),
        ({**ROLES, "screen": "no"}, "True or False"),
        ({"label": ["advanced", "relapse"], "weight": ["age", "stage"]}, "one value"),
    ],
)
def test_errors_speak_of_keywords(cohort, options, message):
    with pytest.raises(roccore.InputError, match=message) as raised:
        roccore.analyze(cohort, **options)
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(([0, 1], [1, 2, 3]), "differ in length"), (([0, 1],), "Pass a data frame"), ((pd.DataFrame(),), "empty")],
)
def test_what_is_no_data_is_refused(arguments, message):
    with pytest.raises(roccore.InputError, match=message):
        roccore.analyze(*arguments)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'score'"):
        roccore.analyze(COHORT, scores="age")


def test_a_file_is_analysed_without_qt_or_pandas():
    script = "import roccore, sys; roccore.analyze(sys.argv[1], label='advanced', score='age'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, COHORT], capture_output=True, text=True, check=True).stdout
    assert not {"app", "PySide6", "pandas"} & set(loaded.split())

"""Many classes and several truths from files, against scikit-learn. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import metrics

from tests.support import REFERENCE

close = pytest.approx


@pytest.fixture
def save(tmp_path):
    def saved(frame):
        frame.to_csv(tmp_path / "data.csv", index=False)
        return str(tmp_path / "data.csv")

    return saved


@pytest.fixture
def logits():
    return pd.read_csv(REFERENCE / "class_logits.csv")


@pytest.fixture
def findings():
    return pd.read_csv(REFERENCE / "multi_label.csv")


def macro(labels, matrix, classes):
    return close(np.mean([metrics.roc_auc_score(labels == k, matrix[:, k]) for k in classes]))


def test_hundreds_of_classes_need_no_question(analyze, tmp_path):
    random = np.random.default_rng(0)
    labels, matrix = random.permutation(np.arange(600) % 150), random.normal(size=(600, 150))
    matrix[np.arange(600), labels] += 3
    np.savez(tmp_path / "many.npz", logits=matrix, labels=labels)
    found = analyze.json(str(tmp_path / "many.npz"))
    assert len(found["curves"]) == 1 and len(found["multiclass"]["classes"]) == 150
    assert found["multiclass"]["macro_auc"] == macro(labels, softmax(matrix, axis=1), range(150))
    assert found["multiclass"]["top_5"] == close(metrics.top_k_accuracy_score(labels, matrix, k=5))


def test_logits_can_be_taken_as_they_are(analyze, save, logits):
    found = analyze.json(save(logits), "--score", "logit_1")["multiclass"]
    assert found["macro_auc"] == macro(logits.label, logits.iloc[:, 1:].to_numpy(), range(4))


@pytest.mark.parametrize("filtered", [False, True])
def test_a_class_with_no_rows_is_named(analyze, save, logits, filtered):
    kept = logits[logits.label != 2]
    found = analyze.json(save(logits), "--where", "label!=2") if filtered else analyze.json(save(kept))
    matrix, classes = softmax(kept.iloc[:, 1:], axis=1), found["multiclass"]
    assert classes["without_rows"] == ["2"] and any("no rows" in each["text"] for each in found["notices"])
    assert classes["macro_auc"] == macro(kept.label, np.asarray(matrix), (0, 1, 3))
    assert classes["matrix"] == metrics.confusion_matrix(kept.label, np.argmax(matrix, axis=1)).tolist()


def test_a_class_with_no_column_is_named(analyze, save, logits):
    path = save(logits.drop(columns="logit_3"))
    found, matrix = analyze.json(path), softmax(logits.iloc[:, 1:4].to_numpy(), axis=1)
    assert found["multiclass"]["without_column"] == ["3"]
    assert any("no score column" in each["text"] for each in found["notices"])
    assert found["multiclass"]["macro_auc"] == macro(logits.label, matrix, range(3))
    assert found["multiclass"]["accuracy"] == close(np.mean(matrix.argmax(axis=1) == logits.label))
    assert analyze.json(path, "--positive", "1")["curves"][0]["auc"] == macro(logits.label, matrix, [1])


def test_a_missing_score_leaves_its_row_out_of_that_class_and_of_the_matrix(analyze, save, logits):
    table = pd.DataFrame(softmax(logits.iloc[:, 1:].to_numpy(), axis=1)).add_prefix("p_").assign(label=logits.label)
    table.loc[:9, "p_1"] = np.nan
    found = analyze.json(save(table))
    assert [each["auc"] for each in found["multiclass"]["classes"]] == close([each["auc"] for each in found["curves"]])
    assert np.sum(found["multiclass"]["matrix"]) == 290
    hot, scores = np.eye(4)[table.label], table.iloc[:, :4].to_numpy()
    assert found["multiclass"]["micro_auc"] == close(metrics.roc_auc_score(hot[scores >= 0], scores[scores >= 0]))


def test_several_truths_are_averaged_as_scikit_learn_does(analyze, save, findings):
    truths, scores = findings.iloc[:, :3], findings.iloc[:, 3:]
    found = analyze.json(save(findings.assign(w=np.arange(300) % 3 + 1)), "--weight", "w")
    called = scores >= [curve["point"]["threshold"] for curve in found["curves"]]
    assert [curve["label"] for curve in found["curves"]] == list(truths) and not found["comparisons"]
    for average in ("macro", "micro"):
        how = {"average": average, "sample_weight": np.arange(300) % 3 + 1}
        assert found["multilabel"][f"{average}_auc"] == close(metrics.roc_auc_score(truths, scores, **how))
        assert found["multilabel"][f"{average}_f1"] == close(metrics.f1_score(truths, called, **how))


def test_truths_pair_by_name_or_else_by_order_and_keep_their_own_rows(analyze, save, findings):
    table = findings.assign(effusion=findings.effusion.where(findings.index > 9), a=findings.mass_pred)
    path, expected = save(table), metrics.roc_auc_score(findings.mass, findings.mass_pred)
    for scores in ("", "--score mass_pred --score effusion_pred", "--score effusion_pred --score a"):
        found = analyze.json(path, *f"--label effusion --label mass {scores}".split())
        curves = {curve["label"]: curve for curve in found["curves"]}
        assert curves["mass"]["auc"] == close(expected)
        assert (curves["effusion"]["excluded"], curves["mass"]["excluded"]) == (10, 0)


def test_each_truth_is_validated_against_itself_and_kept_in_a_project(analyze, save, findings, tmp_path):
    path, project = save(findings), str(tmp_path / "findings.rocproj")
    found = analyze.json(path, "--apply", path, "--export", project)
    assert [each["auc"] for each in found["frozen"]] == [each["auc"] for each in found["curves"]]
    assert analyze.json(project)["multilabel"] == found["multilabel"]

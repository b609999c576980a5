from pathlib import Path

import pytest
from sklearn.metrics import roc_auc_score

from roccore.data.examples import EXAMPLES
from roccore.data.store import DataStore
from roccore.data.table.table import HEAD_ROWS
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File, Source

TESTS = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("lines", "label", "positive", "score"),
    [
        (",fold,y_pred,y_prob,y_true 0,0,0,.2,0 1,1,1,.7,1 2,0,1,.6,0", "y_true", "1", "y_prob"),
        ("PatientID,sex,age,Outcome,CRP 7,0,61,0,3.5 9,1,70,1,8.1 12,1,55,1,4.4", "Outcome", "1", "CRP"),
        ("编号,性别,预测类别,真实标签,预测概率 5,男,1,1,.9 6,女,0,0,.2 8,男,1,0,.6", "真实标签", "1", "预测概率"),
        ("dead,sepsis,sepsis_risk 0,0,.1 1,0,.3 0,1,.8", "sepsis", "1", "sepsis_risk"),
        ("y,pred 0,.1 1,.9 0,.3", "y", "1", "pred"),
        ("flag,kind,x 0,case,1.5 1,control,.5 1,case,2.5", "kind", "case", "x"),
        ("label,p_spam,p_not_spam spam,.9,.1 not_spam,.2,.8", "label", "spam", "p_spam"),
        ("label,marker1,marker2 1,3.5,2.5 2,4.5,7.5", "label", "2", "marker1"),
        ("label,0,1 0,.8,.2 1,.3,.7 1,.4,.6", "label", "1", "1"),
        ("0,.8,.2 1,.3,.7 1,.4,.6", "column 1", "1", "column 3"),
        ("label,prob_neg,prob_pos 0,.8,.2 1,.3,.7", "label", "1", "prob_pos"),
        ("label,prob_neg,prob_pos control,.8,.2 case,.3,.7", "label", "case", "prob_pos"),
        ("label,p0,p1 no,.8,.2 yes,.3,.7", "label", "yes", "p1"),
        ("label,age,Charlson_index 0,50,3 1,61,5 1,55,0", "label", "1", "Charlson_index"),
        (",Y,X 4,0,37 2,1,42 9,0,57", "Y", "1", "X"),
        ("label,risk_index,fold_change 0,1,.5 1,2,1.5 1,3,2.5", "label", "1", "risk_index"),
    ],
)
def test_roles_come_from_names_and_values(load, lines, label, positive, score):
    source = load(lines).source
    assert (source.label, source.positive, source.scores) == (label, positive, (score,))


def test_bookkeeping_columns_are_never_offered_as_scores(load):
    dataset = load("id,fold,y_pred,sample_weight,age,y_prob,y_true 3,0,0,1.5,50,.2,0 4,1,1,2,60,.7,1 8,2,1,1,55,.6,0")
    assert dataset.score_candidates == ("y_prob", "age")
    assert dataset.label_candidates == ("y_true",)


def test_the_better_auc_does_not_choose_the_score(load):
    dataset = load("label,a,b 0,.9,.1 1,.2,.8 0,.4,.2 1,.5,.9")
    assert dataset.source.scores == ("a",)
    assert "could also be: b" in dataset.notices[0]


@pytest.mark.parametrize(
    ("lines", "field", "candidates"),
    [
        ("a,b,x 0,1,.5 1,1,.7 1,0,.2", "label", ("a", "b")),
        ("label,x red,.5 green,.7", "positive", ("green", "red")),
        ("label,x yes,.5 no,.7 unsure,.6", "label_rules", ("unsure",)),
        ("label,x 1,.5 2,.7 3,.6 1,.1", "positive", ("1", "2", "3")),
        ("label,risk 0,high 1,low 1,medium", "levels", ("low", "medium", "high")),
        ("label,score,n 0,1,30 1,1,2 0,2,10 1,2,25", "frequency", ("n",)),
        ("probe,gallery,x ann,ann,.9 ann,bo,.2 bo,cy,.1 cy,dee,.3", "same", ("probe", "gallery")),
        ("id,label,predicted 1,0,0 2,1,1 3,1,0", "scores", ("id", "predicted")),
        ("label,p0,p1 control,.8,.2 case,.3,.7", "scores", ("p0", "p1")),
        ("label,flag,x 1,0,.5 1,1,.7", "label", ()),
    ],
)
def test_an_unsafe_guess_is_a_question(load, lines, field, candidates):
    with pytest.raises(ChoiceNeeded) as refusal:
        load(lines)
    assert (refusal.value.field, refusal.value.candidates) == (field, candidates)


@pytest.mark.parametrize(
    "header", [["fpr,tpr,threshold"], ["Sensitivity,1 - Specificity,Cut-off"], ["recall,precision,t"]]
)
def test_a_finished_curve_is_named_as_such(load, header):
    with pytest.raises(InputError, match="finished curve"):
        load([*header, "0,0,3", "0,.5,2", "1,1,1"])


@pytest.mark.parametrize("header", [[], ["run,a,p_0,p_1"], ["run,label,p_0,p_1"]])
def test_a_file_sorted_by_class(load, header):
    rows = [f"7,{int(row > HEAD_ROWS * 8)},{1 - row % 97 / 100:.2f},{row % 97 / 100}" for row in range(HEAD_ROWS * 9)]
    dataset = load(header + rows)
    assert (dataset.source.label, dataset.source.scores) == (dataset.table.names[1], dataset.table.names[3:])
    assert dataset.sample("4").positives == HEAD_ROWS - 1


def test_a_wrong_name_lists_the_right_ones(load):
    with pytest.raises(ChoiceNeeded, match=r"“prob”.*label, score"):
        load("label,score 0,.1 1,.2", scores=("prob",))


def test_each_of_three_classes_has_its_own_column():
    store = DataStore()
    dataset = store.load(Source(File(str(TESTS / "reference" / "three_classes.csv"))))
    samples = [dataset.sample(score) for score in dataset.source.scores]
    assert dataset.is_multiclass
    assert [sample.positive for sample in samples] == ["cat", "dog", "fox"]
    aucs = [roc_auc_score(sample.is_positive, sample.scores) for sample in samples]
    assert aucs == pytest.approx([0.8588444444444444, 0.8634920634920634, 0.8719444444444444])

    one = store.load(dataset.with_positive("dog"))
    assert (one.is_multiclass, one.source.scores, one.negative_name) == (False, ("p.dog",), "the rest")
    assert one.sample("p.dog").identity == samples[1].identity != samples[0].identity


def test_a_column_for_each_of_three_classes_outweighs_a_column_of_hits(load):
    source = load("label,correct,p0,p1,p2 0,1,.8,.1,.1 1,0,.5,.3,.2 2,1,.1,.2,.7 0,1,.6,.2,.2").source
    assert (source.label, source.scores) == ("label", ("p0", "p1", "p2"))


def test_the_examples_open_without_a_question():
    worked, cancer, cohort = (DataStore().load(example.source()) for example in EXAMPLES)
    assert cohort.truth_name == "stage ≥ 3"
    sample = worked.sample("score")
    assert roc_auc_score(sample.is_positive, sample.scores) == 0.75
    assert cancer.sample("mean_radius").account.used_by_class == {"benign": 357, "malignant": 212}
    assert (cancer.source.positive, cancer.notices) == ("malignant", ())

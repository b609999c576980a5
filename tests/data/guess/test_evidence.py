"""A reading is taken on evidence, and asked about where a rival would give another result."""

import json
import shlex

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

from roccore.data.store import DataStore
from roccore.data.table.table import HEAD_ROWS
from roccore.errors import ChoiceNeeded, InputError
from roccore.options.flags import as_flags
from roccore.settings import File, Source

RANDOM = np.random.default_rng(11)
ROWS = 40
Y, OTHER = RANDOM.permutation(ROWS) % 2, (RANDOM.permutation(ROWS) < 12).astype(int)
LOGITS = (RANDOM.normal(size=(ROWS, 2)) + 3 * RANDOM.normal(size=(ROWS, 1)) + np.outer(Y, [0, 1])).round(4)
P = softmax(LOGITS, axis=1)[:, 1]
NOISE = RANDOM.random(ROWS).round(4)
CODES = RANDOM.permutation(ROWS) % 3
THREE = RANDOM.dirichlet([1, 1, 1], ROWS)
AUC = roc_auc_score(Y, P)


def auc(dataset, score=0):
    sample = dataset.sample(dataset.source.scores[score])
    return pytest.approx(roc_auc_score(sample.is_positive, sample.scores))


def text_of(columns):
    return [",".join(f'"{cell}"' for cell in row) for row in [columns, *zip(*columns.values(), strict=True)]]


@pytest.fixture
def table(load):
    return lambda columns, **choices: load(text_of(columns), **choices)


def question(open_it, *arguments, **choices):
    with pytest.raises(ChoiceNeeded) as asked:
        open_it(*arguments, **choices)
    return asked.value


@pytest.mark.parametrize(
    ("truth", "decoy", "values"),
    [
        ("sepsis", "outcome_complete", CODES),
        ("stroke", "diagnosis_complete", OTHER * 2),
        ("stroke", "Complete?", np.array(["Incomplete", "Complete"])[OTHER]),
        ("died", "marital_status", OTHER),
        ("readmitted", "smoking_status", OTHER),
        ("relapse", "er_status", OTHER),
        ("died", "drug_class", CODES),
        ("fraud", "target_account_type", CODES),
        ("stroke", "family_history_cancer", OTHER),
        ("y", "cluster_label", OTHER),
        ("churn", "is_weekend", OTHER),
        ("y", "default", OTHER),
        ("glaucoma", "eye", np.array(["L", "R"])[OTHER]),
        ("death_30_days", "hypertension", OTHER),
        ("死亡", "婚姻状态", OTHER),
    ],
)
def test_a_decoy_is_not_the_truth(table, truth, decoy, values):
    dataset = table({decoy: values, truth: Y, "marker": P})
    assert (dataset.source.label, auc(dataset)) == (truth, AUC)


@pytest.mark.parametrize(
    ("first", "values", "second"),
    [
        ("class", OTHER + 1, "survived"),
        ("class", np.array(["First", "Second", "Third"])[CODES], "survived"),
        ("status", OTHER, "died"),
        ("heart_disease", OTHER, "stroke"),
        ("is_weekend", OTHER, "purchased"),
        ("gold_member", OTHER, "purchased"),
    ],
)
def test_rival_truths_are_asked_about_with_their_counts(table, first, values, second):
    asked = question(table, {first: values, second: Y, "score": P})
    second_is_likelier = second in ("survived", "died") or first == "is_weekend"
    assert asked.candidates == ((second, first) if second_is_likelier else (first, second))
    assert f"“{second}” (20 rows of 0, 20 rows of 1)" in str(asked)
    assert as_flags(asked.ways_out) == f"--label {shlex.quote(asked.candidates[0])}"


@pytest.mark.parametrize("name", ["marital_status", "baseline_complete"])
def test_a_decoy_alone_is_no_truth(table, name):
    assert question(table, {name: Y, "score": P}).field == "label"


def test_rivals_that_agree_on_every_row_need_no_question(table):
    words = np.array(["benign", "malignant"])
    assert auc(table({"target": Y, "diagnosis": words[Y], "score": P})) == AUC
    long = np.resize(Y, HEAD_ROWS + 2)
    late = np.append(long[:-1], 1 - long[-1])
    assert (
        question(table, {"target": long, "diagnosis": words[late], "score": np.resize(P, len(long))}).field == "label"
    )


def test_a_probability_says_which_column_is_its_truth(table):
    assert table({"died": OTHER, "readmitted": Y, "readmitted_prob": P}).source.label == "readmitted"
    assert table({"label": Y, "pain": OTHER, "score": P, "pain_score": NOISE}).source.label == "label"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("cluster", CODES),
        ("kmeans_labels", CODES),
        ("zip_code", 10_000 + CODES * 311),
        ("site", CODES),
        ("nhs_number", RANDOM.permutation(ROWS) * 31 + 4_000_000),
        ("participant", RANDOM.permutation(ROWS) + 700),
        ("ticket", np.arange(ROWS) * 7 + 50_000),
        ("form_complete", CODES),
        ("marital_status", CODES),
    ],
)
def test_codes_are_never_taken_as_the_score(table, name, values):
    assert question(table, {"y_true": Y, name: values}).field == "scores"
    assert table({"y_true": Y, name: values, "age": CODES + 40}).source.scores == ("age",)
    assert table({"y_true": Y, name: values}, scores=(name,)).source.scores == (name,)


@pytest.mark.parametrize(
    ("truth", "score"),
    [("{}", "{}_pred"), ("{}_true", "prob_{}"), ("label_{}", "resnet_{}_score"), ("y.{}", "probs.{}")],
)
@pytest.mark.parametrize("subjects", [("effusion", "pleural_effusion"), ("1", "0")])
def test_each_of_several_truths_takes_its_own_score(table, truth, score, subjects):
    if subjects[0] == "1" and "resnet" in score:
        score = "score_{}"
    if subjects[0] == "1" and truth == "{}":
        truth = "y{}"
    theirs, ours = subjects
    columns = {truth.format(theirs): OTHER, truth.format(ours): Y, score.format(theirs): NOISE, score.format(ours): P}
    assert auc(table(columns, label=truth.format(ours))) == AUC
    assert table(columns, label=truth.format(theirs)).source.scores == (score.format(theirs),)


def test_the_score_of_another_truth_is_not_taken(table):
    assert question(table, {"mass": OTHER, "nodule": Y, "mass_pred": NOISE}, label="nodule").field == "scores"


def test_truths_in_a_second_file_take_the_score_of_their_name_or_place(save, tmp_path):
    scores, labels = save(text_of({"a": NOISE, "b": P})), save(text_of({"b": Y, "a": OTHER}), "truth.csv")
    assert auc(DataStore().load(Source(scores, labels=labels, label="b"))) == AUC
    np.save(tmp_path / "p.npy", np.c_[NOISE, P])
    np.save(tmp_path / "y.npy", np.c_[OTHER, Y])
    source = Source(File(str(tmp_path / "p.npy")), labels=File(str(tmp_path / "y.npy")), label="2")
    assert auc(DataStore().load(source)) == AUC


@pytest.mark.parametrize(
    ("classes", "columns"),
    [
        ((0, 1), ("logit_0", "logit_1")),
        ((0, 1), ("logit_neg", "logit_pos")),
        ((1, 2), ("logits.0", "logits.1")),
        (("ham", "spam"), ("ham_logit", "spam_logit")),
        ((0, 1), ("predictions.0", "predictions.1")),
    ],
)
def test_a_pair_of_logits_gives_their_softmax(table, classes, columns):
    data = {"label": np.array(classes)[Y]} | dict(zip(columns, LOGITS.T, strict=True))
    dataset = table(data)
    assert dataset.sample(dataset.source.scores[0]).scores == pytest.approx(P)
    assert auc(table(data, scores=dataset.source.scores)) == AUC  # as a project opens it
    assert dataset.with_positive(str(classes[0])).scores == (f"softmax({columns[0]})",)
    assert auc(table(data, scores=columns[1:])) == roc_auc_score(Y, LOGITS[:, 1])


@pytest.mark.parametrize("columns", [("score_0", "score_1"), ("out0", "out1"), ("arr_1.0", "arr_1.1"), ("ham", "spam")])
def test_what_may_be_logits_is_asked_about_and_the_way_out_is_right(table, columns):
    truth = np.array(columns)[Y] if columns[0] == "ham" else Y
    data = {"label": truth} | dict(zip(columns, LOGITS.T, strict=True))
    assert as_flags(question(table, data).ways_out) == "--score softmax"
    assert auc(table(data, scores=("softmax",))) == AUC


def test_logits_that_name_none_of_the_classes(table):
    data = {"label": Y, "logit_dog": LOGITS[:, 1], "logit_cat": LOGITS[:, 0]}
    assert as_flags(question(table, data).ways_out) == "--score softmax"
    assert question(table, data, scores=("softmax",)).candidates == ("softmax(logit_dog)", "softmax(logit_cat)")
    assert auc(table(data, scores=("softmax(logit_dog)",))) == AUC


@pytest.mark.parametrize(
    "columns",
    [
        {"truth": Y, "reader_1": CODES, "reader_2": CODES[::-1]},
        {"cancer": Y, "birads_category": CODES + 3},
        {"outcome": Y, "diabetes_risk": P, "diabetes": OTHER},
        {"cancer": Y, "score": P, "cancer_risk": CODES},
        {"treatment_response": Y, "crp": P, "sex": OTHER},
        {"disease_present": Y, "crp": P, "diabetes": OTHER},
        {"patient": Y, "score": P},
    ],
)
def test_ordinary_tables_need_no_question(table, columns):
    source = table(columns).source
    assert [source.label, *source.scores] == list(columns)[:2]


def test_a_nameless_array_of_logits(tmp_path):
    np.save(tmp_path / "a.npy", LOGITS)
    np.save(tmp_path / "b.npy", Y)
    files = {"file": File(str(tmp_path / "a.npy")), "labels": File(str(tmp_path / "b.npy"))}
    assert "logits" in str(question(DataStore().load, Source(**files)))
    assert auc(DataStore().load(Source(**files, scores=("softmax",)))) == AUC


def test_logits_of_three_classes(table):
    logits = np.log(THREE) + LOGITS[:, :1]
    columns = {f"logit_{place}": column for place, column in enumerate(logits.T)}
    dataset = table({"label": CODES} | columns)
    assert [auc(dataset, one) for one in range(3)] == [roc_auc_score(one == CODES, THREE[:, one]) for one in range(3)]
    assert auc(table({"label": Y} | columns)) == roc_auc_score(Y, THREE[:, 1])


def test_probabilities_come_before_their_logits_and_markers_are_not_logits(table):
    logits = {"logit_0": LOGITS[:, 0], "logit_1": LOGITS[:, 1]}
    assert table({"label": Y} | logits | {"prob_0": 1 - P, "prob_1": P}).source.scores == ("prob_1",)
    assert table({"label": Y, "logp_0": np.log(1 - P), "logp_1": np.log(P)}).source.scores == ("logp_1",)
    assert table({"label": Y, "x0": LOGITS[:, 0], "x1": LOGITS[:, 1]}).source.scores == ("x0",)


@pytest.mark.parametrize(
    ("classes", "columns", "own"),
    [
        ((0, 2), "p0 p1 p2", 2),
        ((1, 2), "prob_0 prob_1 prob_2", 2),
        ((0, 1), "probs.0 probs.1 probs.2", 1),
        ((1, 3), "class_1 class_2 class_3", 2),
        (("benign", "malignant"), "p_atypical p_benign p_malignant", 2),
        (("benign", "malignant"), "atypical_prob benign_prob malignant_prob", 2),
    ],
)
def test_a_probability_keeps_its_class_when_another_class_is_absent(table, classes, columns, own):
    data = {"label": np.array(classes)[Y]} | dict(zip(columns.split(), THREE.T, strict=True))
    assert table(data, positive=str(classes[1])).source.scores == (columns.split()[own],)


@pytest.mark.parametrize(
    ("classes", "columns"), [((1, 2), "probs.0 probs.1 probs.2"), (("no", "yes"), "p0 p1 p2"), ((0, 1), "cat dog fox")]
)
def test_probabilities_of_unknown_classes_are_asked_about(table, classes, columns):
    data = {"label": np.array(classes)[Y]} | dict(zip(columns.split(), THREE.T, strict=True))
    assert question(table, data).candidates == tuple(columns.split())


def test_the_probability_of_the_negative_class_alone(table):
    asked = question(table, {"label": Y, "prob_0": 1 - P})
    assert as_flags(asked.ways_out) == "--positive 0 | --score prob_0 --direction lower"
    assert auc(table({"label": Y, "prob_0": 1 - P}, positive="0")) == AUC


def ranked(classes):
    return [sorted(zip(classes, (1 - p, p), strict=True), key=lambda pair: -pair[1]) for p in P.tolist()]


@pytest.mark.parametrize("ending", ["json", "jsonl", "parquet"])
@pytest.mark.parametrize("side_by_side", [False, True])
@pytest.mark.parametrize("classes", [("LABEL_0", "LABEL_1"), ("NEGATIVE", "POSITIVE")])
def test_a_list_sorted_by_score(tmp_path, ending, side_by_side, classes):
    records = [
        {"gold": y, "labels": [name for name, _p in row], "scores": [p for _name, p in row]}
        if side_by_side
        else {"gold": y, "result": [{"label": name, "score": p} for name, p in row]}
        for y, row in zip(Y.tolist(), ranked(classes), strict=True)
    ]
    path = tmp_path / f"ranked.{ending}"
    if ending == "parquet":
        pyarrow.parquet.write_table(pa.Table.from_pylist(records), path)
    else:
        path.write_text(json.dumps(records) if ending == "json" else "\n".join(map(json.dumps, records)))
    dataset = DataStore().load(Source(File(str(path))))
    assert auc(dataset) == auc(DataStore().load(dataset.source)).expected == AUC


def test_a_list_of_only_the_top_classes_is_refused(save):
    rows = [[("a", 0.6), ("b", 0.3)], [("c", 0.5), ("a", 0.4)]] * 2
    records = [{"truth": row[0][0], "top": [{"label": name, "score": p} for name, p in row]} for row in rows]
    with pytest.raises(InputError, match=r"line 1, .*no score for “c”"):
        DataStore().load(Source(save(list(map(json.dumps, records)), "top.jsonl")))


@pytest.mark.parametrize(
    "cell", ["[{}, {}]", "[{} {}]", "[ {}  {} ]", "({}, {})", "tensor([{}, {}])", "[[{} {}]]", "{{{},{}}}"]
)
def test_a_list_in_a_text_cell(table, cell):
    assert auc(table({"label": Y, "probs": [cell.format(1 - p, p) for p in P], "age": CODES + 40})) == AUC
    logits = {"label": Y, "logits": [cell.format(*row) for row in LOGITS]}
    assert auc(table(logits, scores=table(logits).source.scores)) == AUC


def test_blank_and_odd_cells_among_lists(table):
    cells = [f"[{1 - p}, {p}]" for p in P]
    assert table({"label": Y, "probs": ["", *cells[1:]]}).sample("probs.1").account.left_out == 1
    with pytest.raises(InputError, match="line 41"):
        table({"label": Y, "probs": [*cells[:-1], "[0.1, 0.2, 0.7]"]})


def test_other_lists_are_left_alone(table):
    dataset = table({"label": Y, "box": ["[1, 2]"] * 39 + ["[1]"], "band": ["(0, 5]"] * ROWS, "score": P})
    assert dataset.table.names == ("label", "box", "band", "score")


TESTED = np.array(["negative", "positive"])[OTHER]


@pytest.mark.parametrize(
    ("other", "values", "truth"),
    [
        ("died", OTHER, "purchased"),
        ("cancer", OTHER, "pe_confirmed"),
        ("sepsis", OTHER, "aki_7d"),
        ("rapid_test", TESTED, "culture"),
        ("hiv_status", TESTED, "tb"),
        ("result", TESTED, "pcr"),
    ],
)
def test_a_comorbidity_or_a_test_result_does_not_pass_for_the_truth(table, other, values, truth):
    columns = {other: values, truth: Y, "marker": P}
    assert set(question(table, columns).candidates) == {other, truth}
    assert auc(table(columns, label=truth)) == AUC


def test_an_ordered_class_is_a_better_score_than_age(table):
    dataset = table({"age": 40 + RANDOM.permutation(ROWS), "nyha_class": CODES + 1, "died": Y})
    assert dataset.source.scores == ("nyha_class",)

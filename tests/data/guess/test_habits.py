"""Files as particular tools and people write them."""

import json
import subprocess
import sys

import pytest

from roccore.data.preview import review
from roccore.data.store import DataStore
from roccore.data.table.table import HEAD_ROWS
from roccore.errors import ChoiceNeeded
from roccore.settings import Source

TRUTH = [0, 1, 0, 1, 1, 0] * 4
PROBABILITIES = [0.25, 0.75, 0.625, 0.375, 0.875, 0.125] * 4
ROWS = list(zip(TRUTH, PROBABILITIES, strict=True))


def lines(header, row):
    return [header, *(row.format(y=y, p=p, q=1 - p, cut=int(p > 0.5), sure=max(p, 1 - p), two=2 - y) for y, p in ROWS)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("income,Scored Labels,Scored Probabilities", "{y},{cut},{p}"),
        ("status,.fitted,.hat", "{y},{p},{q}"),
        ("Âge,Malade,Résultat", "5{two}.5,{y},{p}"),
        ("Disease (1=yes; 2=no),marker", "{two},{p}"),
        ("status [case=1 control=2],marker", "{two},{p}"),
        ("分组（1=病例，2=对照）,CA125", "{two},{p}"),
        ("label,score", "tensor({y}),[{p}]"),
        ("label,score", "np.int64({y}),\"tensor([{p}], device='cuda:0')\""),
    ],
)
def test_the_right_rows_need_no_option(load, pairs, header, row):
    assert pairs(load(lines(header, row))) == ROWS


@pytest.mark.parametrize(
    ("header", "row"),
    [("Purchase,Label,Score", "{y},{cut},{sure}"), ("Purchase,Label,Score_0,Score_1", "{y},{cut},{q},{p}")],
)
def test_a_prediction_called_label_is_not_taken_for_the_truth(load, pairs, header, row):
    with pytest.raises(ChoiceNeeded) as question:
        load(lines(header, row))
    assert question.value.candidates == ("Purchase", "Label")
    assert pairs(load(lines(header, row), label="Purchase")) == ROWS


def test_a_true_label_beside_another_flag_needs_no_question(load, pairs):
    assert pairs(load(lines("flag,label,score", "{cut},{y},{p}"))) == ROWS


def test_unknown_words_in_a_legend_are_asked_about(load):
    with pytest.raises(ChoiceNeeded, match=r"“melanoma” gives 12 positive.*“naevus” gives 12 positive"):
        load(lines("diagnosis (1=melanoma; 2=naevus),score", "{two},{p}"))


@pytest.mark.parametrize(
    ("positive", "negative"), [("1:yes", "2:no"), ("2:tested_positive", "1:tested_negative"), ("病例组", "对照组")]
)
def test_decorated_class_names(load, positive, negative):
    assert load(f"class,score {negative},.1 {positive},.9").source.positive == positive


def test_probability_columns_named_like_bounds(load):
    dataset = load("class,<=50K,>50K <=50K,.8,.2 >50K,.3,.7 >50K,.4,.6 <=50K,.9,.1", positive=">50K")
    assert dataset.source.scores == (">50K",)


@pytest.mark.parametrize("code", ["999", "-99"])
def test_a_code_for_missing_is_not_ranked_unasked(save, load, pairs, code):
    text = f"label,score 0,1.5 0,{code} 1,4 1,<1"
    with pytest.raises(ChoiceNeeded, match=f"{code} lies far.*line 3"):
        load(text, text_rules={"*": "lowest"})
    assert review(DataStore(), Source(save(text))).texts == (code, "<1")
    dataset = load(text, text_rules={code: "omit", "*": "omit"})
    assert pairs(dataset) == [(False, 1.5), (True, 4)]
    assert dataset.sample("score").account.left_out == 2


def test_a_code_among_numbers_of_its_size_is_a_number_until_it_has_a_rule(load, pairs):
    text = "label,score 0,300 1,999 1,850"
    assert pairs(load(text)) == [(False, 300), (True, 999), (True, 850)]
    assert pairs(load(text, text_rules={"999": "omit"})) == [(False, 300), (True, 850)]


def test_a_code_among_the_labels_is_a_third_value(load):
    with pytest.raises(ChoiceNeeded) as question:
        load("label,score 0,.1 1,.9 9,.5")
    assert (question.value.field, question.value.candidates) == ("label_rules", ("9",))


def test_lettered_missing_values(load, pairs):
    assert pairs(load("low,phat 0,.1 1,.a 1,.9")) == [(False, 0.1), (True, 0.9)]


@pytest.mark.parametrize("name", ["count(1)", "n_rows", "size", "f0_"])
def test_counts_as_databases_name_them(load, name):
    with pytest.raises(ChoiceNeeded, match="how many rows"):
        load(f"label,score,{name} 0,.1,30 1,.1,4 0,.9,5 1,.9,41")


@pytest.mark.parametrize("text", [",fold,y_prob 0,0,.2 1,1,.7 2,2,.6 3,0,.1", "id,sex,y_prob 1,1,.2 2,2,.7 3,1,.6"])
def test_bookkeeping_columns_are_not_identities(load, text):
    with pytest.raises(ChoiceNeeded) as question:
        load(text)
    assert question.value.field == "label"


@pytest.mark.parametrize(
    ("end", "rows"), [("Max,1,.6", 5), ("SD,1,.6", 5), ("Min,0,.1 Max,1,.9", 4), ("Mean,.5,.5", 4)]
)
def test_a_last_patient_called_max(load, pairs, end, rows):
    assert len(pairs(load(f"name,label,score Ann,0,.1 Bo,1,.9 Cy,0,.3 Di,1,.7 {end}"))) == rows


@pytest.mark.parametrize("units", ["-,-,-", "-,-,mg/L", ",,-"])
def test_dashes_for_units_are_no_row(load, units):
    dataset = load(f"id,label,score {units} 1,0,.1 2,1,.9 3,0,.3 4,1,.7")
    assert (dataset.table.rows, dataset.sample("score").account.left_out) == (4, 0)


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_scores_that_begin_below_the_first_rows(save, pairs, ending):
    early = [{"label": row % 2, "age": 30 + row % 40} for row in range(HEAD_ROWS + 1)]
    records = early + [{"label": y, "age": 50, "score": p} for y, p in ROWS]
    table = ["label,age,score", *(f"{one['label']},{one['age']},{one.get('score', '')}" for one in records)]
    file = save(table if ending == "csv" else list(map(json.dumps, records)), f"data.{ending}")
    assert pairs(DataStore().load(Source(file))) == ROWS


def test_a_clean_file_does_not_make_arrow_import_pandas(save):
    file = save(["id,site,label,score", *(f"p{row},A,{('no', 'yes')[row % 2]},{row / 8}" for row in range(150_000))])
    script = (
        "import sys; from roccore.data.store import DataStore; from roccore.settings import File, Source;"
        "DataStore(eager=True).load(Source(File(sys.argv[1]))); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, file.path], text=True).strip() == "False"

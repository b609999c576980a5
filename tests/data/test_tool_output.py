"""What Weka, LIBSVM and the ASVspoof challenges write, and sheets that are not one plain table."""

from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest

from roccore.data.readers import open_table
from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File, Source

RUN = ["=== Run information ===", "Scheme: J48", "", "=== Predictions on test data ===", ""]
SUMMARY = ["", "=== Summary ===", "", "Correctly Classified Instances  2  66 %", " 1 1 | a = no"]
WEKA = {
    # The confidences of the two predictions do not overlap, so they alone would pass for a plain score.
    "confidence": [
        "    inst#     actual  predicted error prediction (id)",
        "        1      2:yes      2:yes       0.9 (a)",
        "        2       1:no       1:no       0.8 (b)",
        "        3      2:yes       1:no   +   0.6 (c)",
    ],
    "distribution": [
        " inst#     actual  predicted error distribution",
        "     1      2:yes      2:yes       0.1,*0.9",
        "     2       1:no       1:no       *0.8,0.2",
        "     3      2:yes       1:no   +   *0.6,0.4",
    ],
    "old explorer": [
        "inst#,    actual, predicted, error, probability distribution",
        "     1      2:yes      2:yes          0.1   *0.9",
        "     2       1:no       1:no         *0.8    0.2",
        "     3      2:yes       1:no      +  *0.6    0.4",
    ],
    "saved by a spreadsheet": [
        '"Inst#";"Actual";"Predicted";"Error";"Distribution";',
        '"1";"2:yes";"2:yes";;"0,1";"*0,9";',
        '"2";"1:no";"1:no";;"*0,8";"2e-1";',
        '"3";"2:yes";"1:no";"+";"*0,6";"0,4";',
    ],
    "csv": [
        "inst#,actual,predicted,error,distribution,,id",
        "1,2:yes,2:yes,,0.1,*0.9,'a, b'",
        "2,1:no,1:no,,*0.8,0.2,c",
        "3,2:yes,1:no,+,*0.6,0.4,d",
    ],
}


@pytest.mark.parametrize("lines", WEKA.values(), ids=WEKA)
def test_weka_predictions_within_a_run(load, pairs, lines):
    assert pairs(load([*RUN, *lines, *SUMMARY])) == [(True, 0.9), (False, 0.2), (True, 0.4)]


def test_weka_with_two_sets_or_a_cut_row(load):
    lines = WEKA["distribution"]
    with pytest.raises(ChoiceNeeded, match="training data, Predictions on test data"):
        load(["=== Predictions on training data ===", "", *lines, "", *RUN[3:], *lines])
    with pytest.raises(InputError, match="line 4"):
        load([*lines[:3], lines[3][:-4]])


def test_libsvm_classes_come_from_the_first_line(save, pairs):
    scores = save(["labels 0 1", "1 0.25 0.75", "0 0.9 0.1", "0 0.6 0.4"], "out")
    truth = save(["1 1:0.5 7:1", "0", "1 2:1e-3 # late"], "test")
    assert pairs(DataStore().load(Source(scores, labels=truth))) == [(True, 0.75), (False, 0.1), (True, 0.4)]


def test_tables_that_only_look_like_libsvm(save):
    assert open_table(save(["labels 0 1", "0 0.25 0.75", "1 0.9 0.1"])).names == ("labels", "0", "1")
    assert len(open_table(save(["1 12:30", "0 9:15", "1 10:00"])).names) == 2


def test_an_asvspoof_key_among_other_columns_of_two_values(save, pairs):
    keys = ["- A07 spoof notrim eval", "ita_tx bonafide bonafide trim progress", "ita_tx A08 spoof notrim eval"] * 4
    protocol = save([f"LA_01 LA_E_{trial} alaw {key}" for trial, key in enumerate(keys)], "keys.txt")
    scores = save([f"LA_E_{trial} {trial}.5" for trial in reversed(range(12))], "scores.txt")
    found = pairs(DataStore().load(Source(scores, labels=protocol, positive="bonafide")))
    assert found == [(trial % 3 == 1, trial + 0.5) for trial in reversed(range(12))]


@pytest.mark.parametrize("positive", [None, "case", "B"])
def test_value_labels_on_text(tmp_path, pairs, positive):
    frame = pd.DataFrame({"status": ["A", "B"], "score": [0.25, 0.5]})
    pyreadstat.write_sav(
        frame, str(tmp_path / "a.sav"), variable_value_labels={"status": {"A": "control", "B": "case"}}
    )
    dataset = DataStore().load(Source(File(str(tmp_path / "a.sav")), positive=positive))
    assert pairs(dataset) == [(False, 0.25), (True, 0.5)]


@pytest.mark.parametrize(
    "lines",
    [
        "x,y2 0,0 0,0.4 0.25,0.8 0.5,0.9 1,1",
        "Próg,Czułość,Swoistość 0.1,100,0 0.3,90.5,40.5 0.5,70.5,80.5 0.9,0,100",
        "cut,hits,alarms 0.9,0,0 0.7,4,0 0.5,7,2 0.3,9,6 0.1,9,11",
    ],
)
def test_a_finished_curve_under_any_names(load, lines):
    with pytest.raises(InputError, match="finished curve"):
        load(lines)


def test_sorted_probabilities_are_no_curve(load):
    with pytest.raises(ChoiceNeeded, match="true class"):
        load("p,q 0,1 0.25,0.75 0.5,0.5 0.75,0.25 1,0")


UPPER, LOWER = ["0,0.1", "1,0.8", "0,0.5", "1,0.4"], ["1,0.2", "0,0.3", "1,0.6", "0,0.7"]


@pytest.mark.parametrize(
    ("lines", "headers"),
    [
        (["label,a", *UPPER, "", "label,b", *LOWER], (1, 7)),
        (["Model A,", "label,score", *UPPER, ",", "Model B,", "label,score", *LOWER], (2, 9)),
    ],
)
def test_stacked_tables_are_read_one_at_a_time(save, pairs, lines, headers):
    file = save(lines)
    with pytest.raises(ChoiceNeeded) as asked:
        open_table(file)
    assert asked.value.candidates == tuple(map(str, headers))
    for header, rows in zip(headers, (UPPER, LOWER), strict=True):
        dataset = DataStore().load(Source(replace(file, header=header)))
        assert pairs(dataset) == [(row[0] == "1", float(row[2:])) for row in rows]


def test_a_repeated_header_is_still_one_table(load, pairs):
    assert len(pairs(load(["label,score", *UPPER, "", "label,score", *LOWER]))) == 8


def test_a_truth_takes_the_score_of_its_own_table(load, pairs):
    lines = ["label,score,,label,score", *(f"{left},,{right}" for left, right in zip(UPPER, LOWER, strict=True))]
    assert pairs(load(lines, label="label (2)")) == [(row[0] == "1", float(row[2:])) for row in LOWER]

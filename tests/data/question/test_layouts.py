from dataclasses import replace

import numpy as np
import pytest

from roccore.data.guess.file_pairs import pairings
from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File, Source


def test_a_file_per_class_knows_each_rows_file_and_line(save, pairs):
    source = Source(save("genuine .9 NA .7", "a.csv"), negatives=save(".2 .8", "b.csv"))
    dataset = DataStore().load(source)
    assert pairs(dataset) == [(True, 0.9), (True, 0.7), (False, 0.2), (False, 0.8)]
    rows = np.arange(5)
    assert dataset.table.lines(rows).tolist() == [2, 3, 4, 1, 2]
    assert dataset.file_names(rows) == ["a.csv"] * 3 + ["b.csv"] * 2
    assert [path.name for path in dataset.paths] == ["a.csv", "b.csv"]
    assert dataset.rows_at_lines([2]) == (0,)


def test_columns_of_two_files_meet_by_name_not_by_place(save, pairs):
    source = Source(save("age,score 50,.9 61,.7", "a.csv"), negatives=save("score,age .2,40 .8,45", "b.csv"))
    assert [score for _positive, score in pairs(DataStore().load(source))] == [0.9, 0.7, 0.2, 0.8]


@pytest.mark.parametrize("choices", [{}, {"class_columns": ("2", "1")}])
def test_a_column_per_class(load, pairs, choices):
    dataset = load("controls,cases .1,.9 ,.8 .3, .4,", **choices)
    assert dataset.source.class_columns == ("cases", "controls")
    assert pairs(dataset) == [(True, 0.9), (True, 0.8), (False, 0.1), (False, 0.3), (False, 0.4)]
    [reason] = dataset.sample("score").account.reasons  # the gap is a missing score; the short column's end is not
    assert (dataset.table.lines(reason.rows).tolist(), reason.by_class) == ([3], {"controls": 1})


@pytest.mark.parametrize("choices", [{}, {"counts": ("n_pos", "n_neg")}])
def test_counts_per_score_stand_for_their_rows(load, pairs, choices):
    dataset = load("rating,n_neg,n_pos 1,30,0 2,10,5 3,,20", **choices)
    sample = dataset.sample("rating")
    assert pairs(dataset) == [(True, 2), (True, 3), (False, 1), (False, 2)]
    assert sample.frequencies.tolist() == [5, 20, 30, 10]
    assert (sample.account.read, sample.account.left_out, sample.positives) == (65, 0, 25)
    assert dataset.rows_at_lines([3]) == (0, 3)


@pytest.mark.parametrize("count", ["-1", "2.5", "many", "inf"])
def test_a_count_is_a_whole_number(load, count):
    with pytest.raises(InputError, match=f"“{count}” on line 3"):
        load(f"rating,a,b 1,3,1 2,{count},5 3,1,1", counts=("a", "b"))


def test_equal_identities_are_compared_as_written(load, pairs):
    dataset = load("a,b,score 1.10,1.1,.1 x,x,.9 x,X,.2 1e2,100,.3 ,,.5 7,7,.8", same=("a", "b"))
    assert pairs(dataset) == [(False, 0.1), (True, 0.9), (False, 0.2), (False, 0.3), (True, 0.8)]
    assert dataset.sample("score").account.left_out == 1


@pytest.fixture
def joined(save):
    def joined(scores, labels, **choices):
        return DataStore().load(Source(save(scores, "s.csv"), labels=save(labels, "t.csv"), **choices))

    return joined


@pytest.mark.parametrize("join", [None, "id"])
def test_labels_by_key_report_what_is_unmatched(joined, pairs, join):
    dataset = joined("id,score c,.3 a,.9 z,.5 b,.1", "id,label a,1 b,0 c,1 d,0 e,0", join=join)
    assert dataset.source.join == "id"
    assert pairs(dataset) == [(True, 0.3), (True, 0.9), (False, 0.1)]
    [reason] = dataset.sample("score").account.reasons
    assert (reason.key, dataset.table.lines(reason.rows).tolist()) == ("unmatched", [4])
    assert "2 rows of t.csv" in dataset.notices[1]


def test_long_whole_number_keys_stay_distinct(joined, pairs):
    one, other = 2**60, 2**60 + 1
    assert pairs(joined(f"id,score {one},.1 {other},.9", f"id,label {other},1 {one},0")) == [(False, 0.1), (True, 0.9)]


def test_keys_with_different_names_are_given_by_number(joined, pairs):
    dataset = joined("image,score a,.1 b,.9", "photo,label b,1 a,0", join="1")
    assert pairs(DataStore().load(dataset.source)) == [(False, 0.1), (True, 0.9)]


def test_each_files_own_row_index_is_no_key(joined, pairs):
    assert pairs(joined(",score 0,.1 1,.9 2,.2", ",label 7,0 0,1 1,0")) == [(False, 0.1), (True, 0.9), (False, 0.2)]


def test_one_index_in_two_orders_is_asked_about(joined, pairs):
    files = ",score 0,.1 1,.9 2,.2", ",label 2,0 0,1 1,0"
    with pytest.raises(ChoiceNeeded, match="in another order"):
        joined(*files)
    assert pairs(joined(*files, join="")) == [(False, 0.1), (True, 0.9), (False, 0.2)]
    assert pairs(joined(*files, join="1")) == [(True, 0.1), (False, 0.9), (False, 0.2)]


@pytest.mark.parametrize(
    ("scores", "labels"),
    [
        ("file,score a,.1 b,.9 c,.2 d,.7", "image,label d,1 c,0 a,0 b,1"),
        ("s1,u1,.1 s1,u2,.9 s2,u3,.2 s3,u1,.7", "1,s3,u1 0,s2,u3 0,s1,u1 1,s1,u2"),
    ],
)
def test_identifiers_in_another_order_pair_the_rows_whatever_their_names(joined, pairs, scores, labels):
    dataset = joined(scores, labels)
    assert (
        pairs(dataset)
        == pairs(DataStore().load(dataset.source))
        == [(False, 0.1), (True, 0.9), (False, 0.2), (True, 0.7)]
    )


def test_trials_that_change_order_below_the_first_rows(joined, pairs):
    trials = [(f"s{row % 50}", f"u{row // 50}", row % 2) for row in range(6000)]
    scores = [f"{one},{other},{label}.5" for one, other, label in trials]
    trials[-2:] = trials[:-3:-1]
    labels = [f"{one},{other},{label}" for one, other, label in trials]
    assert set(pairs(joined(scores, labels))) == {(False, 0.5), (True, 1.5)}


def test_leading_zeros_tell_identifiers_apart(joined, load, pairs):
    assert pairs(joined("id,score 007,.1 7,.9", "id,label 7,1 007,0")) == [(False, 0.1), (True, 0.9)]
    assert pairs(load("a,b,score 007,7,.1 7,7.0,.9", same=("a", "b"))) == [(False, 0.1), (True, 0.9)]


def test_a_label_named_in_both_files_is_the_second_files(joined, pairs):
    assert pairs(joined("label,score 1,.1 0,.9", "label 0 1", label="label")) == [(False, 0.1), (True, 0.9)]


@pytest.mark.parametrize(
    ("scores", "labels", "join", "message"),
    [
        ("score .1 .2 .3", "label 0 1", None, "3 rows and t.csv has 2"),
        ("id,score a,.1 b,.2", "id,label a,0 b,1 a,1", "id", "duplicate key “a” on lines 2 and 4"),
        ("id,score a,.1 b,.2 a,.3", "id,label b,0 a,1 a,1", None, "cannot be paired safely"),
        ("id,score a,.1 b,.2", "id,label c,0 d,1", "id", "No value of “id”"),
        ("id,score 7,.1 100,.2 101,.3", "id,label 007,0 100,1 101,0", None, "“7” where t.csv has “007”"),
    ],
)
def test_rows_are_never_paired_wrongly(joined, scores, labels, join, message):
    with pytest.raises(ChoiceNeeded, match=message):
        joined(scores, labels, join=join)


def test_ordered_words(load, pairs):
    dataset = load("label,risk 0,Low 1,high 0,medium 1,low 1,", levels={"2": ("low", "medium", "high")})
    assert pairs(dataset) == [(False, 0), (True, 2), (False, 1), (True, 0)]
    assert dataset.sample("risk").levels == dataset.source.levels["risk"] == ("low", "medium", "high")
    with pytest.raises(ChoiceNeeded, match="no place for: medium"):
        load("label,risk 0,low 1,high 0,medium", levels={"": ("low", "high")})


@pytest.mark.parametrize(
    ("header", "no", "yes"),
    [("truth,predicted,confidence", "0", "1"), ("true_label,label,score", "NEGATIVE", "POSITIVE")],
)
def test_confidence_in_a_predicted_class_is_converted_visibly(save, pairs, header, no, yes):
    store = DataStore()
    dataset = store.load(Source(save(f"{header} 0,{no},.875 1,{yes},.75 1,{no},.625 0,{yes},.5")))
    assert pairs(dataset) == [(False, 0.125), (True, 0.75), (True, 0.375), (False, 0.5)]
    assert dataset.source.predicted == header.split(",")[1]
    assert "1 minus the confidence" in dataset.notices[0]
    assert pairs(store.load(dataset.with_positive("0")))[:2] == [(True, 0.875), (False, 0.25)]
    assert pairs(store.load(replace(dataset.source, predicted="")))[0] == (False, 0.875)


def test_a_score_that_its_prediction_was_cut_from_stays_as_it_is(load, pairs):
    assert pairs(load("truth,pred,score 0,0,.6 1,1,.9 1,0,.7")) == [(False, 0.6), (True, 0.9), (True, 0.7)]


def test_confidence_against_being_correct_stays_as_it_is(load, pairs):
    assert pairs(load("pred,confidence,correct 0,.9,1 1,.6,0 1,.8,1 0,.7,0"))[0] == (True, 0.9)


def test_a_confidence_rating_is_asked_about_and_then_signed(load, pairs):
    lines = "truth,decision,confidence 0,0,5 1,1,4 1,0,1 0,1,2"
    with pytest.raises(ChoiceNeeded, match="or a plain score"):
        load(lines)
    assert pairs(load(lines, predicted="decision")) == [(False, -5), (True, 4), (True, -1), (False, 2)]


def test_the_other_class_brings_its_own_probability_column(load):
    assert load("label,p_0,p_1 0,.8,.2 1,.3,.7").with_positive("0").scores == ("p_0",)


@pytest.mark.parametrize(
    ("first", "second", "likeliest", "leading"),
    [
        (("impostors.txt", ".1 .2 .3"), ("genuine.txt", ".8 .9 .7"), "negatives", "genuine.txt"),
        (("a.csv", "id,label x,0 y,1"), ("b.csv", "id,score x,.1 y,.9"), "labels", "b.csv"),
        (("a.csv", "label,score 0,.1 1,.9"), ("b.csv", "label,score 0,.3 1,.2"), "separate", "a.csv"),
    ],
)
def test_two_files_get_the_likeliest_pairing_first(save, first, second, likeliest, leading):
    found = pairings(DataStore(), save(first[1], first[0]), save(second[1], second[0]))
    assert next(iter(found)) == likeliest
    assert found[likeliest][0].file.path.endswith(leading)
    assert len(found) == 3


def test_two_layouts_at_once_are_refused():
    with pytest.raises(InputError, match="More than one layout"):
        DataStore().load(Source(File(pasted="a\tb\tc\n1\t2\t3\n"), same=("a", "b"), counts=("a", "b")))

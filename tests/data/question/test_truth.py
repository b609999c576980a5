"""Which rows are positive: the codes 1 and 2, and values that the user marked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roccore
from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded
from roccore.labels import class_members, class_name
from roccore.options.flags import as_flags


def table(values, name="label"):
    """The nth value has n rows."""
    cells = [f'"{value}"' for count, value in enumerate(values, 1) for _row in range(count)]
    return [f"{name},score", *(f"{cell},0.{row + 11}" for row, cell in enumerate(cells))]


def marks(text):
    sides = {"+": "positive", "-": "negative", "x": "omit"}
    return {each[1:]: sides[each[0]] for each in text.split()}


def positive_values(dataset):
    sample, column = dataset.sample("score"), dataset.table.fetched(dataset.source.label)
    return sorted({column.text(row) for row in sample.used_mask().nonzero()[0][sample.is_positive]})


@pytest.mark.parametrize(
    "name", ["disease", "Died", "diabetes", "status", "outcome", "has_cancer", "sepsis_label", "死亡"]
)
def test_one_and_two_under_a_condition_are_a_question(load, name):
    with pytest.raises(ChoiceNeeded) as asked:
        load(table(["2", "1.0"], name), label=name)
    assert (asked.value.field, asked.value.candidates, as_flags(asked.value.ways_out)) == (
        "positive",
        ("2", "1"),
        "--positive 2|1",
    )
    assert "“2” gives 1 positive and 2 negative. “1” gives 2 positive and 1 negative." in str(asked.value)
    assert load(table(["2", "1.0"], name), label=name, positive="1").sample("score").positives == 2


@pytest.mark.parametrize("name", ["label", "Y", "class", "y_true", "TrueClass"])
def test_two_stays_positive_under_a_plain_name(load, name):
    assert load(table("12", name)).source.positive == "2"


def test_two_stays_positive_in_the_api():
    assert roccore.roc([1, 2, 2], [0.1, 0.5, 0.9]).auc == 1


@pytest.mark.parametrize("rule", ["x9", "-9", "+unsure"])
def test_one_and_two_beside_a_third_value_are_still_a_question(load, rule):
    with pytest.raises(ChoiceNeeded) as asked:
        load(table(["1", "2", rule[1:]], "died"), label="died", label_rules=marks(rule))
    assert [class_members(name)[0] for name in asked.value.candidates] == ["1", "2"]


@pytest.mark.parametrize(
    ("values", "rules", "name"),
    [
        ("1 2 3 4", "+3 +4", "3, 4"),
        ("1 2 3", "+3", "3"),
        ("0 1 2 3 4", "+4.0 +3", "3, 4"),
        ("0 1 2 3", "+1 +2", "1, 2"),
        ("0 1 2", "+1 +2", "1, 2"),
        ("0 1 2", "+2 -1", "2"),
        ("0 1 2", "+2 -0", "2"),
        ("1 2 9 10", "+9 +10", "9, 10"),
        ("0 1 unsure", "+unsure", "1, unsure"),
        ("no yes unsure", "+unsure", "yes, unsure"),
        ("no yes 9", "+9", "yes, 9"),
        ("0 1 9", "-9", "1"),
        ("1 2 9", "-9", "2"),
        ("I II III IV", "+IV", "IV"),
    ],
)
def test_marked_values(load, values, rules, name):
    dataset = load(table(values.split()), label="label", label_rules=marks(rules))
    assert dataset.sample("score").positive == name
    assert positive_values(dataset) == sorted(class_members(name))
    assert DataStore().load(dataset.source).source == dataset.source


@pytest.mark.parametrize(
    ("values", "rules", "answers"),
    [
        ("0 1 2", "+2", ("1, 2", "2")),
        ("0 1 2 3", "+2 +3", ("1, 2, 3", "2, 3")),
        ("1 2 3 4", "-1 -2", ("3, 4", "3", "4")),
        ("0 1 2", "-0", ("1, 2", "1", "2")),
        ("I II III IV", "+III +IV", ("III, IV", "I, III, IV", "II, III, IV")),
    ],
)
def test_marks_that_leave_two_readings_are_a_question_whose_answers_work(load, values, rules, answers):
    choices = {"label": "label", "label_rules": marks(rules)}
    with pytest.raises(ChoiceNeeded) as asked:
        load(table(values.split()), **choices)
    assert asked.value.candidates == answers
    for answer in answers:
        dataset = load(table(values.split()), positive=answer, **choices)
        sample = dataset.sample("score")
        assert positive_values(dataset) == sorted(class_members(answer))
        assert f"“{answer}” gives {sample.positives} positive and {sample.negatives} negative" in str(asked.value)
        assert positive_values(DataStore().load(dataset.source)) == positive_values(dataset)


def test_marking_one_of_two_further_words_does_not_make_yes_negative(load):
    with pytest.raises(ChoiceNeeded) as asked:
        load(table(["no", "yes", "probable", "unsure"]), label="label", label_rules=marks("+probable"))
    assert (asked.value.field, asked.value.candidates) == ("label_rules", ("unsure",))


def test_a_merged_class_keeps_its_probability_column(load):
    lines = "label,prob_no,prob_yes no,.8,.2 yes,.3,.7 unsure,.4,.6 no,.9,.1"
    dataset = load(lines, label_rules=marks("+unsure"))
    assert (dataset.source.scores, dataset.source.positive, dataset.notices) == (("prob_yes",), "yes, unsure", ())
    assert dataset.with_positive("no").scores == ("prob_no",)


def test_one_members_probability_is_not_guessed_for_a_merged_class(load):
    lines = "label,prob_ant,prob_bee,prob_cat ant,.8,.1,.1 bee,.2,.7,.1 cat,.1,.3,.6 ant,.5,.3,.2"
    with pytest.raises(ChoiceNeeded) as asked:
        load(lines, label_rules=marks("+bee +cat"))
    assert asked.value.candidates == ("prob_bee", "prob_cat")


def test_a_predicted_yes_follows_the_answer_about_one_and_two(load, pairs):
    dataset = load("died,predicted,confidence 1,yes,.75 2,no,.75 2,yes,.625 1,no,.625", positive="1")
    assert pairs(dataset) == [(True, 0.75), (False, 0.25), (False, 0.625), (True, 0.375)]


def test_a_merged_name_is_never_taken_for_a_value(load):
    dataset = load(table(["cat", "dog", "cat, dog"]), label="label", label_rules=marks("+cat +dog"))
    assert positive_values(DataStore().load(dataset.source)) == ["cat", "dog"]


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.text('ab1,"', min_size=1, max_size=4), min_size=2, max_size=4))
def test_a_merged_name_gives_its_members_back(members):
    assert class_members(class_name(members)) == members

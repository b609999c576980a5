"""Choosing the positive class in the import dialog, and curing a score that runs backwards."""

import pytest

from tests.app.dialogs.test_importing import User
from tests.app.driving import click


@pytest.fixture
def user(qtbot, session, settle, tmp_path):
    return User(qtbot, session, settle, tmp_path)


def test_one_and_two_are_asked_about_with_their_counts(user):
    dialog = user.open("died,score 1,.9 2,.1 2,.5")
    assert "“1” gives 1 positive and 2 negative" in dialog.outcome.message.text()
    assert [button.text() for button in dialog.outcome.answers] == ["1", "2"]
    user.answer("1")
    assert user.counts == ["1 positive (1)", "2 negative (2)"]


def test_only_the_marked_grades_are_positive(user):
    dialog = user.open("label,score 1,.1 2,.3 2,.4 3,.6 4,.9")
    fields = dialog.form.label_rules.fields
    for field in fields[2:4]:
        user.choose(field.choice, "Count as positive")
    assert user.counts == ["2 positive (3, 4)", "3 negative (the rest)"]
    assert dialog.form.positive.choice.currentText() == "3, 4"
    assert [field.choice.currentText() for field in fields[:2]] == ["Among the negatives"] * 2


def test_a_grade_leaves_a_saved_merged_class(user):
    rules = {"3.0": "positive", "4": "positive"}
    dialog = user.open("label,score 1,.1 2,.3 3,.6 4,.9", label="label", positive="3, 4", label_rules=rules)
    user.choose(dialog.form.label_rules.fields[2].choice, "Leave out")
    [source] = user.accept()
    assert (source.positive, source.label_rules) == ("4", {"3": "omit", "4": "positive"})


def test_marking_two_beside_zero_and_one_is_a_question(user):
    dialog = user.open("label,score 0,.1 0,.2 1,.3 2,.9")
    user.choose(dialog.form.label_rules.fields[2].choice, "Count as positive")
    user.answer("1, 2")
    assert user.counts == ["2 positive (1, 2)", "2 negative (0)"]
    assert dialog.form.label_rules.fields[1].choice.currentText() == "The positive class"


def backwards(path, copies):
    path.write_text("label,score\n" + "2,0.9\n2,0.45\n2,0.2\n1,0.6\n1,0.3\n1,0.95\n" * copies)
    return path


def test_a_backwards_score_is_cured_by_the_other_class(window, load, settle, tmp_path):
    load(window.session, backwards(tmp_path / "d.csv", 30))
    [message] = window.messages.messages
    assert [button.text() for button in message.fixes] == ["Flip direction", "Make “1” positive"]
    click(message.fixes[1])
    settle(window.session)
    result = window.session.analysis.active
    assert (result.sample.positive, result.direction, result.curve.auc) == ("1", "higher", pytest.approx(2 / 3))
    assert window.messages.texts == []


def test_a_backwards_score_against_a_condition_offers_to_swap_the_classes(window, load, settle, tmp_path):
    load(window.session, backwards(tmp_path / "d.csv", 30), positive_if="label>1")
    [message] = window.messages.messages
    assert [button.text() for button in message.fixes] == ["Flip direction", "Swap the classes"]
    click(message.fixes[1])
    settle(window.session)
    assert window.session.analysis.active.curve.auc == pytest.approx(2 / 3)


def test_chance_gets_no_buttons(window, load, tmp_path):
    load(window.session, backwards(tmp_path / "d.csv", 1))
    [message] = window.messages.messages
    assert "may be chance" in message.label.text() and message.fixes == []

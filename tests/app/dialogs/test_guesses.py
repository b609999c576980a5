"""Questions about the truth and the score, answered in the window."""

from app.panels.question.sources import SourceSection
from tests.app.driving import choose, click, drop, open_dialog


def answer(window, settle, text):
    dialog = open_dialog(window)
    click(next(button for button in dialog.outcome.answers if button.text() == text))
    settle(window.session)
    click(dialog.open_button)
    settle(window.session)
    return window.session.analysis.active


def test_rival_truths_come_with_their_counts(window, settle, tmp_path):
    path = tmp_path / "ship.csv"
    path.write_text("class,survived,fare\nFirst,1,80.5\nThird,0,7.2\nSecond,1,20\nThird,0,8\nFirst,1,50\n")
    drop(window, path)
    settle(window.session)
    outcome = open_dialog(window).outcome
    assert "“survived” (2 rows of 0, 3 rows of 1)" in outcome.message.text()
    assert [button.text() for button in outcome.answers] == ["survived", "class"]
    assert answer(window, settle, "survived").curve.auc == 1


def test_what_may_be_logits_becomes_their_softmax_by_a_click(window, settle, tmp_path):
    path = tmp_path / "outputs.csv"
    path.write_text("label,out0,out1\n0,5.1,4.0\n1,-3.0,-1.0\n0,2.5,1.5\n1,0.5,3.0\n")
    drop(window, path)
    settle(window.session)
    result = answer(window, settle, "softmax")
    assert (result.sample.score, result.curve.auc) == ("softmax(out1)", 1)


def test_the_score_follows_the_truth_that_it_is_named_after(window, load, settle, tmp_path):
    path = tmp_path / "findings.csv"
    path.write_text("mass,nodule,mass_pred,nodule_pred\n0,1,.1,.9\n1,0,.8,.2\n0,0,.3,.1\n1,1,.7,.6\n")
    assert load(window.session, path, label="mass").active.sample.score == "mass_pred"
    choose(window.findChild(SourceSection).truth, "nodule")
    settle(window.session)
    assert window.session.analysis.active.sample.score == "nodule_pred"

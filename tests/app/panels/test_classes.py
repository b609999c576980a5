"""Many classes and several truths in the window, with the mouse."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.dialogs.truths import TruthsDialog
from tests.app.driving import (
    choose,
    open_tab,
)
from tests.support import REFERENCE


def click_cell(view, row, column):
    centre = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def test_a_pair_or_a_cell_lists_its_rows(window, load, settle):
    table = pd.read_csv(REFERENCE / "class_logits.csv")
    predicted = table.iloc[:, 1:].to_numpy().argmax(axis=1)
    load(window.session, REFERENCE / "class_logits.csv")
    for on_matrix, (true, called) in enumerate([(1, 0), (2, 3)]):
        page = open_tab(window, "confusions")
        settle(window.session)
        click_cell(*((page.controls.view, true, called) if on_matrix else (page.blocks["confusions"].view, 0, 0)))
        settle(window.session)
        assert window.workspace.drawer.current == "rows"
        assert sorted(window.workspace.rows.model.rows) == list(
            table.index[(table.label == true) & (predicted == called)]
        )


def test_a_class_gives_its_curve_and_the_softmax_can_be_undone(window, load, settle):
    load(window.session, REFERENCE / "class_logits.csv")
    page = open_tab(window, "multiclass")
    settle(window.session)
    click_cell(page.blocks["classes"].view, 2, 0)
    assert window.session.analysis.active.key.score == "softmax(logit_2)"
    choice = window.workspace.sources.sections[0].rows["Logits"].choice
    for words, score in (("as they are", "logit_0"), ("softmax", "softmax(logit_0)")):
        assert choice.isVisible()
        choose(choice, words)
        settle(window.session)
        assert window.session.analysis.datasets[0].scores_by_class["0"] == score


def test_truths_are_chosen_hidden_and_shown(window, load, settle):
    load(window.session, REFERENCE / "multi_label.csv")
    section = window.workspace.sources.sections[0]

    def truths():
        settle(window.session)
        return [each.sample.truth_name for each in window.session.analysis.results]

    assert truths() == ["effusion", "mass", "nodule"]
    for expected in (["mass", "nodule"], ["mass", "nodule", "effusion"]):
        QTest.mouseClick(section.scores.rows["effusion_pred"].swatch, Qt.MouseButton.LeftButton)
        assert truths() == expected
    choose(section.truth, "mass")
    assert truths() == ["mass"]
    QTest.mouseClick(section.rows["Several truths…"].link, Qt.MouseButton.LeftButton)
    dialog = window.findChild(TruthsDialog)
    choose(dialog.scores["effusion"], "not used")
    QTest.mouseClick(dialog.buttons.button(dialog.buttons.StandardButton.Ok), Qt.MouseButton.LeftButton)
    assert truths() == ["mass", "nodule"]
    click_cell(open_tab(window, "multilabel").blocks["truths"].view, 1, 0)
    assert window.session.analysis.active.key.score == "nodule_pred"

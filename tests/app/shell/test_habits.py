"""What a user takes for granted: typing counts, keys go where they should, and nothing that matters is out of sight."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from app.dialogs.manual import ManualDialog
from roccore.analysis import edits
from roccore.present.sections import TABLES
from tests.app.driving import (
    CONTROL,
    choose,
    click,
    click_row,
    columns_on_screen,
    drop,
    matrix_on_screen,
    open_dialog,
    open_tab,
    press,
    type_into,
)
from tests.support import CLINIC


@pytest.fixture
def clinic(window, load):
    load(window.session, CLINIC, scores=("risk",))
    return window


def start_typing(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)


def test_a_typed_cost_counts_when_the_next_thing_is_a_click(clinic, settle):
    costs = open_tab(clinic, "costs")
    start_typing(costs.false_negative, "20")
    click(costs.cheapest)
    settle(clinic.session)
    settings = clinic.session.settings
    assert (settings.costs.false_negative, settings.cutoff) == (20, "cost")


def test_a_typed_threshold_counts_when_the_next_thing_is_a_command(clinic, settle):
    start_typing(clinic.workspace.readout.threshold.box, "0.25")
    press(clinic, Qt.Key.Key_D, CONTROL)
    settle(clinic.session)
    assert [pin.threshold for pin in clinic.session.settings.pins] == ["0.25"]


def test_escape_drops_only_what_was_not_entered(clinic, settle):
    cost, box = open_tab(clinic, "costs").false_negative, clinic.workspace.readout.threshold.box
    type_into(cost, "20")
    settle(clinic.session)
    before = clinic.session.settings, box.text(), "20"
    for each in (cost, box):
        start_typing(each, "0.7")
        press(clinic, Qt.Key.Key_Escape)
        settle(clinic.session)
        assert (clinic.session.settings, box.text(), cost.text()) == before
        assert clinic.workspace.plots.plot.hasFocus()


def test_a_click_on_a_list_leaves_the_arrow_keys_with_the_plot(clinic):
    rule = clinic.workspace.readout.threshold.rule
    click(rule)
    rule.hidePopup()
    assert clinic.focusWidget() is clinic.workspace.plots.plot


def test_a_threshold_set_during_a_slow_change_stays(clinic, settle):
    session = clinic.session
    session.edit(lambda settings: edits.with_source(settings, 0, scores=("risk", "marker")))
    assert not session.jobs.idle
    session.move_to(0.25)
    settle(session)
    assert (len(session.analysis.results), session.analysis.point.threshold) == (2, 0.25)


def test_the_list_of_rows_takes_the_keys_and_gives_them_back(clinic, settle):
    press(clinic, Qt.Key.Key_L, CONTROL)
    settle(clinic.session)
    assert clinic.workspace.rows.table.hasFocus()
    press(clinic, Qt.Key.Key_L, CONTROL)
    assert clinic.workspace.plots.plot.hasFocus()


def test_ids_that_grow_longer_are_not_cut(window, load, settle, qtbot, tmp_path):
    rows = "".join(f"{row % 2},{row / 9000},{row**2}\n" for row in range(9000))
    (tmp_path / "data.csv").write_text("label,score,id\n" + rows)
    load(window.session, tmp_path / "data.csv", label="label", scores=("score",), threshold="0.5")
    panel = window.workspace.show_rows("fp")
    qtbot.waitUntil(lambda: "id" in panel.model.columns)
    settle(window.session)
    assert panel.table.columnWidth(4) > panel.table.fontMetrics().horizontalAdvance(str(8999**2))


@pytest.fixture
def study(tmp_path):
    rows = ["sepsis,1,5", "sepsis,2,4", "sepsis,4,1", "well,3,2", "well,5,<0.01", "well,6,1", "unsure,7,2"]
    (tmp_path / "study.csv").write_text("\n".join(["diagnosis,albumin,pct", *rows * 10]))
    return tmp_path / "study.csv"


def test_a_backwards_score_is_not_hidden_behind_other_notices(window, load, study):
    load(window.session, study, positive="sepsis", scores=("pct", "albumin"), text_rules={"<0.01": "lowest"})
    messages = window.messages
    assert "runs backwards" in messages.texts[0] and messages.more.isVisible()
    click(messages.more)
    assert len(messages.texts) == len(window.session.analysis.notices) and not messages.more.isVisible()


def test_the_import_dialog_says_where_each_class_goes_and_is_not_repeated(window, settle, study, qtbot):
    drop(window, study)
    qtbot.waitUntil(lambda: open_dialog(window) is not None)
    settle(window.session)
    dialog = open_dialog(window)
    choose(dialog.form.positive.choice, "sepsis")
    settle(window.session)
    fields = [field for field in dialog.form.label_rules.fields if field.isVisible()]
    shown = {field.caption.text(): field.choice.currentText() for field in fields}
    assert shown == {"sepsis": "The positive class", "unsure": "Among the negatives", "well": "Among the negatives"}
    while dialog.outcome.answers:
        click(dialog.outcome.answers[0])
        settle(window.session)
    read = set(dialog.outcome.notices)
    click(dialog.open_button)
    settle(window.session)
    assert window.session.analysis and read and read.isdisjoint(window.messages.texts)


def test_grouping_opens_the_groups_with_their_rates(clinic, settle):
    group = clinic.workspace.sources.sections[0].group
    choose(group, group.itemText(1))
    settle(clinic.session)
    view = clinic.workspace.drawer.pages["groups"].blocks["groups"].view
    assert view.isVisible()
    for sensitivity, tp, fn in columns_on_screen(view, "sensitivity", "tp", "fn"):
        assert sensitivity == f"{int(tp) / (int(tp) + int(fn)):.3f}"


def test_a_click_on_a_fixed_rate_moves_the_threshold_there(clinic, settle):
    press(clinic, Qt.Key.Key_3, CONTROL)
    settle(clinic.session)
    rates = clinic.workspace.plots.rates
    sensitivity = rates.text_at(1, 1)
    click_row(rates, 1)
    settle(clinic.session)
    counts = matrix_on_screen(clinic)
    assert clinic.session.settings.cutoff == "max-fpr=0.01" and counts["fp"] <= 1
    assert sensitivity == f"{counts['tp'] / 89:.3f}"


def test_the_copy_button_copies_the_rule_and_the_tables(clinic, settle):
    type_into(clinic.workspace.readout.threshold.box, "0.5")
    menus = {action.text(): action.menu() for action in clinic.commands.copies.menu().actions()}
    for title, place, wanted in (
        ("Copy the rule", 1, "score >= 0.5"),
        ("Copy a table", list(TABLES).index("summary"), "\t89\t151\t"),
    ):
        menus[title].aboutToShow.emit()
        menus[title].actions()[place].trigger()
        settle(clinic.session)
        assert wanted in QGuiApplication.clipboard().text()


def test_a_link_in_the_manual_lands_on_its_heading(window):
    window.show_manual()
    manual = window.findChild(ManualDialog)
    manual.page.anchorClicked.emit(QUrl("methods.md#choosing-a-threshold"))
    top = manual.page.cursorForPosition(manual.page.rect().topLeft() + manual.page.rect().center() / 30)
    assert top.block().text() == "Choosing a threshold"

import gc
import threading
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QWidget

from app.shell.theme import theme
from app.shell.window import MainWindow
from roccore.analysis import Analyzer
from roccore.present.plot.palette import DARK
from roccore.tasks import checkpoint, stage
from tests.app.driving import (
    CONTROL,
    answer_file_dialog,
    choose,
    click,
    drag,
    drop,
    matrix_on_screen,
    open_dialog,
    open_tab,
    press,
    table_on_screen,
    tabs_that_apply,
    type_into,
)
from tests.support import CASES, CLINIC, WORKED_EXAMPLE, read_rows, recount

Key = Qt.Key


@pytest.fixture
def example(window, load):
    load(window.session, WORKED_EXAMPLE)
    return window


@pytest.fixture
def clinic(window, load):
    load(window.session, CLINIC)
    return window


def threshold_box(window):
    return window.workspace.readout.threshold.box


def score_rows(window):
    return window.workspace.sources.sections[0].scores.rows


@pytest.mark.parametrize(("index", "auc"), [(0, "0.750"), (1, "0.9")])
def test_the_empty_window_offers_samples(window, settle, index, auc):
    assert window.welcome.isVisible() and not window.commands.by_key["export"].isEnabled()
    click(window.welcome.samples[index])
    settle(window.session)
    assert not window.welcome.isVisible() and window.commands.by_key["export"].isEnabled()
    assert score_rows(window)[window.session.analysis.active.key.score].auc.text().startswith(auc)


def test_a_file_opens_by_dialog_and_then_from_the_recent_list(window, settle, qtbot):
    click(window.welcome.open)
    answer_file_dialog(window, CLINIC)
    settle(window.session)
    assert window.windowTitle() == "clinic.csv[*] – ROC Explorer"
    qtbot.waitUntil(window.isActiveWindow)
    press(window, Key.Key_W, CONTROL)
    assert [link.text() for link in window.welcome.earlier] == ["Continue with clinic.csv", "clinic.csv"]
    click(window.welcome.earlier[1])
    settle(window.session)
    assert matrix_on_screen(window) == {"tp": 71, "fn": 18, "fp": 18, "tn": 133}


def test_a_file_opens_by_drop_and_by_paste(window, settle):
    drop(window, CLINIC)
    settle(window.session)
    assert window.session.analysis.active.dataset.name == "clinic.csv"
    QGuiApplication.clipboard().setText("ill\tvalue\nyes\t3\nno\t1\nno\t2\n")
    press(window, Key.Key_V, CONTROL)
    settle(window.session)
    assert matrix_on_screen(window) == {"tp": 1, "fn": 0, "fp": 0, "tn": 2}


def test_opening_a_file_again_reads_what_it_holds_now(window, settle, tmp_path):
    path = tmp_path / "live.csv"
    for negatives in (1, 2):
        path.write_text("label,score\n1,0.9\n" + "0,0.1\n" * negatives)
        drop(window, path)
        settle(window.session)
        assert matrix_on_screen(window)["tn"] == negatives


def test_keys_walk_the_worked_example(example):
    seen = []
    for key in (Key.Key_Home, *[Key.Key_Right] * 5):
        press(example, key)
        seen.append((threshold_box(example).text(), *map(matrix_on_screen(example).get, ("tp", "fp", "tn", "fn"))))
    last = ("0.1", 2, 2, 0, 0)
    assert seen == [("inf", 0, 0, 2, 2), ("0.8", 1, 0, 2, 1), ("0.4", 1, 1, 1, 1), ("0.35", 2, 1, 1, 0), last, last]


def test_only_the_cells_that_change_are_highlighted(example):
    cells = example.workspace.readout.matrix.matrix.cells
    assert not any(cell.change for cell in cells.values())
    press(example, Key.Key_Right)
    assert {key: cell.change for key, cell in cells.items()} == {"tp": 0, "fn": 0, "fp": 1, "tn": -1}


def test_a_typed_threshold_is_kept_and_a_wrong_one_explained(example):
    panel = example.workspace.readout.threshold
    type_into(panel.box, "0,37")
    assert (panel.box.text(), panel.rule.currentIndex()) == ("0.37", -1)
    type_into(panel.box, "high")
    assert panel.box.text() == "0.37" and "not a number" in panel.remark.text()
    assert matrix_on_screen(example) == {"tp": 1, "fn": 1, "fp": 1, "tn": 1}


def test_copy_gives_the_operating_point(example):
    press(example, Key.Key_C, CONTROL)
    header, values = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert header[:7] == ["threshold", "tp", "fp", "tn", "fn", "tpr", "fpr"]
    assert list(map(float, values[:7])) == [0.8, 1, 0, 2, 1, 0.5, 0]


def test_a_drag_is_one_undo_step(clinic):
    start = matrix_on_screen(clinic)
    drag(clinic.workspace.plots.plot, (0.3, 0.7), (0.4, 0.3), (0.6, 0.1))
    dragged = matrix_on_screen(clinic)
    assert start != dragged == recount(read_rows(CLINIC), "disease", "1", "risk", float(threshold_box(clinic).text()))
    press(clinic, Key.Key_Z, CONTROL)
    assert matrix_on_screen(clinic) == start and not clinic.session.can_undo
    press(clinic, Key.Key_Y, CONTROL)
    assert matrix_on_screen(clinic) == dragged


def test_guesses_are_shown_and_change_in_place(clinic, settle):
    section = clinic.workspace.sources.sections[0]
    assert (section.truth.currentText(), section.positive.currentText()) == ("disease", "1")
    choose(section.positive, "0")
    settle(clinic.session)
    assert section.classes.text() == "151 positive · 89 negative"
    assert score_rows(clinic)["risk"].auc.text() == "0.093"


def test_scores_overlay_and_one_is_active(clinic, settle):
    rows = score_rows(clinic)
    assert (rows["albumin"].auc.text(), rows["albumin"].missing.text()) == ("0.295", "· 14 left out")
    click(rows["marker"].swatch)
    click(rows["rating"].name)
    settle(clinic.session)
    assert [result.name for result in clinic.session.analysis.results] == ["risk", "marker", "rating"]
    assert matrix_on_screen(clinic) == {"tp": 52, "fn": 37, "fp": 11, "tn": 140}


def test_a_backwards_score_is_flipped_with_one_click(window, load, settle, tmp_path):
    header, *rows = (CASES / "backwards.csv").read_text().splitlines()
    (tmp_path / "many.csv").write_text("\n".join([header, *rows * 20]))
    load(window.session, tmp_path / "many.csv")
    assert "runs backwards (AUC" in window.messages.texts[0]
    assert window.messages.height() < 60
    click(window.messages.messages[0].fixes[0])
    settle(window.session)
    assert (score_rows(window)["score"].auc.text(), window.messages.texts) == ("0.750", [])
    assert window.workspace.readout.threshold.operator.text() == "≤"


@pytest.mark.parametrize(("name", "words"), [("empty.csv", "empty"), ("one_class.csv", "class"), ("gone.csv", "gone")])
def test_a_file_that_fails_leaves_the_analysis(clinic, settle, name, words):
    before = clinic.session.analysis
    drop(clinic, CASES / name)
    settle(clinic.session)
    assert clinic.session.analysis is before and words in clinic.messages.texts[0]
    assert clinic.workspace.sources.isEnabled() and open_dialog(clinic) is None


def test_an_unsafe_guess_is_asked_about(window, settle):
    drop(window, CASES / "unclear_labels.csv")
    settle(window.session)
    assert window.session.analysis is None and type(open_dialog(window)).__name__ == "ImportDialog"


def test_loading_shows_progress_and_can_be_cancelled(clinic, settle, qtbot, monkeypatch):
    def endless(self, settings):
        stage("Reading")
        while not threading.Event().wait(0.002):
            checkpoint(0.25)

    before = clinic.session.analysis
    monkeypatch.setattr(Analyzer, "run", endless)
    drop(clinic, WORKED_EXAMPLE)
    qtbot.waitUntil(lambda: clinic.status.progress.isVisible() and clinic.status.progress.bar.value() == 250)
    click(clinic.status.cancel)
    settle(clinic.session)
    assert clinic.session.analysis is before and not clinic.status.progress.isVisible()
    assert clinic.workspace.sources.isEnabled()


def test_an_unexpected_error_shows_a_message_and_keeps_the_analysis(clinic, settle, qtbot, monkeypatch):
    before = clinic.session.analysis
    monkeypatch.setattr(Analyzer, "run", lambda self, settings: 1 / 0)
    with qtbot.captureExceptions():  # the fixture raises what a job raised
        drop(clinic, WORKED_EXAMPLE)
        settle(clinic.session)
    assert clinic.session.analysis is before and "ZeroDivisionError" in clinic.messages.texts[0]
    assert clinic.workspace.sources.isEnabled()


def test_closing_gives_the_data_back_and_can_be_undone(clinic, settle):
    for key in tabs_that_apply(clinic):
        open_tab(clinic, key)
        settle(clinic.session)
    click(clinic.workspace.readout.matrix.matrix.cells["fp"])
    settle(clinic.session)
    result = clinic.session.analysis.active
    alive = [weakref.ref(each) for each in (result.curve, result.curve.positive, result.dataset.table)]
    del result
    press(clinic, Key.Key_W, CONTROL)
    settle(clinic.session)
    gc.collect()
    assert [each() for each in alive] == [None] * 3
    press(clinic, Key.Key_Z, CONTROL)
    settle(clinic.session)
    assert matrix_on_screen(clinic)["tp"] == 71


def test_layout_is_remembered(clinic, load):
    open_tab(clinic, "measures")
    clinic.workspace.drawer.tabs.setFocus()
    press(clinic, Key.Key_Up)
    height = clinic.workspace.drawer.height()
    clinic.workspace.columns.setSizes([300, 560, 420])
    widths = clinic.workspace.columns.sizes()
    clinic.close()
    second = MainWindow()
    second.resize(clinic.size())
    second.show()
    load(second.session, CLINIC)
    assert (second.workspace.drawer.current, second.workspace.columns.sizes()) == (None, widths)
    open_tab(second, "summary")
    assert second.workspace.drawer.height() == height
    second.close()
    second.deleteLater()


def test_the_dark_theme_reaches_the_plot(clinic):
    clinic.choose_theme("dark")
    QApplication.processEvents()
    assert theme.palette is DARK
    assert clinic.workspace.plots.plot.grab().toImage().pixelColor(2, 2).name() == DARK.paper


def test_every_control_has_a_name_and_can_be_reached_by_tab(clinic, settle):
    clinic.workspace.pin()
    for key in tabs_that_apply(clinic):
        open_tab(clinic, key)
        settle(clinic.session)
        check_tab_stops(clinic)


def check_tab_stops(clinic):
    reached = set()
    for _press in range(120):
        press(clinic, Key.Key_Tab)
        reached.add(clinic.focusWidget())
    controls = {
        each
        for each in clinic.centralWidget().findChildren(QWidget)
        if each.isVisible()
        and each.isEnabled()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not each.focusProxy()
    }
    assert controls <= reached
    assert [
        each for each in controls if not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
    ] == []


def test_names_stay_text(window, load, settle, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("label,<b>x</b> & y\n0,1\n1,2\n0,3\n1,0\n")
    load(window.session, path)
    for key in tabs_that_apply(window):
        open_tab(window, key)
        settle(window.session)
    named = [label for label in window.findChildren(QLabel) if "<b>" in label.text()]
    assert named and all(label.textFormat() == Qt.TextFormat.PlainText for label in named)
    assert not any("<b>" in each.toolTip() for each in window.findChildren(QWidget))
    assert "<b>x</b> && y" in window.status.account.text()


def test_it_fits_a_small_screen_with_long_names(window, load, tmp_path):
    path = tmp_path / ("a very long file name " * 8 + ".csv")
    path.write_text(f"{'真实的诊断结果' * 20},{'score_' * 60}\n0,1\n1,2\n0,3\n1,0\n", encoding="utf-8")
    load(window.session, path)
    window.workspace.show_rows("fp")
    QApplication.processEvents()
    assert window.size().toTuple() == (1280, 720)
    assert all(combo.width() < 300 for combo in window.findChildren(QComboBox) if combo.isVisible())
    assert table_on_screen(window.workspace.readout.measures.table.view)[0][0] == "Sensitivity (recall)"

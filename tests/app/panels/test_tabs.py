import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.app.driving import (
    CONTROL,
    answer_file_dialog,
    choose,
    click,
    click_row,
    columns_on_screen,
    drag,
    matrix_on_screen,
    open_tab,
    press,
    table_on_screen,
    tabs_that_apply,
    type_into,
)
from tests.support import CLINIC, REFERENCE, WORKED_EXAMPLE, read_rows, recount


@pytest.fixture
def marker(window, load):
    load(window.session, CLINIC, scores=("marker",), threshold="4")
    return window


def test_measures_have_the_intervals_of_epir(marker, settle):
    main = marker.workspace.readout.measures.table.view
    assert table_on_screen(main)[0] == ["Sensitivity (recall)", "0.674", "0.571 – 0.763"]
    assert "recall" in main.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    every = open_tab(marker, "measures").blocks["measures"].view
    settle(marker.session)
    assert ["LR+", "3.284", "2.325 – 4.639"] in columns_on_screen(every, "measure", "value", "low")
    choose(open_tab(marker, "summary").controls.proportions, "Clopper-Pearson")
    settle(marker.session)
    assert table_on_screen(main)[0][2] == "0.567 – 0.770"


def test_an_undefined_measure_says_why(marker):
    press(marker, Qt.Key.Key_Home)
    block = marker.workspace.readout.measures.table
    assert table_on_screen(block.view)[2][1] == "undefined" and "Nothing is called positive" in block.note.text()


def test_auc_and_partial_auc_match_proc(marker, settle):
    panel = open_tab(marker, "summary")
    choose(panel.controls.focus, "over specificity")
    settle(marker.session)
    rows = {row[0]: row[1:] for row in table_on_screen(panel.blocks["area"].view)}
    assert rows["Classic DeLong"] == ["0.825", "0.772 – 0.877"]
    assert (rows["Partial AUC"][0], rows["Partial AUC, McClish"][0]) == ("0.090", "0.695")


def test_a_limit_is_met_and_a_guarantee_says_how_many_rows_it_needs(window, load, settle):
    load(window.session, CLINIC)
    panel = window.workspace.readout.threshold
    choose(panel.rule, "FPR at most")
    settle(window.session)
    click(panel.guarantee)
    settle(window.session)
    assert "299" in window.messages.texts[0] and not panel.guarantee.isChecked()
    type_into(panel.limit, "5")
    settle(window.session)
    assert (matrix_on_screen(window)["tp"], window.messages.texts) == (54, [])
    click(panel.guarantee)
    settle(window.session)
    assert matrix_on_screen(window)["fp"] <= 2


def test_costs_and_prevalence_move_the_optimum_and_ppv(marker, settle):
    panel = open_tab(marker, "costs")
    type_into(panel.false_negative, "10")
    click(panel.cheapest)
    settle(marker.session)
    rows, cells = read_rows(CLINIC), matrix_on_screen(marker)
    every = [recount(rows, "disease", "1", "marker", float(row["marker"])) for row in rows]
    assert cells["fp"] + 10 * cells["fn"] == min(each["fp"] + 10 * each["fn"] for each in every)
    click(panel.other_prevalence)
    settle(marker.session)
    type_into(panel.prevalence, "20")
    settle(marker.session)
    cells = matrix_on_screen(marker)
    hits, alarms = 0.2 * cells["tp"] / 89, 0.8 * cells["fp"] / 151
    assert table_on_screen(marker.workspace.readout.measures.table.view)[2][1] == f"{hits / (hits + alarms):.3f}"


def test_curves_are_compared_and_the_table_copies(marker, settle):
    assert "comparisons" not in tabs_that_apply(marker)
    click(marker.workspace.sources.sections[0].scores.rows["risk"].swatch)
    settle(marker.session)
    view = open_tab(marker, "comparisons").blocks["comparisons"].view
    settle(marker.session)
    assert columns_on_screen(view, "a", "b", "p") == [["marker", "risk", "0.0061"]]
    view.setFocus()
    press(marker, Qt.Key.Key_C, CONTROL)
    assert "\t-2.741424541" in QGuiApplication.clipboard().text()


def test_mcnemar_shows_no_old_numbers_during_a_drag(window, load, settle):
    load(window.session, CLINIC, scores=("risk", "marker"))
    view, plot = open_tab(window, "comparisons").blocks["mcnemar"].view, window.workspace.plots.plot
    settle(window.session)
    before = table_on_screen(view)[-1]
    drag(plot, (0.6, 0.1), (0.7, 0.1), release=False)
    assert table_on_screen(view)[-1][3:] == ["…"] * 3
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
    settle(window.session)
    assert table_on_screen(view)[-1] != before and table_on_screen(view)[-1][3].isdigit()


def test_three_classes_are_summarised(window, load, settle):
    load(window.session, REFERENCE / "three_classes.csv")
    panel = open_tab(window, "multiclass")
    settle(window.session)
    assert table_on_screen(panel.blocks["multiclass"].view)[2] == ["Hand and Till's M", "0.867"]


def test_groups_follow_the_threshold(marker, settle):
    assert "groups" not in tabs_that_apply(marker)
    choose(marker.workspace.sources.sections[0].group, "site")
    settle(marker.session)
    view = open_tab(marker, "groups").blocks["groups"].view
    type_into(marker.workspace.readout.threshold.box, "3")
    for site, tp, fn, fp, tn in columns_on_screen(view, "group", "tp", "fn", "fp", "tn"):
        counted = recount([row for row in read_rows(CLINIC) if row["site"] == site], "disease", "1", "marker", 3)
        assert dict(zip(("tp", "fn", "fp", "tn"), map(int, (tp, fn, fp, tn)), strict=True)) == counted


def test_a_frozen_threshold_stays_while_the_marker_moves(window, load, settle, tmp_path):
    new = tmp_path / "new.csv"
    new.write_text("label,score\n1,0.9\n2,0.85\n2,0.5\n1,0.2\n1,0.1\n")
    load(window.session, WORKED_EXAMPLE)
    page = open_tab(window, "validation")
    panel = page.controls
    click(panel.choose)
    answer_file_dialog(window, new)
    settle(window.session)
    assert table_on_screen(page.blocks["validation"].view)[0][:2] == ["Sensitivity (recall)", "0.500"]

    def on_new_data():
        return [cell.text() for cell in panel.matrices[1].cells.values()]

    click(panel.freeze)
    settle(window.session)
    type_into(window.workspace.readout.threshold.box, "0.4")
    assert on_new_data() == ["1", "1", "1", "2"]
    click(panel.freeze)
    settle(window.session)
    assert on_new_data() == ["2", "0", "1", "2"]


def test_pins_are_named_compared_revisited_and_removed(marker, settle):
    press(marker, Qt.Key.Key_D, CONTROL)
    panel = open_tab(marker, "pins").controls
    type_into(panel.name, "usual")
    type_into(marker.workspace.readout.threshold.box, "2")
    click(panel.add)
    assert columns_on_screen(panel.table, "pin", "threshold", "sensitivity") == [
        ["usual", "4", "0.674"],
        ["Pin 1", "2", "0.989"],
    ]
    click_row(panel.table, 0)
    settle(marker.session)
    assert matrix_on_screen(marker)["tp"] == 60
    click(panel.remove)
    assert [row[0] for row in table_on_screen(panel.table)] == ["Pin 1"]


def test_the_working_has_the_present_numbers(window, load):
    load(window.session, WORKED_EXAMPLE, threshold="0.4")
    panel = open_tab(window, "working")
    assert " ".join(panel.formulas[0].text().split()) == "FPR = FP / (FP + TN) = 1 / (1 + 1) = 0.5"
    assert panel.scores.accessibleDescription() == "0.8 TP\n0.4 FP\nscore ≥ 0.4\n0.35 FN\n0.1 TN"


def test_play_visits_every_point_as_one_undo_step(window, load, qtbot, monkeypatch):
    monkeypatch.setattr("app.panels.results.working._SLOWEST_STEP_MS", 1)
    load(window.session, WORKED_EXAMPLE, threshold="0.4")
    session, visited = window.session, []
    session.moved.connect(lambda: visited.append(session.analysis.operating.threshold_text))
    with qtbot.waitSignal(session.settled):
        click(open_tab(window, "working").play)
    assert visited == ["inf", "0.8", "0.4", "0.35", "0.1"]
    session.undo()
    assert visited[-1] == "0.4" and not session.can_undo


def test_during_a_sweep_the_curve_ends_at_the_marker(window, load):
    load(window.session, WORKED_EXAMPLE)
    plot, panel = window.workspace.plots.plot, open_tab(window, "working")

    def curve_end():
        (line,) = (layer for layer in (*plot.figure.layers, *plot.moving) if getattr(layer, "name", "") == "score")
        return line.x[-1], line.y[-1]

    click(panel.play)
    for _step in range(2):
        panel._advance()
    assert curve_end() == (0.5, 0.5)
    click(panel.play)
    assert curve_end() == (1, 1)

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from roccore.resources import resource
from roccore.settings import File, Settings, Source
from tests.app.driving import LEFT, PLAIN, choose, click, matrix_on_screen, open_dialog

COHORT = resource("samples", "synthetic-cohort.csv")


@pytest.fixture
def section(window, load):
    load(window.session, COHORT, label="advanced", scores=("enzyme",))
    return window.workspace.sources.sections[0]


def from_menu(section, text):
    click(section.more)
    action = next(action for action in section.menu.actions() if action.text() == text)
    click(section.menu, section.menu.actionGeometry(action).center())
    return open_dialog(section.window())


def tick(dialog, value):
    [item] = dialog.ticks.findItems(value, Qt.MatchFlag.MatchExactly)
    click(dialog.ticks.viewport(), QPoint(10, dialog.ticks.visualItemRect(item).center().y()))


def drag_between(histogram, low, high):
    edges = histogram.summary.edges
    start, end = (QPoint(round(histogram.x_of(edges.index(edge or edges[-1]))), 40) for edge in (low, high))
    QTest.mousePress(histogram, LEFT, PLAIN, start)
    QTest.mouseMove(histogram, end)
    QTest.mouseRelease(histogram, LEFT, PLAIN, end)


def test_a_truth_is_ticked_and_a_filter_dragged_then_removed_and_undone(window, section, settle):
    session, frame = window.session, pd.read_csv(COHORT)
    dialog = from_menu(section, "Truth from a condition…")
    choose(dialog.column, "stage")
    settle(session)
    assert not dialog.apply.isEnabled()
    tick(dialog, "3")
    tick(dialog, "4")
    settle(session)
    assert dialog.counts.text() == "159 rows positive · 261 negative"
    click(dialog.apply)
    settle(session)
    assert section.truth.currentText() == "stage = 3, 4" and not section.positive.isVisible()

    dialog = from_menu(section, "Only some rows…")
    choose(dialog.column, "age")
    settle(session)
    drag_between(dialog.histogram, "40", "60")
    assert str(dialog.condition) == "age=40..60"
    drag_between(dialog.histogram, "40", None)
    settle(session)
    kept = frame[frame.age >= 40]
    assert dialog.counts.text().startswith(f"{len(kept)} rows meet it")
    click(dialog.apply)
    settle(session)
    cells = matrix_on_screen(window)
    assert (cells["tp"] + cells["fn"], sum(cells.values())) == ((kept.stage >= 3).sum(), len(kept))

    click(section.rows["Only some rows…"].fields[0].remove)
    settle(session)
    assert sum(matrix_on_screen(window).values()) == len(frame)
    session.undo()
    settle(session)
    assert section.rows["Only some rows…"].fields[0].words.text() == "age ≥ 40"


def test_a_filter_that_leaves_one_class_keeps_the_last_result(window, section, settle):
    before = matrix_on_screen(window)
    dialog = from_menu(section, "Only some rows…")
    choose(dialog.column, "stage")
    settle(window.session)
    tick(dialog, "4")
    settle(window.session)
    click(dialog.apply)
    settle(window.session)
    assert matrix_on_screen(window) == before and not window.session.settings.sources[0].where
    assert "stage = 4" in window.messages.texts[0]


def test_the_editor_asks_for_the_order_of_day_and_month(window, load, settle, tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text("label,score,seen\n0,.1,01/02/2024\n1,.8,01/03/2024\n0,.3,02/01/2024\n1,.6,03/01/2024\n")
    load(window.session, path)
    dialog = from_menu(window.workspace.sources.sections[0], "Only some rows…")
    choose(dialog.column, "seen")
    settle(window.session)
    assert "day first or the month first" in dialog.counts.text()
    click(dialog.date_orders[0])
    settle(window.session)
    drag_between(dialog.histogram, "2024-01-20", None)
    settle(window.session)
    click(dialog.apply)
    settle(window.session)
    assert window.session.analysis.active.sample.all_scores[
        window.session.analysis.active.sample.selection
    ].tolist() == [0.1, 0.8]


def test_the_import_dialog_offers_a_condition_where_no_column_is_a_truth(window, settle, tmp_path):
    path = tmp_path / "measured.csv"
    pd.read_csv(COHORT)[["antigen", "enzyme"]].to_csv(path, index=False)
    window.session.open(Settings((Source(File(str(path))),)))
    settle(window.session)
    importing = open_dialog(window)
    click(importing.outcome.answers[-1])
    dialog = open_dialog(importing)
    choose(dialog.column, "antigen")
    settle(window.session)
    QTest.keyClicks(dialog.value, "12")
    settle(window.session)
    click(dialog.apply)
    settle(window.session)
    click(importing.open_button)
    settle(window.session)
    sample = window.session.analysis.active.sample
    assert (sample.score, sample.positives) == ("enzyme", (pd.read_csv(path).antigen >= 12).sum())

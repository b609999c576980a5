"""A whole clinical question with the mouse, from the file to the reopened project."""

import shutil

import pandas as pd
from PySide6.QtCore import QTimer

from tests.app.dialogs.test_condition_editor import drag_between, from_menu, tick
from tests.app.driving import answer_file_dialog, choose, click, drop, matrix_on_screen, open_dialog, table_on_screen
from tests.support import REFERENCE, WORKED_EXAMPLE, recount


def test_stage_age_cohort_and_sex_are_saved_and_reopened(window, settle, load, tmp_path):
    session, path = window.session, shutil.copy(REFERENCE / "cohort.csv", tmp_path)

    def answer(dialog, column, *values):
        choose(dialog.column, column)
        settle(session)
        for value in values:
            tick(dialog, value)
        if not values:
            drag_between(dialog.histogram, "40", None)
        settle(session)
        click(dialog.apply)
        settle(session)

    def on_screen():
        page = window.workspace.drawer.pages["validation"]
        matrices = [{key: cell.count for key, cell in each.cells.items()} for each in page.controls.matrices]
        return matrices, matrix_on_screen(window), table_on_screen(page.blocks["holdout"].view)

    drop(window, path)
    settle(session)
    importing = open_dialog(window)
    assert [button.text() for button in importing.outcome.answers] == ["relapse", "advanced"]
    click(importing.form.condition)
    answer(open_dialog(importing), "stage", "3", "4")
    assert importing.form.truth.choice.currentText() == "stage = 3, 4" and not importing.form.positive.isVisible()
    assert [count.text() for count in importing.outcome.counts] == ["159 positive", "261 negative"]
    click(importing.open_button)
    settle(session)
    section = window.workspace.sources.sections[0]
    answer(from_menu(section, "Only some rows…"), "age")
    answer(from_menu(section, "Develop on some rows…"), "cohort", "derivation")
    choose(section.group, "sex")
    settle(session)
    assert section.rows["Develop on some rows…"].fields[0].words.shown_text() in ("cohort = derivation", "derivation")

    frame = pd.read_csv(path).query("age >= 40").assign(late=lambda rows: (rows.stage >= 3).astype(str))
    analysis, shown = session.analysis, on_screen()

    def counted(rows):
        return recount(rows.to_dict("records"), "late", "True", "enzyme", analysis.point.threshold)

    assert shown[0] == [counted(rows) for _cohort, rows in frame.groupby("cohort")] and shown[1] == shown[0][0]
    groups = [analysis.point_of(each) for each in (*analysis.with_groups, *analysis.validation) if each.group]
    assert [{cell: getattr(point, cell) for cell in shown[1]} for point in groups] == [
        counted(rows) for _keys, rows in frame.groupby(["cohort", "sex"])
    ]

    QTimer.singleShot(0, lambda: answer_file_dialog(window, tmp_path / "study.rocproj"))  # the dialog is modal
    assert window.opener.projects.save()
    settle(session)
    load(session, WORKED_EXAMPLE)
    assert not section.analyses.isVisible() and not section.group.isVisible()
    drop(window, tmp_path / "study.rocproj")
    settle(session)
    assert session.settings == analysis.settings and on_screen() == shown

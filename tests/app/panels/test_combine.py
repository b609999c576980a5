"""Combining scores with the mouse."""

from app.dialogs.combine import CombineDialog
from tests.app.driving import click, columns_on_screen, open_tab, tabs_that_apply
from tests.support import REFERENCE, WORKED_EXAMPLE


def tick(dialog, text):
    view = dialog.columns
    [item] = (view.item(row) for row in range(view.count()) if view.item(row).text() == text)
    click(view.viewport(), view.visualItemRect(item).center())


def dialog_of(window):
    return next(each for each in window.findChildren(CombineDialog) if each.isVisible())


def test_one_score_has_nothing_to_combine(window, load):
    load(window.session, WORKED_EXAMPLE)
    assert not window.workspace.sources.sections[0].scores.combine.isVisible()


def test_a_combination_is_made_changed_removed_and_undone(window, load, settle):
    session = window.session
    load(session, REFERENCE / "cohort.csv", label="advanced", scores=("enzyme",))
    scores = window.workspace.sources.sections[0].scores
    click(scores.combine)
    dialog = dialog_of(window)
    assert not dialog.confirm.isEnabled()
    tick(dialog, "antigen")
    tick(dialog, "sex (categories)")
    click(dialog.confirm)
    settle(session)
    assert session.analysis.active.name == "model"
    assert scores.rows["model"].direction.text() == "3 combined, cross-validated"

    page = open_tab(window, "model")
    settle(session)
    terms = [term for (term,) in columns_on_screen(page.blocks["terms"].view, "term")]
    assert terms == ["enzyme", "antigen", "sex: male against female", "Intercept"]

    rows = open_tab(window, "rows").model
    settle(session)
    row, column = int(rows.rows[0]), rows.first_file_column
    assert (rows.heading(column), float(rows.text(row, column))) == (
        "model",
        session.analysis.active.sample.all_scores[row],
    )

    click(scores.rows["model"].direction)
    tick(dialog_of(window), "antigen")
    click(dialog_of(window).confirm)
    settle(session)
    assert session.settings.sources[0].combinations == {"model": ("enzyme", "sex")}
    row = int(rows.rows[0])
    assert float(rows.text(row, column)) == session.analysis.active.sample.all_scores[row]

    click(scores.rows["model"].direction)
    click(dialog_of(window).remove)
    settle(session)
    assert "model" not in scores.rows and "model" not in tabs_that_apply(window)
    session.undo()
    settle(session)
    assert session.analysis.active.name == "model"

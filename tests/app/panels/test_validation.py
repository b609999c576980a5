import pandas as pd

from tests.app.dialogs.test_condition_editor import from_menu, tick
from tests.app.driving import choose, click, columns_on_screen, drag, matrix_on_screen
from tests.support import REFERENCE, WORKED_EXAMPLE, read_rows, recount

COHORT = REFERENCE / "cohort.csv"


def test_both_matrices_and_the_table_follow_a_drag(window, load, settle):
    session = window.session
    load(session, COHORT, label="advanced", scores=("enzyme",))
    dialog = from_menu(window.workspace.sources.sections[0], "Develop on some rows…")
    choose(dialog.column, "cohort")
    settle(session)
    tick(dialog, "derivation")
    settle(session)
    click(dialog.apply)
    settle(session)
    assert window.workspace.drawer.current == "validation" and session.analysis.point.threshold == 18.1
    page = window.workspace.drawer.pages["validation"]
    assert [name.text() for name in page.controls.names] == ["Development", "Validation"]

    drag(window.workspace.plots.plot, (0.4, 0.4), (0.6, 0.1), release=False)
    threshold = session.analysis.point.threshold
    assert session.dragging and threshold != 18.1
    sides = [[row for row in read_rows(COHORT) if row["cohort"] == name] for name in ("derivation", "validation")]
    counts = [recount(rows, "advanced", "1", "enzyme", threshold) for rows in sides]
    assert [{key: cell.count for key, cell in each.cells.items()} for each in page.controls.matrices] == counts
    assert matrix_on_screen(window) == counts[0]
    assert columns_on_screen(page.blocks["holdout"].view, "auc", "sensitivity") == [
        [auc, f"{each['tp'] / (each['tp'] + each['fn']):.3f}"]
        for auc, each in zip(("0.782", "0.789"), counts, strict=True)
    ]


def test_a_column_named_as_a_fold_is_offered_and_the_choice_can_be_undone(window, load, settle):
    session, path = window.session, REFERENCE / "long_folds.csv"
    load(session, WORKED_EXAMPLE)
    assert not window.workspace.sources.sections[0].rows["Cross-validation folds…"].isVisible()
    load(session, path)
    row = window.workspace.sources.sections[0].rows["Cross-validation folds…"]
    click(row.offer)
    settle(session)
    assert window.workspace.drawer.current == "folds" and row.column.currentText() == "fold"
    blocks = window.workspace.drawer.pages["folds"].blocks
    assert columns_on_screen(blocks["folds"].view, "curve", "mean", "sd")[1] == ["linear", "0.811", "0.064"]
    positives = pd.read_csv(path).query("model == 'forest'").groupby("fold").label.sum()
    assert columns_on_screen(blocks["each-fold"].view, "positives") == [[str(count)] for count in positives]
    session.undo()
    settle(session)
    assert row.offer.isVisible() and not row.column.isVisible()

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu


def pick(qtbot, choice, text):
    qtbot.mouseClick(choice, Qt.MouseButton.LeftButton)
    view = choice.view()
    index = view.model().index(choice.findText(text), 0)
    view.scrollTo(index)
    view.setCurrentIndex(index)
    qtbot.keyClick(view, Qt.Key.Key_Return)


def test_requirements_are_added_changed_and_removed(window, qtbot, load, settle, tmp_path):
    (path := tmp_path / "rows.csv").write_text("y,s\n" + "".join(f"{n % 2},{n + 30 * (n % 2)}\n" for n in range(60)))
    session, drawer = window.session, window.workspace.drawer
    load(session, path, label="y", scores=("s",))
    drawer.fill_menu(menu := QMenu(window))
    next(action for action in menu.actions() if action.text() == "Release gate").trigger()
    settle(session)
    page = drawer.pages["gate"]
    controls, view = page.controls, page.blocks["requirements"].view
    assert view.sheet.title.startswith("Passed")

    qtbot.mouseClick(controls.add, Qt.MouseButton.LeftButton)
    pick(qtbot, controls.rows[1].measure, "Specificity")
    session.move_to(0)
    settle(session)
    assert session.settings.requirements == ("auc.low>0.5", "specificity>=0.8")
    assert view.sheet.keyed_rows()[0] == ["specificity>=0.8", "s", 0, "no"]

    qtbot.mouseClick(controls.copy, Qt.MouseButton.LeftButton)
    settle(session)
    assert "| Specificity ≥ 0.8 | s | 0.000 | NOT MET |" in QGuiApplication.clipboard().text()

    qtbot.mouseClick(controls.rows[0].remove, Qt.MouseButton.LeftButton)
    assert session.settings.requirements == ("specificity>=0.8",)
    session.undo()
    assert len(session.settings.requirements) == 2


def test_the_export_dialog_previews_the_markdown(window, qtbot, load, tmp_path):
    from app.dialogs.export.dialog import ExportDialog

    (path := tmp_path / "rows.csv").write_text("y,s\n0,1\n0,3\n1,2\n1,4\n")
    load(window.session, path, label="y", scores=("s",))
    dialog = ExportDialog(window.session, window, page="markdown")
    dialog.open()
    qtbot.waitUntil(lambda: "| s | 4 | 0.750" in dialog.page.text.toPlainText())
    assert dialog.page.file_name[1] == ".md"
    dialog.reject()

from functools import partial
from pathlib import Path

import docx
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QTextDocument, QTextTable

from app.dialogs.export.dialog import ExportDialog
from roccore.analysis import named
from roccore.export.tables.text import as_rich_text
from roccore.present.sheet import Field, Sheet
from tests.app.driving import answer_file_dialog, click, open_tab

CLINIC = Path(__file__).parents[2] / "reference" / "clinic.csv"


def pasted(html):
    document = QTextDocument()
    document.setHtml(html)
    return document


def test_copy_for_word_gives_a_table_and_plain_text(window, load, settle):
    load(window.session, CLINIC, label="disease", scores=("risk", "marker"))
    open_tab(window, "comparisons")
    settle(window.session)
    click(window.workspace.drawer.copy_for_word)
    data = QGuiApplication.clipboard().mimeData()
    document = pasted(data.html())
    tables = [frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)]
    assert tables[0].cellAt(1, 1).firstCursorPosition().block().text() == "marker"
    assert "Curve A\tCurve B" in data.text()


def test_copied_names_stay_text(qapp):
    name = '<img src="x">&amp;'
    sheet = Sheet("a", name, [Field("a", name)], [[name]], name)
    assert pasted(as_rich_text(sheet).html).toPlainText().count(name) == 4


def test_the_ticked_analyses_are_saved(window, load, settle, tmp_path):
    session = window.session
    load(session, CLINIC, label="disease", scores=("risk",))
    session.edit(partial(named.duplicated, name="Second look"))
    window.show_export("word")
    settle(session)
    dialog = window.findChild(ExportDialog)
    first, second = dialog.page.analyses.values()
    assert "Second look" in dialog.page.text.toPlainText()
    click(first, QPoint(8, first.height() // 2))
    settle(session)
    assert not second.isEnabled()
    assert "Second look" not in dialog.page.text.toPlainText()
    click(dialog.save_button)
    answer_file_dialog(dialog, tmp_path / "study.docx")
    settle(session)
    assert len(docx.Document(tmp_path / "study.docx").inline_shapes) == 1

from PySide6.QtCore import Qt

from app.dialogs.account import AccountDialog
from roccore.settings import File


def shown(qtbot, session):
    dialog = AccountDialog(session)
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog


def cells(dialog):
    table = dialog.table
    rows = [
        [table.item(row, column).text().strip() for column in range(table.columnCount())]
        for row in range(table.rowCount())
    ]
    return {row[0]: row[1:] for row in rows}


def test_rows_by_reason_and_class_with_their_lines(qtbot, session, load, settle, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("# made up\nlabel,score\n1,.9\n0,.1\n1,\n1,\n0,\n,.5\n0,.4\n0,\n")
    load(session, path, left_out=(6,))
    dialog = shown(qtbot, session)
    assert cells(dialog) == {
        "Read": ["8", "3", "4", "1"],
        "Used": ["2", "1", "1", "0"],
        "Left out": ["6", "2", "3", "1"],
        "Left out by you": ["1", "0", "1", "0"],
        "No true class": ["1", "0", "0", "1"],
        "No score": ["4", "2", "2", "0"],
        "Lines that are not rows": ["1", "", "", ""],
        "Comments": ["1", "", "", ""],
    }
    assert dialog.lines.toPlainText() == "9"
    place = dialog.table.visualItemRect(dialog.table.item(5, 0)).center()
    qtbot.mouseClick(dialog.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert dialog.lines.toPlainText() == "5–7, 10"

    qtbot.mouseClick(dialog.put_back, Qt.MouseButton.LeftButton)
    settle(session)
    assert (cells(dialog)["Used"][0], dialog.put_back.isVisible()) == ("3", False)

    session.close()
    assert not dialog.isVisible()


def test_lines_name_their_file_when_there_are_two(qtbot, session, load, tmp_path):
    (tmp_path / "a.csv").write_text("score\n.9\nNA\n.8\n")
    (tmp_path / "b.csv").write_text("score\n.1\n.2\nNA\n.3\n")
    load(session, tmp_path / "a.csv", negatives=File(str(tmp_path / "b.csv")))
    assert shown(qtbot, session).lines.toPlainText() == "a.csv: 3\nb.csv: 4"

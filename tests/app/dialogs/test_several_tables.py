"""A sheet with several tables is settled with one click."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from app.dialogs.importing.dialog import ImportDialog
from roccore.data.store import DataStore
from roccore.settings import File, Source

CASES = Path(__file__).parents[2] / "cases"


@pytest.mark.parametrize(
    ("name", "answer", "score", "positive"),
    [
        ("stacked_tables.xlsx", "Names on line 13", "Model B probability", "+"),
        ("side_by_side.xlsx", "“Retained” holds the positives", "score", "Retained"),
    ],
)
def test_one_click(qtbot, session, settle, name, answer, score, positive):
    dialog = ImportDialog(DataStore(True), Source(File(str(CASES / name))), session.jobs)
    qtbot.addWidget(dialog)
    with qtbot.waitActive(dialog):
        dialog.open()
    settle(session)
    qtbot.mouseClick(next(one for one in dialog.outcome.answers if one.text() == answer), Qt.MouseButton.LeftButton)
    settle(session)
    qtbot.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    source = DataStore().load(dialog.sources[0]).source
    assert (source.scores, source.positive) == ((score,), positive)

"""The manual in the app opens with the guides, and their pictures fit the page."""

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument

from app.dialogs.manual import ManualDialog


@pytest.mark.parametrize(
    ("row", "title", "picture"),
    [
        (0, "A diagnostic study", "study-curve"),
        (1, "Comparing models", "models-compare"),
        (2, "A verification system", "verification-det"),
    ],
)
def test_a_guide_shows_its_pictures_without_scrolling_sideways(window, qtbot, row, title, picture):
    window.show_manual()
    manual = window.findChild(ManualDialog)
    manual.contents.setCurrentRow(row)
    assert manual.page.toPlainText().startswith(title)
    for width in (1140, 800):
        manual.resize(width, 600)
        qtbot.waitUntil(lambda: manual.page.horizontalScrollBar().maximum() == 0)
        shown = manual.page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(f"images/{picture}.png"))
        assert 0.8 < shown.width() / manual.page.viewport().width() < 1

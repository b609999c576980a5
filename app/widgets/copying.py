"""The forms in which a table goes to the clipboard."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from roccore.export.tables import text
from roccore.i18n import N_
from roccore.present.sheet import Sheet

COPY_FORMS: dict[str, Callable[[Sheet], str]] = {
    N_("Copy for a spreadsheet"): text.as_tsv,
    N_("Copy for Word"): text.as_rich_text,
    N_("Copy as Markdown"): text.as_markdown,
    N_("Copy as LaTeX"): text.as_latex,
}


def copy_text(copied: str) -> None:
    data = QMimeData()
    data.setText(copied)
    if isinstance(copied, text.RichText):
        data.setHtml(copied.html)
    QGuiApplication.clipboard().setMimeData(data)

"""What the menus put on the clipboard."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from app.state.session import Session
from roccore.analysis import Analysis
from roccore.export import ExportOptions
from roccore.export.tables.text import as_tsv
from roccore.i18n import _


class Copier(QObject):
    told = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    def text(self, write: Callable[[Analysis], str]) -> None:
        if self._session.analysis:
            self._place(write(self._session.analysis))

    def table(self, key: str) -> None:
        from roccore.export.tables.write import preview

        if analysis := self._session.analysis:
            options = ExportOptions(table=key)
            self._session.jobs.submit("copy", lambda: as_tsv(preview(analysis, options)), self._place, foreground=True)

    def figure(self) -> None:
        from app.dialogs.export.preview import copy_figure

        copy_figure(self._session, self.told.emit, job="copy")

    def _place(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.told.emit(_("Copied."))

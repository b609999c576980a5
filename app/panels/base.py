"""The base of every panel that shows something of the open analysis."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.state.session import Session
from roccore.analysis import Analysis


class BasePanel(QWidget):
    """Updates with the session while visible, and once when shown, so that hidden panels do not slow a drag."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self._on_changed)
        session.moved.connect(self._on_moved)

    def show_analysis(self, analysis: Analysis) -> None:
        """Called after any change but a move of the threshold. `show_point` is called next."""

    def show_point(self, analysis: Analysis) -> None:
        """Called after every change, and at each step of a drag."""

    def forget(self) -> None:
        """Called for a change while hidden or without data. Drop curves and rows, to free their memory."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._on_changed()
            self._on_moved()

    def _on_changed(self) -> None:
        if self.session.analysis and self.isVisible():
            self.show_analysis(self.session.analysis)
        else:
            self.forget()

    def _on_moved(self) -> None:
        if self.session.analysis and self.isVisible():
            self.show_point(self.session.analysis)

"""The base of every panel that shows something of the open analysis."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.state.session import Session
from roccore.analysis import Analysis


class BasePanel(QWidget):
    """Keeps up with the session while visible, and catches up when shown. Hidden panels cost a drag nothing."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self._on_changed)
        session.moved.connect(self._on_moved)

    def show_analysis(self, analysis: Analysis) -> None:
        """Anything may have changed. `show_point` follows."""

    def show_point(self, analysis: Analysis) -> None:
        """The threshold may have moved."""

    def forget(self) -> None:
        """Let go of curves and rows: they are out of date, and their memory may be wanted back."""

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

"""The bar that marks the results as old, from the moment a file is overwritten until it is read again."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from app import widgets
from app.state.session import Session
from roccore.analysis import file_changes
from roccore.i18n import _

CHECK_EVERY_MS = 1000  # polled, since a file system's own signals miss network drives and files saved by renaming
_JOB = "outdated files"


class OutdatedBar(QFrame):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stamps: dict[str, object] = {}
        self.names: list[str] = []
        self.label = widgets.label(wrap=True)
        self.read_again = widgets.button(_("Read again"), session.reload)
        line = widgets.row(self.label, self.read_again)
        line.setContentsMargins(10, 5, 6, 5)
        line.setStretch(0, 1)
        self.setProperty("role", "problem")
        self.setLayout(line)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=CHECK_EVERY_MS)
        self._timer.timeout.connect(self._check)
        session.changed.connect(self._on_changed)
        self._on_changed()

    def stop(self) -> None:
        self._timer.stop()
        self._session.jobs.cancel(_JOB)

    def _on_changed(self) -> None:
        stamps = file_changes.stamps(self._session.analysis) if self._session.analysis else {}
        self.stop()
        if stamps != self._stamps:
            self._stamps = stamps
            self._show([])
        self._timer.start()

    def _check(self) -> None:
        if self._session.analysis and self._stamps:
            self._session.jobs.submit(_JOB, partial(file_changes.outdated_names, self._session.analysis), self._show)

    def _show(self, names: list[str]) -> None:
        self._timer.start()
        if names == self.names:
            return
        self.names = names
        self.label.setText(file_changes.outdated_notice(names) if names else "")
        self.setAccessibleName(self.label.text())
        self.setVisible(bool(names))
        self.changed.emit()

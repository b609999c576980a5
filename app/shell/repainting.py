"""Rebuilding panels and repainting them each take tens of milliseconds. The user's input gets a turn in between."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget


class LateRepaint(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._repaint)

    def postpone(self) -> None:
        """The window's next paint waits for one more turn of the event loop."""
        self._window.installEventFilter(self)
        self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.UpdateRequest

    def _repaint(self) -> None:
        self._window.removeEventFilter(self)
        QCoreApplication.postEvent(
            self._window, QEvent(QEvent.Type.UpdateRequest), Qt.EventPriority.LowEventPriority.value
        )

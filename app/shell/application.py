"""The Qt application: its names, looks and language, and garbage collection on the GUI thread."""

import ctypes
import gc
import sys

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from app.shell import language
from app.shell.theme import theme
from app.state import preferences
from roccore.resources import resource
from roccore.version import VERSION

_COLLECT_MS = 2000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_TURN_SECONDS = 0.0003  # a frame takes the interpreter back from a worker many times, and waits this long for each


class Application(QApplication):
    file_opened = Signal(list)  # macOS sends a double-clicked file as an event, not as an argument

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        sys.setswitchinterval(_TURN_SECONDS)
        _let_freed_memory_go()
        self.setApplicationName("roc-explorer")
        self.setApplicationVersion(VERSION)
        self.setDesktopFileName("roc-explorer")
        self.setWindowIcon(QIcon(str(resource("icons", "roc-explorer.svg"))))
        language.speak(preferences.language())
        theme.choose(preferences.text("theme", "system"))
        timer = QTimer(self, interval=_COLLECT_MS)
        timer.timeout.connect(self._collect_if_due)
        timer.start()

    def collect_soon(self) -> None:
        QTimer.singleShot(_COLLECT_MS // 4, self, gc.collect)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit([event.file()])
            return True
        return super().event(event)

    def _collect_if_due(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)


def _let_freed_memory_go() -> None:
    """Left to itself, glibc raises these limits and keeps hundreds of megabytes of a closed file for each thread."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 1 << 22)
        mallopt(_M_TRIM_THRESHOLD, 1 << 24)

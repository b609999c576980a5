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

_COLLECT_MS = 250
_YOUNG_OBJECTS = 30_000  # a collection walks about this many in 10 ms
_FULL_AFTER = 20  # such collections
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
        self._young = 0  # objects made since the middle generation was collected
        timer = QTimer(self, interval=_COLLECT_MS)
        timer.timeout.connect(self._collect_if_due)
        timer.start()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit([event.file()])
            return True
        return super().event(event)

    def _collect_if_due(self) -> None:
        """Often and in small amounts, as a library's import makes 100,000 objects within a second."""
        new, _middle, old = gc.get_count()
        if self._young + new > _YOUNG_OBJECTS:
            self._young = 0
            gc.collect(2 if old > _FULL_AFTER else 1)
        elif new > gc.get_threshold()[0]:
            self._young += new
            gc.collect(0)


def _let_freed_memory_go() -> None:
    """Left to itself, glibc raises these limits and keeps hundreds of megabytes of a closed file for each thread."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 1 << 22)
        mallopt(_M_TRIM_THRESHOLD, 1 << 24)

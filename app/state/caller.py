"""The Python program that opened this window with `roccore.explore`, and waits for it to close."""

import os
import sys
import threading

from app.state.session import Session
from roccore.analysis import file_changes
from roccore.export.project import handover
from roccore.settings import Settings


class Caller:
    """`handle` is the inherited file that holds the caller's data frames."""

    def __init__(self, session: Session, handle: int) -> None:
        if sys.platform == "win32":
            import msvcrt

            handle = msvcrt.open_osfhandle(handle, os.O_RDONLY)
        os.set_inheritable(handle, False)  # a browser that the window starts must not keep the data alive
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # on Windows, loading a library waits for a read of stdin to end
        line = self._input.readline()
        if not line.endswith(b"\n"):
            os._exit(1)
        threading.Thread(target=self._end_with_caller, daemon=True).start()
        self.asked = handover.read_request(line, handle)
        self._session = session
        self._shown: Settings | None = None
        self._stamps: dict[str, object] = {}
        session.moved.connect(self._note)

    def answer(self) -> None:
        """With the last analysis that was on show, even if it was closed before the window."""
        self._note()
        self._output.write(handover.answer_line(self._shown, self._stamps, self.asked))
        self._output.flush()

    def _note(self) -> None:
        if analysis := self._session.analysis:
            self._shown, self._stamps = analysis.settings, file_changes.stamps(analysis)

    def _end_with_caller(self) -> None:
        """The pipe closes however the caller ends, even in a crash."""
        os.read(self._input.fileno(), 1)
        os._exit(1)

"""Gives back the memory of closed data, if a reference cycle still holds it."""

import gc
from weakref import WeakValueDictionary

from PySide6.QtCore import QObject, QTimer

from app.state.session import Session

_AFTER_MS = 500  # by then, cancelled jobs have let go


class Leftovers(QObject):
    """A full collection walks every loaded library and stalls the window, so it runs only when it has work to do."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._shown: WeakValueDictionary[int, object] = WeakValueDictionary()
        self._timer = QTimer(self, singleShot=True, interval=_AFTER_MS)
        self._timer.timeout.connect(self._collect)
        session.changed.connect(self._note)
        session.opened.connect(self._timer.start)

    def _in_use(self) -> dict[int, object]:
        results = self._session.analysis.with_groups if self._session.analysis else ()
        return {id(part): part for result in results for part in (result.curve, *result.dataset.files)}

    def _note(self) -> None:
        self._shown.update(self._in_use())

    def _collect(self) -> None:
        for generation in (1, 2):
            if set(self._shown) - set(self._in_use()):
                gc.collect(generation)

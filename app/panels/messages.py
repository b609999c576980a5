"""Problems and notices, in place, each with its fix beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from app import widgets
from app.session import Session
from roccore.analysis import edits
from roccore.i18n import _

Fix = tuple[str, Callable[[], object]]

_MOST_NOTICES = 2


class Message(QFrame):
    def __init__(self, role: str, text: str, fix: Fix | None, dismiss: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAccessibleName(text)
        self.label = widgets.label(text, wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fix = widgets.button(*fix) if fix else None
        self.dismiss = widgets.button("✕", dismiss, "link")
        self.dismiss.setAccessibleName(_("Dismiss"))
        layout = widgets.row(*filter(None, (self.label, self.fix, self.dismiss)))
        layout.setContentsMargins(10, 5, 6, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class Messages(QWidget):
    """The latest problem stays until something works or it is dismissed. Notices come from the analysis."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._problem: tuple[str, Fix | None] | None = None
        self._remarks: list[str] = []
        self._dismissed: set[str] = set()
        self._shown: list[tuple[str, str]] = []
        self.messages: list[Message] = []
        self._layout = widgets.column(spacing=4)
        self._layout.setContentsMargins(8, 6, 8, 6)
        self.setLayout(self._layout)
        session.changed.connect(self._dismiss_problem)
        session.opened.connect(self._start_afresh)
        self.hide()

    @property
    def texts(self) -> list[str]:
        return [message.label.text() for message in self.messages]

    def show_problem(self, text: str, fix: Fix | None = None) -> None:
        self._problem, self._shown = (text, fix), []
        self._refresh()

    def show_notice(self, text: str) -> None:
        self._remarks.append(text)
        self._refresh()

    def _start_afresh(self) -> None:
        self._dismissed, self._remarks = set(), []
        self._refresh()

    def _dismiss_problem(self) -> None:
        self._problem = None
        self._refresh()

    def _dismiss(self, text: str) -> None:
        self._dismissed.add(text)
        self._refresh()

    def _refresh(self) -> None:
        analysis = self._session.analysis
        notices: list[tuple[str, Fix | None]] = [(text, None) for text in self._remarks]
        for notice in analysis.notices if analysis else ():
            flip = notice.flip and partial(self._session.edit, partial(edits.flipped, key=notice.flip))
            notices.append((notice.text, (_("Flip direction"), flip) if flip else None))
        wanted = [("notice", *each) for each in notices if each[0] not in self._dismissed][:_MOST_NOTICES]
        if self._problem:
            wanted.insert(0, ("problem", *self._problem))
        if [each[:2] for each in wanted] != self._shown:
            self._shown = [each[:2] for each in wanted]
            widgets.clear(self._layout)
            self.messages = [
                Message(role, text, fix, self._dismiss_problem if role == "problem" else partial(self._dismiss, text))
                for role, text, fix in wanted
            ]
            for message in self.messages:
                self._layout.addWidget(message)
        self.setVisible(bool(self.messages))

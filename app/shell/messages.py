"""Banners for errors and notices, each with buttons that fix the cause."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from app import widgets
from app.state.session import Session
from roccore.analysis import Notice, edits
from roccore.data.table.column_names import shortened
from roccore.i18n import _

Fix = tuple[str, Callable[[], object]]

_NOTICES_AT_FIRST = 2
_MAX_NOTICES = 8  # even on request, they leave room for the plot


class Message(QFrame):
    def __init__(self, role: str, text: str, fixes: Sequence[Fix], dismiss: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAccessibleName(text)
        self.label = widgets.label(text, wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fixes = [widgets.button(*fix) for fix in fixes]
        self.dismiss = widgets.button("✕", dismiss, "link")
        self.dismiss.setAccessibleName(_("Dismiss"))
        layout = widgets.row(self.label, *self.fixes, self.dismiss)
        layout.setContentsMargins(10, 5, 6, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class Messages(QWidget):
    """The latest problem stays until something works or it is dismissed. Notices come from the analysis."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._problem: tuple[str, list[Fix]] | None = None
        self._remarks: list[str] = []
        self._dismissed: set[str] = set()
        self._read: set[str] = set()
        self._limit = _NOTICES_AT_FIRST
        self._shown: list[tuple[str, str]] = []
        self.messages: list[Message] = []
        self._layout = widgets.column(spacing=4)
        self.more = widgets.button("", self._show_all)
        self.setLayout(widgets.column(widgets.row(None, self.more), self._layout, spacing=4))
        session.changed.connect(self._dismiss_problem)
        session.opened.connect(self._reset)
        session.settled.connect(self._read.clear)
        self.hide()

    @property
    def texts(self) -> list[str]:
        return [message.label.text() for message in self.messages]

    def show_problem(self, text: str, fix: Fix | None = None) -> None:
        self._problem, self._shown = (text, [fix] if fix else []), []
        self._refresh()

    def show_notice(self, text: str) -> None:
        self._remarks.append(text)
        self._refresh()

    def mark_read(self, texts: list[str]) -> None:
        """Do not repeat notices that the import dialog has just shown for the data being opened."""
        self._read.update(texts)
        self._dismissed |= self._read

    def _reset(self) -> None:
        self._dismissed, self._remarks, self._limit = set(self._read), [], _NOTICES_AT_FIRST
        self._refresh()

    def _show_all(self) -> None:
        self._limit = _MAX_NOTICES
        self._refresh()

    def _dismiss_problem(self) -> None:
        self._problem = None
        self._refresh()

    def _dismiss(self, text: str) -> None:
        self._dismissed.add(text)
        self._refresh()

    def _fixes(self, notice: Notice) -> list[Fix]:
        if notice.offer:
            return [(notice.offer[0], partial(self._session.edit, notice.offer[1]))]
        if notice.flip is None:
            return []
        changes = {_("Flip direction"): partial(edits.flipped, key=notice.flip)}
        if (other := notice.other_class) is not None:
            named = _("Make “{value}” positive").format(value=shortened(other))
            text = _("Swap the classes") if other == "negative" else named  # a condition's classes have no other names
            changes[text] = partial(edits.with_source, index=notice.flip.source, positive=other)
        return [(text, partial(self._session.edit, change)) for text, change in changes.items()]

    def _refresh(self) -> None:
        analysis = self._session.analysis
        notices: list[tuple[str, list[Fix]]] = [(text, []) for text in self._remarks]
        for notice in sorted(analysis.notices if analysis else (), key=lambda each: each.flip is None):
            notices.append((notice.text, self._fixes(notice)))
        unread = [("notice", *each) for each in notices if each[0] not in self._dismissed]
        wanted = unread[: self._limit]
        self.more.setText(_("Show {count} more").format(count=len(unread) - len(wanted)))
        self.more.setVisible(len(unread) > len(wanted))
        self.more.setEnabled(self._limit < _MAX_NOTICES)
        if self._problem:
            wanted.insert(0, ("problem", *self._problem))
        if [each[:2] for each in wanted] != self._shown:
            self._shown = [each[:2] for each in wanted]
            widgets.clear(self._layout)
            self.messages = [
                Message(role, text, fixes, self._dismiss_problem if role == "problem" else partial(self._dismiss, text))
                for role, text, fixes in wanted
            ]
            for message in self.messages:
                self._layout.addWidget(message)
        self.setVisible(bool(self.messages))

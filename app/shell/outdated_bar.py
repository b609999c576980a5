"""The bar that marks the results as old, from the moment a file is overwritten until it is read again.

It also follows files: a new version is then read as soon as it is whole.
"""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from app import widgets
from app.state.session import Session
from roccore.analysis import Analyzer, file_changes
from roccore.analysis.following import Follower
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
        self._follower = Follower()
        self.follow = widgets.button(_("Follow the file"), partial(self._set_following, True))
        self.follow.setToolTip(widgets.tooltip(_("Read it again whenever it has been rewritten in full")))
        self.stop_following = widgets.button(_("Stop following"), self._end_following, "link")
        self.stop_following.hide()  # the window puts it in the status bar
        line = widgets.row(self.label, self.read_again, self.follow)
        line.setContentsMargins(10, 5, 6, 5)
        line.setStretch(0, 1)
        self.setProperty("role", "problem")
        self.setLayout(line)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=CHECK_EVERY_MS)
        self._timer.timeout.connect(self._check)
        session.changed.connect(self._on_changed)
        session.opened.connect(self._end_following)  # a method, so that Qt disconnects it when this bar is deleted
        self._on_changed()

    def _set_following(self, following: bool) -> None:
        self._session.following = following
        self._show_following()
        self._explain("")

    def _end_following(self) -> None:
        self._set_following(False)

    def _show_following(self) -> None:
        self.follow.setVisible(not self._session.following)
        if self.stop_following.parentWidget():
            self.stop_following.setVisible(self._session.following)

    def stop(self) -> None:
        self._timer.stop()
        self._session.jobs.cancel(_JOB)

    def _on_changed(self) -> None:
        stamps = file_changes.stamps(self._session.analysis) if self._session.analysis else {}
        self.stop()
        self._show_following()
        if stamps != self._stamps:
            self._stamps = stamps
            self._show([])
        self._timer.start()

    def _check(self) -> None:
        if self._session.analysis and self._stamps:
            self._session.jobs.submit(_JOB, partial(file_changes.outdated_names, self._session.analysis), self._show)

    def _show(self, names: list[str]) -> None:
        if names and self._session.following and self._session.analysis:
            self._session.jobs.submit(_JOB, partial(self._follower.poll, self._session.analysis), self._take)
        else:
            self._timer.start()
        if names == self.names:
            return
        self.names = names
        self._explain("")
        self.setVisible(bool(names))
        self.changed.emit()

    def _take(self, found: Analyzer | str) -> None:
        """A drag, or other work that the user waits for, is not interrupted: the next check tries again."""
        self._timer.start()
        session = self._session
        if not session.following:
            return
        if isinstance(found, str):
            self._explain(found)
        elif not (session.dragging or session.jobs.foreground):
            session.reload(analyzer=found)

    def _explain(self, reason: str) -> None:
        self.label.setText(f"{file_changes.outdated_notice(self.names)} {reason}".strip() if self.names else "")
        self.setAccessibleName(self.label.text())

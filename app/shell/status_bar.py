"""The status bar: the account of rows, a hint, and the progress of whatever the user is waiting for."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from app import widgets
from app.state.session import Session
from roccore.i18n import _
from roccore.present.text import phrases

_POLL_MS = 120  # also the wait before progress shows, so that quick work does not flicker
_NEWS_MS = 6000
_STEPS = 1000
_WIDEST = 520


class StatusBar(QStatusBar):
    account_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tip = ""
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 0)
        self.account = widgets.button("", self.account_wanted.emit, "link")
        self.account.setProperty("quiet", True)
        self.account.setToolTip(widgets.tooltip(_("Click for the account of every row")))
        self.hint = widgets.ElidedLabel(role="small")
        self.stage = widgets.label(role="small")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self.bar.setFixedWidth(180)
        self.cancel = widgets.button(_("Cancel"), session.cancel, "link")
        self.progress = QWidget()
        self.progress.setLayout(widgets.row(self.stage, self.bar, self.cancel))
        words = QWidget()
        words.setLayout(widgets.row(self.account, self.hint, None, spacing=14))
        self.addWidget(words, 1)
        self.addPermanentWidget(self.progress)
        self.setMinimumHeight(self.progress.sizeHint().height() + 6)
        self.progress.hide()

        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._news = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._news.timeout.connect(self._show_hint)
        session.jobs.busy_changed.connect(self._on_busy_changed)
        session.changed.connect(self._show_account)
        self._show_account()

    def tell(self, news: str) -> None:
        self.hint.setText(news)
        widgets.restyle(self.hint, role="strong")
        self._news.start()

    def show_tip(self, tip: str) -> None:
        """About what the pointer is on, in place of the usual hint."""
        self._tip = tip
        self._show_hint()

    def _show_account(self) -> None:
        analysis = self._session.analysis
        self.account.setVisible(analysis is not None)
        if analysis:
            text = self.fontMetrics().elidedText(phrases.account(analysis.active), Qt.TextElideMode.ElideRight, _WIDEST)
            self.account.setText(widgets.literal(text))
        self._show_hint()

    def _show_hint(self) -> None:
        if self._news.isActive():
            return
        hint = self._tip or _("Drag the marker or use ← →.   Click a cell to see its rows.")
        self.hint.setText(hint if self._session.analysis else "")
        widgets.restyle(self.hint, role="small")

    def _on_busy_changed(self) -> None:
        if not self._session.jobs.foreground:
            self._poll.stop()
            self.progress.hide()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        for task in list(self._session.jobs.foreground.values())[:1]:
            fraction = task.fraction
            self.stage.setText(task.stage or _("Working…"))
            self.bar.setRange(0, 0 if fraction is None else _STEPS)
            self.bar.setValue(round((fraction or 0) * _STEPS))
            self.progress.show()

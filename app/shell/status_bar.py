"""The status bar: the account of rows, a hint, and the progress of whatever the user is waiting for."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QStatusBar, QWidget

from app import widgets
from app.state.session import Session
from app.widgets.progress import JobProgress
from roccore.i18n import _
from roccore.present.text import phrases

_MESSAGE_MS = 6000
_MAX_ACCOUNT_WIDTH = 520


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
        self.cancel = widgets.button(_("Cancel"), session.cancel, "link")
        self.progress = JobProgress(session.jobs, "", self.cancel)
        words = QWidget()
        words.setLayout(widgets.row(self.account, self.hint, None, spacing=14))
        self.addWidget(words, 1)
        self.addPermanentWidget(self.progress)
        self.setMinimumHeight(self.progress.sizeHint().height() + 6)

        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self._show_hint)
        session.changed.connect(self._show_account)
        self._show_account()

    def tell(self, message: str) -> None:
        self.hint.setText(message)
        widgets.restyle(self.hint, role="strong")
        self._message_timer.start()

    def show_tip(self, tip: str) -> None:
        """Show the status tip of the widget under the pointer in place of the usual hint."""
        self._tip = tip
        self._show_hint()

    def _show_account(self) -> None:
        analysis = self._session.analysis
        self.account.setVisible(analysis is not None)
        if analysis:
            text = self.fontMetrics().elidedText(
                phrases.account(analysis.active), Qt.TextElideMode.ElideRight, _MAX_ACCOUNT_WIDTH
            )
            self.account.setText(widgets.literal(text))
        self._show_hint()

    def _show_hint(self) -> None:
        if self._message_timer.isActive():
            return
        hint = self._tip or _("Drag the marker or use ← →.   Click a cell to see its rows.")
        self.hint.setText(hint if self._session.analysis else "")
        widgets.restyle(self.hint, role="small")

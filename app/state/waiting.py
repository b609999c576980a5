"""Work whose outcome the caller needs before it can go on, such as a save before quitting."""

from collections.abc import Callable

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from app.state.jobs import Jobs
from roccore.i18n import _

_JOB = "awaited"
_QUIET_MS = 250  # quicker work shows no dialog


def run_and_wait(jobs: Jobs, work: Callable[[], object], window: QWidget, title: str, text: str) -> None:
    """Returns when `work` has ended, failed or been cancelled. Meanwhile the window paints, but takes no input."""
    loop = QEventLoop()

    def quit_if_ended() -> None:
        if not jobs.is_running(_JOB):
            loop.quit()

    jobs.submit(_JOB, work, lambda _nothing: None, foreground=True)
    jobs.busy_changed.connect(quit_if_ended)
    QTimer.singleShot(_QUIET_MS, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if jobs.is_running(_JOB):
        dialog = QProgressDialog(text, _("Cancel"), 0, 0, window)
        dialog.setWindowTitle(title)
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        for stopped in (dialog.canceled, dialog.rejected):
            stopped.connect(lambda: jobs.cancel(_JOB))
            stopped.connect(loop.quit)
        dialog.show()
        loop.exec()
        dialog.hide()
        dialog.deleteLater()
    while jobs.is_running(_JOB):  # cancelled, but not yet at a checkpoint
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    jobs.busy_changed.disconnect(quit_if_ended)

"""The progress of a foreground job, for the status bar and for dialogs."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from app import widgets
from app.state.jobs import Jobs
from roccore.i18n import _
from roccore.tasks import Task

_POLL_MS = 120  # also the delay before it shows, so that quick work does not flicker
_STEPS = 1000


class JobProgress(QWidget):
    """Visible while the job called `name` runs or, without a name, while any foreground job does."""

    def __init__(self, jobs: Jobs, name: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self._jobs, self._name = jobs, name
        self.stage = widgets.ElidedLabel(role="small")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(_("Progress"))
        self.bar.setFixedWidth(160)
        self.setLayout(widgets.row(self.stage, self.bar, *buttons))
        self.hide()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        jobs.busy_changed.connect(self._on_busy_changed)
        self._on_busy_changed()

    @property
    def task(self) -> Task | None:
        """The task being shown, if any is running."""
        tasks = self._jobs.foreground
        return tasks.get(self._name) if self._name else next(iter(tasks.values()), None)

    def _on_busy_changed(self) -> None:
        if self.task is None:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _poll(self) -> None:
        if task := self.task:
            fraction = task.fraction
            self.stage.setText(task.stage or _("Working…"))
            self.bar.setRange(0, 0 if fraction is None else _STEPS)
            self.bar.setValue(round((fraction or 0) * _STEPS))
            self.show()

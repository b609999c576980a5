"""Background work. Under each name one job runs at a time, and only the latest request gets an answer."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from roccore.errors import InputError
from roccore.i18n import _
from roccore.tasks import Cancelled, Task

T = TypeVar("T")
_QUIET_MS = 1
_BUSY_SECONDS = 0.003  # of this thread, since by the clock a loaded computer would never look quiet


@dataclass
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[InputError], object] | None
    foreground: bool
    task: Task
    thread: threading.Thread | None = None


class Jobs(QObject):
    """`work` runs on another thread and must hold no Qt object. `done` and `failed` run on the GUI thread.

    All jobs pause while the window draws an answer: with few cores, they would make that frame take twice as long.
    """

    busy_changed = Signal()
    refused = Signal(object)  # an InputError from a job that has no `failed`
    crashed = Signal(object)  # any other exception
    _ended = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, _Job] = {}
        self._waiting: dict[str, _Job] = {}
        self._outcomes: dict[str, tuple[Any, Exception | None]] = {}
        self._may_run = threading.Event()
        self._may_run.set()
        self._resume = QTimer(self, singleShot=True, interval=_QUIET_MS, timerType=Qt.TimerType.PreciseTimer)
        self._resume.timeout.connect(self._resume_if_quiet)
        self._resume_started, self._quiet_turns = 0.0, 0
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        name: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object] | None = None,
        *,
        foreground: bool = False,
    ) -> None:
        """The window shows progress and a Cancel button for a `foreground` job."""
        self.cancel(name)
        if not foreground:
            self.pause_for_frame()
        self._waiting[name] = _Job(work, done, failed, foreground, Task(self._may_run))
        self._start(name)
        self.busy_changed.emit()

    def cancel(self, name: str) -> None:
        self._waiting.pop(name, None)
        if job := self._running.get(name):
            job.task.cancelled = True
            self.busy_changed.emit()

    def pause_for_frame(self) -> None:
        """Hold every job at its next checkpoint until the window has been painted."""
        self._may_run.clear()
        self._quiet_turns = 0
        self._await_quiet()

    def _await_quiet(self) -> None:
        self._resume_started = time.thread_time()
        self._resume.start()

    def _resume_if_quiet(self) -> None:
        """Layout and paint take several turns of the event loop. They are over when two turns do little work."""
        is_quiet = time.thread_time() - self._resume_started < _BUSY_SECONDS
        self._quiet_turns = self._quiet_turns + 1 if is_quiet else 0
        if self._quiet_turns == 2:
            self._may_run.set()
        elif not self._may_run.is_set():
            self._await_quiet()

    def is_running(self, name: str) -> bool:
        return name in self._running

    @property
    def foreground(self) -> dict[str, Task]:
        """The tasks that the user is waiting for, by name."""
        jobs = {**self._running, **self._waiting}
        return {name: job.task for name, job in jobs.items() if job.foreground and not job.task.cancelled}

    @property
    def idle(self) -> bool:
        return not self._running

    def cancel_background(self) -> None:
        for name in set(self._running) - set(self.foreground):
            self.cancel(name)

    def shut_down(self) -> None:
        for name in list(self._running):
            self.cancel(name)
        self._may_run.set()
        for job in self._running.values():
            if job.thread:
                job.thread.join()

    def _start(self, name: str) -> None:
        if name in self._running or name not in self._waiting:
            return
        job = self._running[name] = self._waiting.pop(name)
        job.thread = threading.Thread(target=self._run, args=(name, job.task, job.work), name=name)
        job.thread.start()

    def _run(self, name: str, task: Task, work: Callable[[], Any]) -> None:
        try:
            self._outcomes[name] = task.run(work), None
        except Cancelled:
            self._outcomes[name] = None, None
        except MemoryError:
            self._outcomes[name] = None, InputError(_("There is not enough memory for this."))
        except Exception as error:
            self._outcomes[name] = None, error
        self._ended.emit(name)

    def _deliver(self, name: str) -> None:
        job, (value, error) = self._running.pop(name), self._outcomes.pop(name)
        if job.thread:
            job.thread.join()
        self._start(name)
        self.busy_changed.emit()
        if job.task.cancelled or _receiver_is_deleted(job.done):
            return
        self.pause_for_frame()
        if error is None:
            job.done(value)
        elif isinstance(error, InputError):
            (job.failed or self.refused.emit)(error)
        else:
            self.crashed.emit(error)


def _receiver_is_deleted(done: Callable[[Any], object]) -> bool:
    """As with a signal, a deleted object gets no answer. A change of language deletes every panel."""
    receiver = getattr(done.func if isinstance(done, partial) else done, "__self__", None)
    return isinstance(receiver, QObject) and not isValid(receiver)

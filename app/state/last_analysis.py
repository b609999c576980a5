"""The copy of the open analysis that outlives a crash. Windows that are open together each have a file of their own."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from app.state import preferences
from app.state.session import Session
from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export.atomic import replacing
from roccore.settings import PROJECT_ENDING, files_in

KEEP_AFTER_MS = 1500
_JOB = "keep"
_keeping = threading.Lock()  # so that an older copy never lands after a newer one


@dataclass(frozen=True)
class Kept:
    path: Path
    title: str
    time: float


class LastAnalysis(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._unkept: Analysis | None = None
        self._claimed: tuple[Path, QLockFile] | None = None
        self._timer = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_in_background)
        session.settled.connect(self.keep_soon)
        session.changed.connect(self._keep_if_closed)

    @property
    def path(self) -> Path:
        """This window's file. It is claimed at first use, since taking a lock waits for the disk."""
        if self._claimed is None:
            folder = preferences.data_folder()
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            paths = (folder / f"last{'' if number == 1 else f'-{number}'}{PROJECT_ENDING}" for number in count(1))
            self._claimed = next((path, lock) for path in paths if (lock := _lock(path)))
        return self._claimed[0]

    def on_offer(self) -> list[Kept]:
        """The latest first, without those that are open in other windows."""
        found = []
        for path in self.path.parent.glob(f"last*{PROJECT_ENDING}"):
            if path == self.path or _lock(path):  # a lock is given back as soon as it is dropped
                with suppress(OSError, ValueError, LookupError, TypeError):
                    found.append(Kept(path, str(json.loads(path.read_bytes())["title"]), path.stat().st_mtime))
        return sorted(found, key=lambda kept: -kept.time)

    def take_over(self, path: Path) -> None:
        """Go on in the file that an analysis came back from, and leave the others as they are."""
        self.keep_now()
        if path != self.path and (lock := _lock(path)):
            self._claimed = path, lock

    def keep_soon(self) -> None:
        """Not for a data frame: the copy would hold the data itself, and leave it on the disk."""
        if self._session.analysis and not any(file.frame for file in files_in(self._session.settings)):
            self._unkept = self._session.analysis
            self._timer.start()

    def keep_now(self) -> None:
        self._timer.stop()
        self._session.jobs.cancel(_JOB)
        if self._unkept:
            self._on_kept(_keep(self._unkept, self.path))

    def close(self) -> None:
        self.keep_now()
        if self._claimed:
            self._claimed[1].unlock()

    def _keep_if_closed(self) -> None:
        """At once, since the empty window is about to offer it back."""
        if self._session.analysis is None:
            self.keep_now()

    def _keep_in_background(self) -> None:
        if self._unkept:
            self._session.jobs.submit(_JOB, partial(_keep, self._unkept, self.path), self._on_kept)

    def _on_kept(self, analysis: Analysis) -> None:
        if self._unkept is analysis and not self._timer.isActive():
            self._unkept = None


def _lock(path: Path) -> QLockFile | None:
    """None if a running window has the file. Where nothing can be written, there is nothing to guard either."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it lapses when its program ends, and not with age
    return lock if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError else None


def _keep(analysis: Analysis, path: Path) -> Analysis:
    """A safety net that nobody asked for must not get in the way, when the disk refuses it or the data is large."""
    from roccore.export.project.file import write_project

    with _keeping, suppress(OSError, InputError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path, analysis.paths, private=True) as stream:
            write_project(analysis, stream, path, whole=False)
    return analysis

"""The open project: loading it, checking its data, and saving it."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressDialog, QWidget

from app import widgets
from app.dialogs.export.save_paths import save_dialog, suggested_path, with_ending
from app.state import preferences
from app.state.last_analysis import LastAnalysis
from app.state.session import Session
from app.state.waiting import run_and_wait
from roccore.analysis import file_changes
from roccore.analysis import named as analyses
from roccore.errors import InputError
from roccore.export import export
from roccore.export.project.fingerprint import Fingerprint, are_taken, fingerprints
from roccore.i18n import _
from roccore.settings import PROJECT_ENDING, Settings

if TYPE_CHECKING:
    from roccore.export.project.file import Project

_Button = QMessageBox.StandardButton
_FINGERPRINT_JOB = "fingerprints"


@dataclass(frozen=True)
class _Loaded:
    project: "Project"
    path: Path | None  # None for the last analysis, which has no name
    digest: bytes | None
    moved: bool


@dataclass
class _Outcome:
    """Of a save. A cancel that comes too late leaves the file written, so this is not the job's answer."""

    changed_elsewhere: bool = False
    written: bool = False
    digest: bytes | None = None


class Projects(QObject):
    changed = Signal()  # the path, or whether there are unsaved changes
    noticed = Signal(str)
    told = Signal(str)
    _fingerprinted = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self._saved: Settings | None = None
        self._digest: bytes | None = None  # of the project's file, as this window last read or wrote it
        self._times_opened = 0
        self._arriving: _Loaded | None = None
        self._unchecked: Project | None = None
        self._unsaid: tuple[str, ...] = ()
        self._fingerprinting: list[object] = []
        self._shown: tuple[Path | None, bool] = (None, False)
        self.last = LastAnalysis(session, self)
        session.changed.connect(self._take_fingerprints)
        session.opened.connect(self._on_opened)
        session.settled.connect(self._on_settled)

    @property
    def modified(self) -> bool:
        """Whether a named project has unsaved changes. Looking at another of its analyses is none."""
        saved = self._saved and analyses.analyses(self._saved)
        return self.path is not None and analyses.analyses(self._session.settings) != saved

    @property
    def folder(self) -> Path:
        """The project's, or until it is saved the data's."""
        data = self._session.settings.sources[0].file.path
        return self.path.resolve().parent if self.path else Path(data).parent if data else Path.home()

    def open(self, path: str | Path) -> None:
        self._load(Path(path).absolute(), {}, named=True)

    def restore(self, path: Path) -> None:
        """Go on with one of `last.on_offer()`."""
        self.last.take_over(path)
        self._load(path, {}, named=False)

    def save(self) -> bool:
        return self._write(self.path, guarded=True) if self.path else self.save_as()

    def save_as(self, suggestion: Path | None = None) -> bool:
        analysis = self._session.analysis
        if analysis is None:
            return False
        suggestion = suggestion or self.path or suggested_path(analysis, "", PROJECT_ENDING)
        dialog = save_dialog(self._window, _("Save project"), suggestion.with_suffix(PROJECT_ENDING))
        chosen = dialog.selectedFiles()[0] if dialog.exec() else None
        dialog.deleteLater()
        return chosen is not None and self._write(Path(chosen))

    def confirm_discard(self) -> bool:
        """Whether the analysis may go. One without a name needs no asking: it is offered back."""
        if not (self.path and self.modified):
            return True
        question = _("Save the changes to {name}?").format(name=self.path.name)
        box = self._box(question, _Button.Save | _Button.Discard | _Button.Cancel)
        answer = box.exec()
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def close(self) -> None:
        self.last.close()

    def _load(self, path: Path, moved: Mapping[str, str], *, named: bool) -> None:
        from roccore.export.project.file import DataMoved, load_project

        def load() -> _Loaded:
            digest = _digest_of(path)  # first, so that a save in between counts as another window's
            return _Loaded(load_project(path, moved, whole=False), path if named else None, digest, bool(moved))

        def show(loaded: _Loaded) -> None:
            self._session.open(loaded.project.settings, lambda: setattr(self, "_arriving", loaded))

        def refuse(error: InputError) -> None:
            if isinstance(error, DataMoved):
                self._ask_for(
                    error.missing, lambda place: self._load(path, {**moved, error.missing: place}, named=named)
                )
            else:
                self._session.jobs.refused.emit(error)

        self._session.jobs.submit("project", load, show, refuse, foreground=True)

    def _ask_for(self, missing: str, found: Callable[[str], None]) -> None:
        name = Path(missing).name
        box = self._box(_("The data “{name}” is no longer at {path}.").format(name=name, path=missing), _Button.Cancel)

        def choose(mode: QFileDialog.FileMode) -> None:
            dialog = QFileDialog(self._window, _("Where is {name}?").format(name=name), preferences.last_folder())
            dialog.setFileMode(mode)
            dialog.fileSelected.connect(found)
            widgets.ask(dialog)

        offers = [(_("Find the file…"), QFileDialog.FileMode.ExistingFile)]
        if Path(missing).suffix.lower() in ("", ".parquet"):
            offers.append((_("Find the folder…"), QFileDialog.FileMode.Directory))
        for text, mode in offers:
            button = box.addButton(text, QMessageBox.ButtonRole.AcceptRole)
            button.clicked.connect(lambda _checked=False, mode=mode: choose(mode))
            box.setDefaultButton(box.defaultButton() or button)
        box.open()

    def _box(self, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.Question, _("Project"), text, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.finished.connect(box.deleteLater)
        return box

    def _write(self, chosen: Path, *, guarded: bool = False) -> bool:
        """It returns only when the outcome is known, so that quitting can wait for it."""
        if not self._await_fingerprints():
            return False
        analysis, opened, known = self._session.analysis, self._times_opened, self._digest
        if analysis is None:
            return False
        try:
            path = with_ending(str(chosen), PROJECT_ENDING)
        except InputError as error:
            self._session.jobs.refused.emit(error)
            return False
        outcome = _Outcome()

        def write() -> None:
            outcome.changed_elsewhere = guarded and _digest_of(chosen) not in (None, known)
            if not outcome.changed_elsewhere:
                export(analysis, path)
                outcome.written, outcome.digest = True, _digest_of(path)

        run_and_wait(self._session.jobs, write, self._window, _("Save project"), _("Saving the project…"))
        is_open = opened == self._times_opened  # other data may have arrived meanwhile
        if not outcome.written:
            return outcome.changed_elsewhere and is_open and self._ask_to_replace(chosen)
        if is_open:
            self.path, self._saved, self._digest = path, analysis.settings, outcome.digest
        preferences.add_recent_file(str(path))
        self._announce()
        self.told.emit(_("Saved {name}.").format(name=path.name))
        return True

    def _ask_to_replace(self, path: Path) -> bool:
        text = _("{name} has been changed in another window or program. Replacing it would lose those changes.")
        box = self._box(text.format(name=path.name), _Button.Cancel)
        copy = box.addButton(_("Save under another name…"), QMessageBox.ButtonRole.AcceptRole)
        overwrite = box.addButton(_("Replace"), QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(copy)
        box.exec()
        answer = box.clickedButton()
        if answer is copy:
            names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
            return self.save_as(next(name for name in names if not name.exists()))
        return answer is overwrite and self._write(path)

    def _await_fingerprints(self) -> bool:
        """Only a large file that was opened a moment ago keeps the user waiting. False if they cancel."""
        while (analysis := self._session.analysis) and not are_taken(analysis):
            text = _("Reading the data once more, so that the project can tell if it changes…")
            dialog = QProgressDialog(text, _("Cancel"), 0, 0, self._window)
            dialog.setWindowTitle(_("Save project"))
            dialog.canceled.connect(dialog.reject)
            self._fingerprinted.connect(dialog.accept)
            self._take_fingerprints()
            done = dialog.exec()
            dialog.deleteLater()
            if not done:
                return False
        return True

    def _on_opened(self) -> None:
        self._times_opened += 1
        loaded, self._arriving = self._arriving, None
        self.path, self._digest = (loaded.path, loaded.digest) if loaded else (None, None)
        self._unchecked, self._unsaid = (loaded.project, loaded.project.notices) if loaded else (None, ())
        self._session.note_stamps(loaded.project.stamps if loaded else {})
        differs = self._unsaid or (loaded and loaded.moved)
        self._saved = None if differs else self._session.settings  # saving records the data as it is now

    def _on_settled(self) -> None:
        notices, self._unsaid = self._unsaid, ()
        if notices:  # not on `opened`, which is when the window drops the last file's notices
            self.noticed.emit(" ".join(notices))
        self._announce()

    def _announce(self) -> None:
        if self._shown != (self.path, self.modified):
            self._shown = (self.path, self.modified)
            self.changed.emit()

    def _take_fingerprints(self) -> None:
        """Straight after reading, before anybody edits the files. An edit of the settings does not start it anew."""
        analysis = self._session.analysis
        tables: list[object] = [*file_changes.tables_read(analysis)] if analysis else []
        if tables != self._fingerprinting:
            self._fingerprinting = tables
            self._session.jobs.cancel(_FINGERPRINT_JOB)
            if analysis:
                self._session.jobs.submit(_FINGERPRINT_JOB, partial(fingerprints, analysis), self._on_fingerprints)

    def _on_fingerprints(self, present: Mapping[str, Fingerprint | None]) -> None:
        project, self._unchecked = self._unchecked, None
        if project and (notices := project.later_notices(present)):
            self._unsaid, self._saved = tuple(notices), None
            self._on_settled()
        self.last.keep_soon()
        self._fingerprinted.emit()

    def resume(self) -> None:
        """After background work was cancelled."""
        self._fingerprinting = []
        self._take_fingerprints()


def _digest_of(path: Path) -> bytes | None:
    try:
        if not (path.is_file() and path.stat().st_size < 1 << 30):
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()
    except OSError:
        return None

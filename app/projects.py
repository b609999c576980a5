"""The open project, and the copy of the last analysis that outlives a crash."""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app import preferences, widgets
from app.dialogs.export_files import save_dialog, suggested_path, with_ending
from app.session import Session
from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export import export
from roccore.export.atomic import replacing
from roccore.export.fingerprint import fingerprints
from roccore.i18n import _
from roccore.settings import PROJECT_ENDING, Settings

if TYPE_CHECKING:
    from roccore.export.project import Project

KEEP_AFTER_MS = 1500
_Button = QMessageBox.StandardButton
_keeping = threading.Lock()  # so that an older copy never lands after a newer one


class Projects(QObject):
    changed = Signal()  # the path, or whether there are unsaved changes
    noticed = Signal(str)
    told = Signal(str)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self._saved: Settings | None = None
        self._arriving: tuple[Path | None, tuple[str, ...], bool] | None = None
        self._shown: tuple[Path | None, bool] = (None, False)
        self._unkept: Analysis | None = None
        self._kept_title: str | None = None
        self._last = last_analysis_path()
        self._keeper = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._keeper.timeout.connect(self._keep_soon)
        session.changed.connect(self._take_fingerprints)
        session.opened.connect(self._on_opened)
        session.settled.connect(self._on_settled)

    @property
    def modified(self) -> bool:
        """Whether a named project has unsaved changes."""
        return self.path is not None and self._session.settings != self._saved

    @property
    def last_title(self) -> str | None:
        if self._kept_title is None:
            with suppress(OSError, ValueError, LookupError, TypeError):
                self._kept_title = str(json.loads(self._last.read_bytes())["title"])
        return self._kept_title

    def open(self, path: str | Path) -> None:
        self._load(Path(path).absolute(), {}, named=True)

    def restore_last(self) -> None:
        self._keep_now()
        self._load(self._last, {}, named=False)

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        analysis = self._session.analysis
        if analysis is None:
            return False
        suggestion = self.path or suggested_path(analysis, "", PROJECT_ENDING)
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
        self._keep_now()

    def _load(self, path: Path, moved: Mapping[str, str], *, named: bool) -> None:
        from roccore.export.project import DataMoved, load_project

        def show(project: "Project") -> None:
            arriving = (path if named else None, project.notices, bool(moved))
            self._session.open(project.settings, lambda: setattr(self, "_arriving", arriving))

        def refuse(error: InputError) -> None:
            if isinstance(error, DataMoved):
                self._ask_for(
                    error.missing, lambda place: self._load(path, {**moved, error.missing: place}, named=named)
                )
            else:
                self._session.jobs.refused.emit(error)

        self._session.jobs.submit("project", partial(load_project, path, moved), show, refuse, foreground=True)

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

    def _write(self, chosen: Path) -> bool:
        """At once, so that quitting can wait for the outcome. A project is small, and its fingerprints are known."""
        analysis = self._session.analysis
        if analysis is None:
            return False
        try:
            path = with_ending(str(chosen), PROJECT_ENDING)
            export(analysis, path)
        except InputError as error:
            self._session.jobs.refused.emit(error)
            return False
        self.path, self._saved = path, analysis.settings
        preferences.add_recent_file(str(path))
        self._announce()
        self.told.emit(_("Saved {name}.").format(name=path.name))
        return True

    def _on_opened(self) -> None:
        self.path, notices, moved = self._arriving or (None, (), False)
        self._arriving = None
        self._saved = None if notices or moved else self._session.settings  # saving records the data as it is now
        if notices:
            self.noticed.emit(" ".join(notices))

    def _on_settled(self) -> None:
        if analysis := self._session.analysis:
            self._unkept = analysis
            self._kept_title = ", ".join(dataset.name for dataset in analysis.datasets)
            self._keeper.start()
        else:
            self._keep_now()
        self._announce()

    def _announce(self) -> None:
        if self._shown != (self.path, self.modified):
            self._shown = (self.path, self.modified)
            self.changed.emit()

    def _take_fingerprints(self) -> None:
        """Straight after reading, before anybody edits the files."""
        if analysis := self._session.analysis:
            self._session.jobs.submit("fingerprints", partial(fingerprints, analysis), lambda _found: None)

    def _keep_soon(self) -> None:
        if self._unkept:
            self._session.jobs.submit("keep", partial(_keep, self._unkept, self._last), self._on_kept)

    def _on_kept(self, settings: Settings) -> None:
        if self._unkept and self._unkept.settings is settings:
            self._unkept = None

    def _keep_now(self) -> None:
        self._keeper.stop()
        self._session.jobs.cancel("keep")
        if self._unkept:
            self._on_kept(_keep(self._unkept, self._last))


def last_analysis_path() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(folder, "roc-explorer", f"last{PROJECT_ENDING}")


def _keep(analysis: Analysis, path: Path) -> Settings:
    """A safety net that nobody asked for must not get in the way when the disk refuses it."""
    from roccore.export.project import project_bytes

    with _keeping, suppress(OSError, InputError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path, analysis.paths, private=True) as stream:
            stream.write(project_bytes(analysis, path))
    return analysis.settings

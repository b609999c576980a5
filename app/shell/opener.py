"""Every way that data gets in: dialog, drop, paste, recent list and samples. It asks only when no guess is safe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from app import widgets
from app.dialogs.open_files import ask_for_files
from app.state import preferences
from app.state.projects import Projects
from app.state.session import Request, Session
from roccore.analysis import Analyzer
from roccore.data.examples import Example
from roccore.errors import ChoiceNeeded, InputError
from roccore.i18n import _
from roccore.settings import PROJECT_ENDING, File, Settings, Source


def local_paths(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


class Opener(QObject):
    refused = Signal(str, object)  # the message, and a fix to offer beside it or None
    explained = Signal(list)  # notices that the import dialog showed

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.projects = Projects(session, window)
        session.failed.connect(self._on_failed)

    def choose_files(self) -> None:
        ask_for_files(self._window, _("Open"), self.open_paths)

    def choose_folder(self) -> None:
        dialog = QFileDialog(self._window, _("Open a folder of CSV or Parquet parts"), preferences.last_folder())
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.filesSelected.connect(self.open_paths)
        widgets.ask(dialog)

    def choose_more_files(self) -> None:
        ask_for_files(self._window, _("Add files to compare"), self.add_paths)

    def open_paths(self, paths: Sequence[str]) -> None:
        if not self.projects.confirm_discard():
            return
        sources = _sources(paths)
        if projects := [each.file.path for each in sources if each.file.path.lower().endswith(PROJECT_ENDING)]:
            preferences.add_recent_file(projects[0])
            self.projects.open(projects[0])
        elif len(sources) == 2:
            self._ask(Settings(sources[:1]), Analyzer(interactive=True), 0, opening=True, second=sources[1].file)
        else:
            self.open(Settings(sources))

    def add_paths(self, paths: Sequence[str]) -> None:
        self._session.edit(lambda settings: replace(settings, sources=settings.sources + _sources(paths)))

    def open_example(self, example: Example) -> None:
        if self.projects.confirm_discard():
            self._session.open(Settings((example.source(),)))

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data and (paths := local_paths(data)):
            self.open_paths(paths)
        elif not (data and data.text().strip()):
            self.refused.emit(_("There is nothing to paste. Copy some cells in a spreadsheet first."), None)
        elif self.projects.confirm_discard():
            self.open(Settings((Source(File(pasted=data.text())),)))

    def close(self) -> None:
        if self.projects.confirm_discard():
            self._session.close()

    def open(self, settings: Settings, analyzer: Analyzer | None = None) -> None:
        open_and_remember(self._session, settings, analyzer)

    def show_options(self, index: int) -> None:
        """The import dialog, for a source that is open."""
        self._ask(self._session.settings, self._session.analyzer, index)

    def _on_failed(self, error: InputError, request: Request) -> None:
        if error.source is None:
            self.refused.emit(str(error), None)
            return
        ask = partial(
            self._ask, request.settings, request.analyzer, error.source, opening=request.opening, problem=error
        )
        if isinstance(error, ChoiceNeeded) and (error.candidates or error.field == "negatives"):
            ask()
        else:
            file = request.settings.sources[error.source].file
            exists = not file.is_on_disk or Path(file.path).exists()
            self.refused.emit(str(error), (_("Columns and layout…"), ask) if exists else None)

    def _ask(
        self,
        settings: Settings,
        analyzer: Analyzer,
        index: int,
        *,
        opening: bool = False,
        problem: InputError | None = None,
        second: File | None = None,
    ) -> None:
        """Show the import dialog for one source. What it returns is opened as new data, or else made as an edit."""
        from app.dialogs.importing.dialog import ImportDialog

        sources = settings.sources
        dialog = ImportDialog(
            analyzer.store, sources[index], self._session.jobs, self._window, problem=problem, second=second
        )

        def accept() -> None:
            chosen = replace(settings, sources=(*sources[:index], *dialog.sources, *sources[index + 1 :]))
            self.explained.emit(dialog.outcome.notices)
            if opening:
                self.open(chosen, analyzer)
            else:
                self._session.edit(lambda _settings: chosen)

        dialog.accepted.connect(accept)
        widgets.ask(dialog)


def _sources(paths: Sequence[str]) -> tuple[Source, ...]:
    return tuple(Source(File(str(Path(path).absolute()))) for path in paths)


def open_and_remember(session: Session, settings: Settings, analyzer: Analyzer | None = None) -> None:
    session.open(settings, partial(_add_to_recent, settings), analyzer=analyzer)


def _add_to_recent(settings: Settings) -> None:
    from roccore.data.readers.piped import is_piped

    for source in settings.sources:
        is_half = source.negatives or source.labels  # half of a pair is no use alone
        if source.file.is_on_disk and not (is_half or is_piped(source.file.path)):
            preferences.add_recent_file(source.file.path)

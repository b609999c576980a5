"""What the menus put on the clipboard."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from app.state.session import Session
from roccore.analysis import Analysis
from roccore.export import ExportOptions
from roccore.export.tables.text import as_tsv
from roccore.i18n import _
from roccore.settings import File, files_in


class Copier(QObject):
    told = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    def text(self, write: Callable[[Analysis], str]) -> None:
        if self._session.analysis:
            self._place(write(self._session.analysis))

    def table(self, key: str) -> None:
        from roccore.export.tables.write import preview

        if analysis := self._session.analysis:
            options = ExportOptions(table=key)
            self._session.jobs.submit("copy", lambda: as_tsv(preview(analysis, options)), self._place, foreground=True)

    def figure(self) -> None:
        from app.dialogs.export.preview import copy_figure

        copy_figure(self._session, self.told.emit, job="copy")

    def python(self) -> None:
        from roccore.options.command import reproducing_call

        self._reproduce(reproducing_call, lambda file: file.pasted is not None)

    def command(self) -> None:
        from roccore.options.command import reproducing_command

        self._reproduce(partial(reproducing_command, folders=True), lambda file: not file.is_on_disk)

    def _reproduce(self, write: Callable[[Analysis], str], needs_saving: Callable[[File], bool]) -> None:
        """With whole paths, since it will be run in another folder."""
        from roccore.export.project.fingerprint import with_paths
        from roccore.options.command import file_names

        if analysis := self._session.analysis:
            settings = with_paths(replace(analysis.settings, others=()), os.path.abspath)
            names = file_names(settings, folders=True)
            unsaved = ", ".join(names[file.path] for file in files_in(settings) if needs_saving(file))
            told = _("Copied. Before you run it, save the data as {names}.").format(names=unsaved) if unsaved else ""
            self._place(write(replace(analysis, settings=settings)), told)

    def _place(self, text: str, told: str = "") -> None:
        QGuiApplication.clipboard().setText(text)
        self.told.emit(told or _("Copied."))

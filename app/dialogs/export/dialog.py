"""The export dialog: a figure, tables, the report or a Word file, each with a preview of what will be written."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFrame, QStackedWidget, QTabBar, QWidget

from app.dialogs.export.figure_page import FigurePage
from app.dialogs.export.markdown_page import MarkdownPage
from app.dialogs.export.page import PREVIEW_JOB, ExportPage
from app.dialogs.export.preview import copy_figure
from app.dialogs.export.report_page import ReportPage
from app.dialogs.export.save_paths import remember_folder, save_dialog, suggested_path, with_ending
from app.dialogs.export.table_page import TablePage
from app.dialogs.export.word_page import WordPage
from app.state.session import Session
from app.widgets import ask, button, column, label, restyle, row
from app.widgets.progress import JobProgress
from roccore.analysis import named
from roccore.errors import InputError
from roccore.export import export
from roccore.export.project.saved_exports import saved_export
from roccore.i18n import N_, _
from roccore.settings import SavedExport

_WRITE_JOB = "export"
_PAGES = {
    "figure": (N_("Figure"), FigurePage),
    "table": (N_("Tables"), TablePage),
    "report": (N_("Report"), ReportPage),
    "word": (N_("Word"), WordPage),
    "markdown": (N_("Markdown"), MarkdownPage),
}


class ExportDialog(QDialog):
    """Stays open until the file is written, so that a refusal can be put right in place."""

    exported = Signal(str)

    def __init__(self, session: Session, parent: QWidget | None = None, page: str = "figure") -> None:
        super().__init__(parent)
        self.session = session
        self.setWindowTitle(_("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that a click on a button enters what was being typed

        self.tabs, self._stack = QTabBar(), QStackedWidget()
        self.tabs.setExpanding(False)
        self.tabs.setAccessibleName(_("What to export"))
        for name, make in _PAGES.values():
            each = make(session)
            each.message_changed.connect(self._show_message)
            self.tabs.addTab(_(name))
            self._stack.addWidget(each)

        self.message = label(wrap=True)
        self._message_frame = QFrame()
        self._message_frame.setLayout(column(self.message))
        self._message_frame.setContentsMargins(10, 6, 10, 6)
        self._progress = JobProgress(session.jobs, _WRITE_JOB)
        self.copy_button = button(_("Copy figure"), self._copy)
        self.close_button = button(_("Close"), self.reject)
        self.save_button = button(_("Save…"), self._choose_path)
        self.save_button.setDefault(True)

        buttons = row(self._progress, None, self.copy_button, self.close_button, self.save_button)
        layout = column(self.tabs, self._stack, self._message_frame, buttons, spacing=10)
        layout.setContentsMargins(16, 4, 16, 12)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.resize(1020, 620)
        self.tabs.setCurrentIndex(list(_PAGES).index(page))
        self.tabs.currentChanged.connect(self._show_page)
        session.jobs.busy_changed.connect(self._on_busy_changed)
        self._show_page()
        self.save_button.setFocus()

    @property
    def page(self) -> ExportPage:
        page = self._stack.currentWidget()
        assert isinstance(page, ExportPage)
        return page

    def reject(self) -> None:
        """While a file is being written, Escape stops that and keeps the dialog."""
        if self._progress.task:
            self.session.jobs.cancel(_WRITE_JOB)
        else:
            super().reject()

    def done(self, result: int) -> None:
        super().done(result)
        self.session.jobs.cancel(_WRITE_JOB)
        self.session.jobs.cancel(PREVIEW_JOB)

    def _show_page(self) -> None:
        self._show_message("", False)
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        self.copy_button.setVisible(isinstance(self.page, FigurePage))

    def _show_message(self, text: str, problem: bool) -> None:
        self.message.setText(text)
        restyle(self._message_frame, role="problem" if problem else "notice")
        self._message_frame.setVisible(bool(text))

    def _copy(self) -> None:
        copy_figure(self.session, self._finish, self._refuse, analysis=self.page.analysis, job=_WRITE_JOB)

    def _choose_path(self) -> None:
        dialog = save_dialog(self, _("Export"), suggested_path(self.page.analysis, *self.page.file_name))
        dialog.fileSelected.connect(self._write)
        ask(dialog)

    def _write(self, chosen: str) -> None:
        analysis, options = self.page.analysis, self.page.options
        try:
            path = with_ending(chosen, self.page.file_name[1])
        except InputError as error:
            self._refuse(error)
            return
        remember_folder(analysis, path)
        self.session.jobs.cancel(PREVIEW_JOB)
        self.session.jobs.submit(
            _WRITE_JOB,
            lambda: export(analysis, path, options),
            partial(self._written, saved_export(analysis, path, options)),
            self._refuse,
            foreground=True,
        )

    def _written(self, saved: SavedExport, warnings: tuple[str, ...]) -> None:
        self.session.amend(partial(named.with_export, name=self.session.settings.name, saved=saved))
        self._finish(" ".join((_("Saved {name}.").format(name=Path(saved.path).name), *warnings)))

    def _finish(self, message: str) -> None:
        self.exported.emit(" ".join(message.split()))
        self.accept()

    def _refuse(self, error: InputError) -> None:
        self._show_message(str(error), True)

    def _on_busy_changed(self) -> None:
        busy = self._progress.task is not None
        for widget in (self.tabs, self._stack, self.copy_button, self.save_button):
            widget.setEnabled(not busy)
        self.close_button.setText(_("Cancel") if busy else _("Close"))

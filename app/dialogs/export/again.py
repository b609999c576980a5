"""The list of what "Export all again" will write, which is always seen before anything is written."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from app import widgets
from app.state.session import Session
from app.widgets.progress import JobProgress
from app.widgets.ticks import TickDelegate
from roccore.analysis import named
from roccore.export.project.saved_exports import Outcome, Planned, export_again, plan
from roccore.i18n import _, ngettext

_JOB = "export"
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class ExportAgainDialog(QDialog):
    exported = Signal(str)

    def __init__(self, session: Session, folder: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._folder = session, folder
        self._items: list[tuple[Planned, QTreeWidgetItem]] = []
        self.setWindowTitle(_("Export all again"))
        self.files = QTreeWidget()
        self.files.setAccessibleName(_("Files to write"))
        self.files.setRootIsDecorated(False)
        self.files.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.files.setStyleSheet("QTreeView::item { padding: 4px 16px 4px 4px; }")
        self.files.setHeaderLabels([_("File"), _("Analysis"), _("What happens")])
        self.files.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.files.setItemDelegate(TickDelegate(self))
        self.files.itemChanged.connect(self._show_buttons)
        self.message = widgets.label(wrap=True)
        self.message.hide()
        self._progress = JobProgress(session.jobs, _JOB)
        self.forget_button = widgets.button(_("Forget the unticked"), self._forget, "link")
        self.write_button = widgets.button("", self._write)
        self.write_button.setDefault(True)
        text = _("The ticked files are written again from today's data and choices. The project's folder is {folder}.")
        close = widgets.button(_("Close"), self.reject)
        buttons = widgets.row(self.forget_button, self._progress, None, close, self.write_button)
        about = widgets.label(text.format(folder=folder), "muted", wrap=True)
        layout = widgets.column(about, self.files, self.message, buttons, spacing=10)
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        self.resize(760, 380)
        session.jobs.busy_changed.connect(self._show_buttons)
        self._list()

    def done(self, result: int) -> None:
        self._session.jobs.cancel(_JOB)
        super().done(result)

    def _list(self) -> None:
        self._items = []
        self.files.clear()
        for planned in plan(self._session.settings, self._folder):
            item = QTreeWidgetItem(self.files, [planned.shown, planned.analysis, planned.effect])
            item.setCheckState(0, _TICKS[not planned.is_outside])
            item.setToolTip(0, widgets.tooltip(str(planned.target)))
            self._items.append((planned, item))
        self._show_buttons()

    def _with_tick(self, ticked: bool) -> list[Planned]:
        return [planned for planned, item in self._items if item.checkState(0) == _TICKS[ticked]]

    def _show_buttons(self) -> None:
        count, idle = len(self._with_tick(True)), self._progress.task is None
        self.write_button.setText(ngettext("Write {count} file", "Write {count} files", count).format(count=count))
        self.write_button.setEnabled(idle and count > 0)
        self.forget_button.setEnabled(idle and count < len(self._items))
        self.files.setEnabled(idle)

    def _forget(self) -> None:
        self._session.edit(partial(named.without_exports, paths=[each.saved.path for each in self._with_tick(False)]))
        self._list()

    def _write(self) -> None:
        outcomes = export_again(self._session.settings, self._with_tick(True), self._session.analyzer)
        self._session.jobs.submit(_JOB, partial(list[Outcome], outcomes), self._written, foreground=True)

    def _written(self, outcomes: list[Outcome]) -> None:
        self._session.analyzer.keep(self._session.analysis)
        count = sum(outcome.written for outcome in outcomes)
        told = ngettext("Wrote {count} file.", "Wrote {count} files.", count).format(count=count)
        self.exported.emit(told)
        lines = [f"{outcome.planned.shown}: {message}" for outcome in outcomes for message in outcome.messages]
        if not lines:
            self.accept()
            return
        self.message.setText("\n".join([told, *lines[:10]]))
        self.message.show()
        self._list()

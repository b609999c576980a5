"""What can be done with the listed rows: copy, export, leave out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from app import widgets
from app.dialogs.export.save_paths import save_dialog, suggested_path, with_ending
from app.panels.rows.model import RowModel
from app.panels.rows.table import RowTable
from app.state.session import Session
from app.widgets.copying import COPY_FORMS, copy_text
from roccore.analysis import edits
from roccore.errors import InputError
from roccore.export import write_rows
from roccore.export.tables import text
from roccore.i18n import _, ngettext
from roccore.present.sections.row_sheet import row_sheet
from roccore.present.sheet import Sheet
from roccore.present.text import numbers

MOST_COPIED = 100_000
MOST_LEFT_OUT = 10_000


class RowCommands(QObject):
    told = Signal(str)

    def __init__(self, session: Session, table: RowTable, model: RowModel) -> None:
        super().__init__(table)
        self._session, self._table, self._model = session, table, model
        self.waiting = False
        self.leave_out = widgets.button(_("Leave out"), self._leave_out, "link")
        hint = _("Leave the selected rows out of the analysis. The file is not changed, and Undo brings them back.")
        self.leave_out.setToolTip(widgets.tooltip(hint))
        self.copy = widgets.button(_("Copy"), partial(self._copy, text.as_tsv), "link")
        self.copy.setToolTip(widgets.tooltip(_("Copy the selected rows, or the whole list")))
        self.export = widgets.button(_("Export…"), self._ask_for_path, "link")
        self.buttons = (self.leave_out, self.copy, self.export)
        table.copy_wanted.connect(self.copy.click)
        table.leave_out_wanted.connect(self.leave_out.click)
        table.customContextMenuRequested.connect(self._show_menu)
        table.selectionModel().selectionChanged.connect(self._enable)

    def set_waiting(self, waiting: bool) -> None:
        self.waiting = waiting
        self._enable()

    def save(self, chosen: str) -> None:
        analysis, rows = self._session.analysis, self._model.rows
        if analysis is None:
            return

        def write() -> str:
            path = with_ending(chosen, ".csv")
            return " ".join([_("Saved {name}.").format(name=path.name), *write_rows(analysis, path, rows)])

        self._session.jobs.submit(f"export {chosen}", write, self.told.emit, foreground=True)

    def _enable(self) -> None:
        self.leave_out.setEnabled(self._table.selected_count() > 0)
        for button in (self.copy, self.export):
            button.setEnabled(len(self._model.rows) > 0)

    def _refuse(self, message: str, most: int) -> None:
        self._session.jobs.refused.emit(InputError(message.format(most=numbers.count(most))))

    def _leave_out(self) -> None:
        count = self._table.selected_count()
        if count > MOST_LEFT_OUT:
            self._refuse(_("At most {most} rows can be left out at a time. Filter the file instead."), MOST_LEFT_OUT)
            return
        source = self._model.decisions[0].result.key.source
        self._session.edit(partial(edits.with_rows_left_out, index=source, rows=self._table.selected_rows().tolist()))

    def _copy(self, write: Callable[[Sheet], str]) -> None:
        count = self._table.selected_count() or len(self._model.rows)
        if count > MOST_COPIED:
            self._refuse(_("At most {most} rows can be copied. Export the list instead."), MOST_COPIED)
            return
        rows = self._table.selected_rows() if self._table.selected_count() else self._model.rows
        decisions = self._model.decisions

        def deliver(copied: str) -> None:
            copy_text(copied)
            news = ngettext("Copied {count} row.", "Copied {count} rows.", count)
            self.told.emit(news.format(count=numbers.count(count)))

        self._session.jobs.submit("copy rows", lambda: write(row_sheet(decisions, rows)), deliver, foreground=True)

    def _ask_for_path(self) -> None:
        if analysis := self._session.analysis:
            dialog = save_dialog(self._table, _("Export the listed rows"), suggested_path(analysis, "rows", ".csv"))
            dialog.fileSelected.connect(self.save)
            widgets.ask(dialog)

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self._table)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, write in COPY_FORMS.items():
            menu.addAction(_(name), partial(self._copy, write)).setEnabled(self.copy.isEnabled())
        menu.addSeparator()
        menu.addAction(self.leave_out.text(), self._leave_out).setEnabled(self.leave_out.isEnabled())
        menu.popup(self._table.viewport().mapToGlobal(position))

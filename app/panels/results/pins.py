"""Operating points that the user named and kept."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from app import widgets
from app.panels.base import BasePanel
from app.state.session import Session
from app.widgets.sheet_view import SheetView
from roccore.analysis import Analysis, edits
from roccore.i18n import _
from roccore.present.sections import point_tables


def pin_threshold(session: Session) -> None:
    if session.analysis:
        session.edit(partial(edits.pinned, operating=session.analysis.operating))


class PinsPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = SheetView(("pin", "threshold", "sensitivity", "specificity", "ppv"))
        self.table.itemSelectionChanged.connect(self._show_selected)
        self.table.activated.connect(self._go)
        self.name = QLineEdit()
        self.name.setAccessibleName(_("Name of the pin"))
        self.name.editingFinished.connect(self._rename)
        self.go = widgets.button(_("Go to"), self._go)
        self.remove = widgets.button(_("Remove"), self._remove)
        self._editor = QWidget()
        self._editor.setLayout(widgets.row(self.name, self.go, self.remove, spacing=6))
        self.add = widgets.button(_("Pin this threshold"), partial(pin_threshold, session))
        self.setLayout(widgets.column(self.table, self._editor, widgets.row(self.add, None), spacing=6))

    def show_analysis(self, analysis: Analysis) -> None:
        sheet = point_tables.pins(analysis)
        self.table.setVisible(sheet is not None)
        self._editor.setVisible(sheet is not None)
        if sheet:
            added = len(sheet.rows) > self.table.rowCount()
            self.table.show_sheet(sheet)
            if added or self.table.currentRow() < 0:
                self.table.selectRow(len(sheet.rows) - 1)
            self._show_selected()
        else:
            self.table.setRowCount(0)

    @property
    def _selected(self) -> int | None:
        row = self.table.currentRow()
        return row if 0 <= row < len(self.session.settings.pins) else None

    def _show_selected(self) -> None:
        if self._selected is not None:
            self.name.setText(self.session.settings.pins[self._selected].name)

    def _rename(self) -> None:
        if self._selected is not None and self.name.isModified() and self.name.text().strip():
            self.session.edit(partial(edits.with_pin_named, index=self._selected, name=self.name.text().strip()))

    def _remove(self) -> None:
        if self._selected is not None:
            self.session.edit(partial(edits.without_pin, index=self._selected))

    def _go(self) -> None:
        if self._selected is not None:
            self.session.edit(partial(edits.at_pin, pin=self.session.settings.pins[self._selected]))

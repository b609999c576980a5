"""The controls of the Pins tab: add, rename and remove pinned thresholds."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.i18n import _


def pin_threshold(session: Session) -> None:
    if session.analysis:
        session.edit(partial(edits.pinned, operating=session.analysis.operating))


class PinControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.table = page.blocks["pins"].view
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.table.modelReset.connect(self._select_last)
        self.name = QLineEdit()
        self.name.setAccessibleName(_("Name of the pin"))
        self.name.editingFinished.connect(self._rename)
        self.remove = widgets.button(_("Remove"), self._remove)
        self.add = widgets.button(_("Pin this threshold"), partial(pin_threshold, self.session))
        self.setProperty("first", True)
        self.setLayout(widgets.row(widgets.named(self.name), self.remove, self.add))

    def show_analysis(self, analysis: Analysis) -> None:
        self._show_selected()

    @property
    def _selected(self) -> int | None:
        row = self.table.current_row
        return row if row is not None and row < len(self.session.settings.pins) else None

    def _select_last(self) -> None:
        self.table.selectRow(self.table.table.rowCount() - 1)

    def _show_selected(self) -> None:
        for control in (self.name, self.remove):
            control.setEnabled(self._selected is not None)
        if self._selected is not None:
            self.name.setText(self.session.settings.pins[self._selected].name)

    def _rename(self) -> None:
        if self._selected is not None and self.name.isModified() and self.name.text().strip():
            self.session.edit(partial(edits.with_pin_named, index=self._selected, name=self.name.text().strip()))

    def _remove(self) -> None:
        if self._selected is not None:
            self.session.edit(partial(edits.without_pin, index=self._selected))

"""The page that every section gets: its tables, side by side where they fit, and its controls if it has any."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.base import BasePanel
from app.state.session import Session
from app.widgets.flow import Flow
from app.widgets.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.sections import Tab, Table

_TITLE_AND_NOTE = 76  # pixels


class SectionPage(BasePanel):
    """`blocks` has a `SheetBlock` for each of the tab's tables, by key."""

    def __init__(self, session: Session, tab: Tab, controls: Callable[["SectionPage"], QWidget] | None) -> None:
        super().__init__(session)
        self._tab = tab
        self._tables: list[Table] = []  # those that apply
        self._awaits_drag_end = False
        self.blocks = {table.key: self._make_block(table) for table in tab.tables()}
        self.controls = controls(self) if controls else None
        parts: list[QWidget] = [*self.blocks.values()]
        if self.controls:
            parts.insert(0 if self.controls.property("first") else len(parts), self.controls)
        self.setLayout(widgets.page(widgets.column(Flow(parts))))
        session.settled.connect(self._on_settled)

    def show_analysis(self, analysis: Analysis) -> None:
        self._tables = self._tab.tables(analysis)
        for key in self.blocks.keys() - {table.key for table in self._tables}:
            self.blocks[key].cancel()
            self.blocks[key].show_sheet(None)
        for table in self._tables:
            if table.updates == "with-curves":
                self._update(table, analysis)

    def show_point(self, analysis: Analysis) -> None:
        self._awaits_drag_end = self.session.dragging
        for table in self._tables:
            if table.updates != "with-curves":
                self._update(table, analysis)

    def forget(self) -> None:
        for block in self.blocks.values():
            block.suspend()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.forget()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for block in self.blocks.values():
            block.view.fit_height(self.height() - _TITLE_AND_NOTE)

    def _make_block(self, table: Table) -> SheetBlock:
        view = SheetView(table.columns, strong=("value", "auc", "p"))
        view.row_chosen.connect(partial(self._apply_row, view))
        if table.click_hint:
            view.setStatusTip(_(table.click_hint))
            view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        return SheetBlock(self.session.jobs, view, untitled=_(self._tab.title))

    def _apply_row(self, view: SheetView, row: int) -> None:
        if view.sheet and view.sheet.edits:
            self.session.edit(view.sheet.edits[row])

    def _update(self, table: Table, analysis: Analysis) -> None:
        block = self.blocks[table.key]
        if table.updates == "live":
            block.show_sheet(table.make(analysis))
            return
        preview = table.preview(analysis) if table.preview else None
        if table.updates == "with-curves" or not self.session.dragging:
            block.request(partial(table.make, analysis), preview)
        elif preview:
            block.cancel()
            block.show_sheet(preview)
        else:
            block.suspend()

    def _on_settled(self) -> None:
        if self._awaits_drag_end:
            self._on_moved()

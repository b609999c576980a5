"""The table of the row list: sized from a few rows, and quick however many there are."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QItemSelectionRange, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from app.panels.rows.model import RowModel
from app.panels.rows.thumbnails import SMALL
from app.widgets.sheet_view import set_up_row_table
from roccore.data.samples.account import Rows
from roccore.data.table.column import Column
from roccore.i18n import _

_SAMPLED_ROWS = 20
_WIDEST = 260
_WIDEST_TEXT = 420
_TEXT_LINES = 2


class RowTable(QTableView):
    copy_wanted = Signal()
    leave_out_wanted = Signal()

    def __init__(self, model: RowModel) -> None:
        super().__init__()
        self._model = model
        self.setAccessibleName(_("Rows behind the counts"))
        set_up_row_table(self, self.copy_wanted)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.setModel(model)
        model.thumbnails.loaded.connect(self.viewport().update)

    def selected_rows(self) -> Rows:
        """Rows of the data set's table, in the list's order."""
        spans = sorted({(each.top(), each.bottom() + 1) for each in self._ranges()})
        rows = self._model.rows
        return np.concatenate([rows[:0], *(rows[top:end] for top, end in spans)])

    def selected_count(self) -> int:
        return sum(each.height() for each in self._ranges())

    def fit_columns(self, only: Collection[str] = ()) -> None:
        """All of them, or `only` these of the file's."""
        model, metrics = self._model, self.fontMetrics()
        if model.dataset is None:
            return
        head = model.dataset.table.head
        lines = _TEXT_LINES if model.text_columns else 1
        self.setWordWrap(lines > 1)
        height = max(lines * metrics.height() + 6, SMALL + 4 if model.image_columns else 0)
        self.verticalHeader().setDefaultSectionSize(height)
        for column in range(model.columnCount()):
            heading = model.heading(column)
            if column == 0:
                texts = [model.text(model.dataset.table.rows - 1, 0), model.text(0, 0)]
            elif column >= model.first_file_column:
                texts = _sampled(model.columns[heading] if heading in model.columns else head[heading])
            else:
                texts = []
            widest = max(metrics.horizontalAdvance(heading) + 18, *map(metrics.horizontalAdvance, texts), 0)
            if not only or (column >= model.first_file_column and heading in only):
                width = min(_WIDEST_TEXT if heading in model.text_columns else _WIDEST, widest + 18)
                self.setColumnWidth(column, width + (SMALL + 6) * (heading in model.image_columns))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self.leave_out_wanted.emit()
        else:
            super().keyPressEvent(event)

    def _ranges(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(index) for index in range(selection.count())]


def _sampled(column: Column) -> list[str]:
    """From all over the column, since ids and the like grow longer towards its end."""
    rows = np.linspace(0, len(column) - 1, min(_SAMPLED_ROWS, len(column)), dtype=int)
    return [column.text(row)[:80] for row in rows.tolist()]

"""A table model over row numbers. It reads a cell only when that cell is on screen."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from app.shell.theme import theme
from roccore.analysis import OperatingPoint
from roccore.analysis.rows import cell_of, derived_columns
from roccore.data.dataset import Dataset
from roccore.data.samples.account import Rows
from roccore.data.table.column import Column
from roccore.i18n import _

Index = QModelIndex | QPersistentModelIndex

MOST_LISTED = 50_000_000  # Qt measures a table's height in 32-bit pixels
NO_ROWS = np.empty(0, np.int64)
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
_COLOURS = (Qt.ItemDataRole.BackgroundRole, Qt.ItemDataRole.ForegroundRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST_CELL = 500


class RowModel(QAbstractTableModel):
    """Its columns: the line, a cell for each of `decisions`, and then the file's, with the scores and truth first."""

    column_wanted = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dataset: Dataset | None = None
        self.rows: Rows = NO_ROWS
        self.names: list[str] = []
        self.columns: dict[str, Column] = {}
        self.decisions: Sequence[OperatingPoint] = ()

    @property
    def first_file_column(self) -> int:
        return 1 + len(self.decisions)

    def show_table(self, dataset: Dataset | None, decisions: Sequence[OperatingPoint] = ()) -> None:
        self.beginResetModel()
        if not (dataset and self.dataset and dataset.table is self.dataset.table):
            self.columns = {}
        self.dataset, self.decisions, self.rows, self.names = dataset, decisions, NO_ROWS, []
        if dataset:
            leading = [*(each.result.key.score for each in decisions), dataset.source.label or ""]
            self._add_derived()
            present = (name for name in leading if name in dataset.table.head or name in self.columns)
            self.names = list(dict.fromkeys([*present, *dataset.table.names]))
        self.endResetModel()

    def show_rows(self, rows: Rows, decisions: Sequence[OperatingPoint], *, same_start: bool = False) -> None:
        """With `same_start`, only the end of the list differs, so the selection and the scroll position stay."""
        old, new = self.rowCount(), min(len(rows), MOST_LISTED)
        self.decisions = decisions
        self._add_derived()
        if not same_start:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
        elif new > old:
            self.beginInsertRows(_ROOT, old, new - 1)
            self.rows = rows
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(_ROOT, new, old - 1)
            self.rows = rows
            self.endRemoveRows()
        else:
            self.rows = rows

    def _add_derived(self) -> None:
        """A fit changes with the rows in use, while the table stays the same."""
        self.columns |= {column.name: column for column in derived_columns(each.result for each in self.decisions)}

    def add_columns(self, columns: Sequence[Column]) -> None:
        self.columns |= {column.name: column for column in columns}
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else min(len(self.rows), MOST_LISTED)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() or not self.dataset else self.first_file_column + len(self.names)

    def heading(self, column: int) -> str:
        if column >= self.first_file_column:
            return self.names[column - self.first_file_column]
        if column == 0:
            return _("Line")
        score = self.decisions[column - 1].result.key.score
        return _("Cell") if len(self.decisions) == 1 else _("By {score}").format(score=score)

    def text(self, row: int, column: int) -> str:
        """`row` is a row of the data set, not of the list."""
        assert self.dataset
        if column == 0:
            rows = np.array([row])
            line = str(self.dataset.table.lines(rows)[0])
            return f"{self.dataset.file_names(rows)[0]}: {line}" if self.dataset.source.negatives else line
        if column < self.first_file_column:
            return cell_of(self.decisions[column - 1], row).upper()
        name = self.names[column - self.first_file_column]
        if name in self.columns:
            return self.columns[name].text(row)
        self.column_wanted.emit(name)
        return "…"

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= self.columnCount():
            return None
        return self.heading(section) if role == _DISPLAY else self._alignment(section) if role == _ALIGNMENT else None

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        column = index.column()
        if role == _DISPLAY:
            return self.text(int(self.rows[index.row()]), column)[:_LONGEST_CELL]
        if role == _ALIGNMENT:
            return self._alignment(column)
        if role in _COLOURS and 0 < column < self.first_file_column:
            cell = cell_of(self.decisions[column - 1], int(self.rows[index.row()]))
            return QColor((theme.palette.cells if role == _COLOURS[0] else theme.palette.on_cells)[cell])
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if 0 < column < self.first_file_column:
            return Qt.AlignmentFlag.AlignCenter
        first_rows = self.dataset.table.head.get(self.heading(column)) if column and self.dataset else None
        return _LEFT if first_rows is not None and first_rows.numbers is None else _RIGHT

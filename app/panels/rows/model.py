"""A table model over row numbers. It reads a cell only when that cell is on screen."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from app import widgets
from app.panels.rows.thumbnails import SMALL, Thumbnails
from app.shell.theme import theme
from app.state.jobs import Jobs
from roccore.analysis import OperatingPoint, Result
from roccore.analysis.rivals import PartnerPoint
from roccore.analysis.rows import cell_of, decision_name, score_columns
from roccore.data.dataset import Dataset
from roccore.data.images import holds_images
from roccore.data.samples.account import Rows
from roccore.data.table.column import Column
from roccore.i18n import _

Index = QModelIndex | QPersistentModelIndex

MOST_LISTED = 50_000_000  # Qt measures a table's height in 32-bit pixels
NO_ROWS = np.empty(0, np.int64)
_ROOT = QModelIndex()
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
_COLOURS = (Qt.ItemDataRole.BackgroundRole, Qt.ItemDataRole.ForegroundRole)
_OF_PICTURES = (Qt.ItemDataRole.DecorationRole, Qt.ItemDataRole.ToolTipRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST_CELL = 500
LONG_TEXT = 40  # characters
_SAMPLED_TEXTS = 200


class RowModel(QAbstractTableModel):
    """Its columns: the line, a cell for each of `decisions`, and then the file's, the most telling first."""

    column_wanted = Signal(str)

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.thumbnails = Thumbnails(self, jobs)
        self.image_columns: list[str] = []
        self.text_columns: list[str] = []  # those with long text
        self.dataset: Dataset | None = None
        self.rows: Rows = NO_ROWS
        self.names: list[str] = []
        self.columns: dict[str, Column] = {}
        self.decisions: Sequence[OperatingPoint] = ()
        self._scored: list[Result] = []

    @property
    def first_file_column(self) -> int:
        return 1 + len(self.decisions)

    def show_table(self, dataset: Dataset | None, decisions: Sequence[OperatingPoint] = ()) -> None:
        self.beginResetModel()
        if not (dataset and self.dataset and dataset.table is self.dataset.table):
            self.columns = {}
            self.thumbnails.start_in(Path(dataset.source.file.path if dataset else "").parent)
        self.dataset, self.decisions, self.rows, self.names = dataset, decisions, NO_ROWS, []
        worded = [column for column in dataset.table.head.values() if column.words] if dataset else []
        self.image_columns = [column.name for column in worded if holds_images(column)]
        self.text_columns = [each.name for each in worded if each.name not in self.image_columns and _is_long(each)]
        self._scored = []
        if dataset:
            added = self._add_scores()
            own = (each.result.sample.score for each in decisions if not isinstance(each, PartnerPoint))
            truth = decisions[0].result.sample.truth_name if decisions else ""
            leading = [*own, *added, truth, *self.image_columns, *self.text_columns]
            present = (name for name in leading if name in dataset.table.head or name in self.columns)
            self.names = list(dict.fromkeys([*present, *dataset.table.names]))
        self.endResetModel()

    def show_rows(self, rows: Rows, decisions: Sequence[OperatingPoint], *, same_start: bool = False) -> None:
        """With `same_start`, only the end of the list differs, so the selection and the scroll position stay."""
        old, new = self.rowCount(), min(len(rows), MOST_LISTED)
        self.decisions = decisions
        self._add_scores()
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

    def _add_scores(self) -> list[str]:
        """A fit or a pairing changes with the rows in use, while the table stays the same."""
        before, self._scored = self._scored, [each.result for each in self.decisions]
        added = {column.name: column for column in score_columns(self.decisions)} if before != self._scored else {}
        self.columns |= added
        return list(added)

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
        score = decision_name(self.decisions[column - 1], self.decisions)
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
        return self.file_text(row, self.names[column - self.first_file_column])

    def file_text(self, row: int, name: str) -> str:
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
        if role in _OF_PICTURES and (name := self.heading(column)) in self.image_columns and name in self.columns:
            path = self.file_text(int(self.rows[index.row()]), name)
            if path and role == Qt.ItemDataRole.DecorationRole:
                return self.thumbnails.pixmap(path, SMALL)
            problem = self.thumbnails.found(path) if path else None
            return widgets.tooltip(f"{path} ({problem})" if isinstance(problem, str) else path) if path else None
        if role in _COLOURS and 0 < column < self.first_file_column:
            cell = cell_of(self.decisions[column - 1], int(self.rows[index.row()]))
            return QColor((theme.palette.cells if role == _COLOURS[0] else theme.palette.on_cells)[cell])
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if 0 < column < self.first_file_column:
            return Qt.AlignmentFlag.AlignCenter
        first_rows = self.dataset.table.head.get(self.heading(column)) if column and self.dataset else None
        return _LEFT if first_rows is not None and first_rows.numbers is None else _RIGHT


def _is_long(column: Column) -> bool:
    return any(len(text) > LONG_TEXT for text in column.words[:_SAMPLED_TEXTS])

"""The confusion matrix of many classes. A click on a cell, or on a pair beside it, lists its rows."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from app.shell.theme import theme
from roccore.analysis import Analysis, classes
from roccore.i18n import _
from roccore.present.plot.palette import mixed
from roccore.present.sections.multiclass import shown_source
from roccore.present.text import numbers
from roccore.stats.models.multiclass import Multiclass

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_JOB = "class matrix"
_IN_SIGHT = 12  # with more classes, the most confused come first
_WIDEST, _WIDEST_NAME, _CELL, _LOWEST, _MARGIN = 700, 130, 44, 140, 20  # pixels


class MatrixModel(QAbstractTableModel):
    """Right and wrong cells are shaded on separate scales, so that rare mistakes still show."""

    found: Multiclass | None = None
    order: tuple[int, ...] = ()
    _largest = (1.0, 1.0)  # of the wrong cells, and of the right ones

    def show_matrix(self, found: Multiclass | None, *, confused_first: bool = False) -> None:
        self.beginResetModel()
        self.found, self.order = found, ()
        if found:
            pairs = classes.confusions(found)
            first = np.column_stack(pairs).ravel().tolist() if confused_first else []
            self.order = tuple(dict.fromkeys([*first, *range(len(found.classes))]))
            self._largest = found.matrix[pairs].max(initial=0), found.matrix.diagonal().max()
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.rowCount(parent)

    def name(self, place: int) -> str:
        return str(self.found.classes[self.order[place]]) if self.found else ""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole:
            return widgets.tooltip(self.name(section))
        return self.name(section) if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.found
        row, column, palette = index.row(), index.column(), theme.palette
        count = self.found.matrix[self.order[row], self.order[column]].item()
        if role == Role.DisplayRole:
            return numbers.count(count) if count else "·"
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.BackgroundRole and count:
            share = 0.08 + 0.47 * count / self._largest[row == column]
            return QColor(mixed(palette.paper, palette.curves[1 if row == column else 3], share))
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            text = _("Truly {true}, predicted {predicted}").format(true=self.name(row), predicted=self.name(column))
            text += f": {numbers.count(count)}"
            return widgets.tooltip(text) if role == Role.ToolTipRole else text
        return None


class ShadeDelegate(QStyledItemDelegate):
    """The style sheet of tables would paint over a cell's own background."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if shade := index.data(Role.BackgroundRole):
            painter.fillRect(option.rect, shade)
        super().paint(painter, option, index)


class MatrixView(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class ClassMatrix(BasePanel):
    room_wanted = Signal(int)  # the pixels that the page lacks to show a small matrix whole

    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self._page, self._pairs = page, page.blocks["confusions"].view
        self.setProperty("first", True)
        self.model, self.view = MatrixModel(self), MatrixView()
        self.view.setModel(self.model)
        self.view.setItemDelegate(ShadeDelegate(self))
        self.view.setProperty("role", "sheet")
        self.view.setAccessibleName(_("Confusion matrix of the classes"))
        self.view.setStatusTip(_("Click a cell to list its rows."))
        self.view.setTabKeyNavigation(False)
        self.view.setShowGrid(False)
        self.view.setCornerButtonEnabled(False)
        self.view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        self.confused_first = QCheckBox(_("Most confused first"))
        self.confused_first.clicked.connect(self._fill)
        self._title = widgets.row(widgets.label(_("True class ↓, predicted class →"), "strong"), None)
        self._title.addWidget(self.confused_first)
        layout = widgets.column(self._title, self.view, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._has_asked = False
        self._found: Multiclass | None = None
        self.view.clicked.connect(lambda at: self._list(self.model.name(at.row()), self.model.name(at.column())))
        self._pairs.row_chosen.connect(self._on_pair)
        self._pairs.setStatusTip(_("Click a pair to list its rows."))
        self._pairs.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        width = self.view.horizontalHeader().length() + self.view.verticalHeader().maximumWidth() + _MARGIN
        height = min(self._whole_height(), max(_LOWEST, self._page.height() - _MARGIN))
        return QSize(max(min(_WIDEST, width), self._title.sizeHint().width()), height)

    def _whole_height(self) -> int:
        headings = self.view.horizontalHeader().sizeHint().height() + self._title.sizeHint().height()
        return self.view.verticalHeader().length() + headings + _MARGIN // 2

    def show_analysis(self, analysis: Analysis) -> None:
        if (index := shown_source(analysis)) is not None:
            self.session.jobs.submit(_JOB, partial(classes.summary, analysis.datasets[index]), self._show)

    def forget(self) -> None:
        self.session.jobs.cancel(_JOB)
        self._found = None
        self.model.show_matrix(None)

    def _show(self, found: Multiclass) -> None:
        if found is not self._found:
            self._found = found
            self.confused_first.setChecked(len(found.classes) > _IN_SIGHT)
            self.confused_first.setVisible(len(found.classes) > _IN_SIGHT)
            self._fill()
            lacking = self._whole_height() + _MARGIN - self._page.height()
            if lacking > 0 and len(found.classes) <= _IN_SIGHT and not self._has_asked:
                self._has_asked = True
                self.room_wanted.emit(lacking)

    def _fill(self) -> None:
        if found := self._found:
            self.model.show_matrix(found, confused_first=self.confused_first.isChecked())
            measure = self.fontMetrics().horizontalAdvance
            name = min(_WIDEST_NAME, measure(max(found.classes, key=len)) + 22)
            count = measure(numbers.count(found.matrix.max().item())) + 14
            self.view.verticalHeader().setFixedWidth(name)
            self.view.horizontalHeader().setDefaultSectionSize(max(_CELL, count, min(name, 2 * _CELL)))
            self.updateGeometry()

    def _on_pair(self, row: int) -> None:
        if sheet := self._pairs.sheet:
            self._list(str(sheet.rows[row][0]), str(sheet.rows[row][1]))

    def _list(self, true: str, predicted: str) -> None:
        """The predicted class becomes active, so that its score leads the list."""
        analysis, found = self.session.analysis, self._found
        if analysis and found and (index := shown_source(analysis)) is not None:
            drawn = [name for name in (predicted, true) if not np.isnan(found.aucs[found.classes.index(name)])]
            if drawn:
                score = analysis.datasets[index].scores_by_class[drawn[0]]
                self.session.edit(partial(classes.at_class, index=index, score=score))
            self.session.cell_chosen.emit(classes.ClassCell(true, predicted))

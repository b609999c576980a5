"""A Qt table model over a `Sheet`. It formats only the rows that are asked for, so long tables cost nothing."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from app import widgets
from app.shell.theme import theme
from roccore.present.sheet import Field, Sheet, Term, Value

Index = QModelIndex | QPersistentModelIndex

_CHUNK = 32  # rows that are formatted at a time
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _ALIGNMENT, _TOOLTIP = _Role.DisplayRole.value, _Role.TextAlignmentRole.value, _Role.ToolTipRole.value
_FONT, _FOREGROUND = _Role.FontRole.value, _Role.ForegroundRole.value
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SheetModel(QAbstractTableModel):
    """`only` names the fields to show, or all if it is empty. Those in `strong` are bold."""

    def __init__(self, parent: QObject, only: Collection[str], strong: Collection[str]) -> None:
        super().__init__(parent)
        self.fields: list[Field] = []
        self.order: Sequence[int] = ()  # the sheet's row for each row on screen
        self.sheet = Sheet("", "", [], [])
        self.stale = False  # new numbers are on their way, so the old ones are not shown
        self._only, self._strong = only, strong
        self._sorting = -1, Qt.SortOrder.AscendingOrder
        self._texts: dict[int, list[list[str]]] = {}  # by chunk
        self._styles: list[dict[int, object]] = []

    def show_sheet(self, sheet: Sheet) -> None:
        """The selection and the scroll position stay if only the values changed."""
        fields = [field for field in sheet.shown_fields if not self._only or field.key in self._only]
        reshaped = (fields, len(sheet.rows)) != (self.fields, len(self.order))
        if reshaped:
            self.beginResetModel()
            self._styles = [self._style(fields[: place + 1]) for place in range(len(fields))]
        old = None if self.stale or len(self.order) > _CHUNK else self._texts.get(0)
        self.sheet, self.fields, self.stale, self._texts = sheet, fields, False, {}
        self.order = self._sorted_rows()
        if reshaped:
            self.endResetModel()
        elif old:
            self._refresh_changed(old)
        else:
            self._refresh()

    def mark_stale(self) -> None:
        if not self.stale:
            self.stale = True
            self._refresh()

    def text(self, row: int, column: int) -> str:
        if self.stale and self.fields[column].kind != "text":
            return "…"
        chunk, place = divmod(row, _CHUNK)
        if chunk not in self._texts:
            rows = [self.sheet.rows[each] for each in self.order[chunk * _CHUNK : (chunk + 1) * _CHUNK]]
            self._texts[chunk] = replace(self.sheet, rows=rows).shown(self._only)[1]
        return self._texts[chunk][place][column]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.order, self._texts = self._sorted_rows(), {}
        self._refresh()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role not in (_DISPLAY, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        if section >= len(self.fields):
            return None
        return self.fields[section].heading if role == _DISPLAY else self._styles[section][_ALIGNMENT]

    def data(self, index: Index, role: int = _DISPLAY) -> object:
        column = index.column()
        if role == _DISPLAY:
            return self.text(index.row(), column)
        if role == _FOREGROUND:
            return QColor(theme.palette.muted) if self.fields[column].key.endswith("low") else None
        if role == _TOOLTIP:
            hint = self.sheet.hints[self.order[index.row()]] if self.sheet.hints else ""
            return widgets.tooltip(hint or self.text(index.row(), column) * (self.fields[column].kind == "text"))
        return self._styles[column].get(role)

    def _style(self, fields: list[Field]) -> dict[int, object]:
        """Of the last of `fields`. Text after a number is right-aligned too, or the two would touch."""
        field, leading = fields[-1], all(each.kind == "text" for each in fields)
        style: dict[int, object] = {_ALIGNMENT: _LEFT if leading else _RIGHT}
        if field.key in self._strong:
            style[_FONT] = font = QFont()
            font.setBold(True)
        return style

    def _sorted_rows(self) -> Sequence[int]:
        """Empty and undefined cells come last in either order."""
        (column, order), rows = self._sorting, range(len(self.sheet.rows))
        if not 0 <= column < len(self.fields):
            return rows
        place = self.sheet.fields.index(self.fields[column])
        keys = [_sort_key(row[place]) for row in self.sheet.rows]
        known = {row: key for row, key in enumerate(keys) if key}
        ranked = sorted(known, key=known.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
        return ranked + [row for row in rows if row not in known]

    def _refresh_changed(self, old: list[list[str]]) -> None:
        """Repainting a cell costs more than comparing it, and a drag leaves many cells as they were."""
        for row, texts in enumerate(old):
            for column, text in enumerate(texts):
                if text != self.text(row, column):
                    cell = self.createIndex(row, column)
                    self.dataChanged.emit(cell, cell)

    def _refresh(self) -> None:
        if self.order and self.fields:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, len(self.fields) - 1))


def _sort_key(value: Value) -> tuple[str, float] | None:
    if isinstance(value, Term):
        value = value.order
    if value is None or value == "" or value != value:
        return None
    return (value.casefold(), 0) if isinstance(value, str) else ("", value)

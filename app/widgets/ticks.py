"""Lists of check boxes."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

_STATE = Qt.ItemDataRole.CheckStateRole


class TickDelegate(QStyledItemDelegate):
    """A click anywhere in a row ticks it, as one on a check box's name does."""

    def editorEvent(
        self,
        event: QEvent,
        model: QAbstractItemModel,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> bool:
        if not isinstance(event, QMouseEvent):
            return super().editorEvent(event, model, option, index)
        if event.type() != QEvent.Type.MouseButtonRelease or event.button() != Qt.MouseButton.LeftButton:
            return False
        first = model.index(index.row(), 0)
        is_ticked = Qt.CheckState(first.data(_STATE)) == Qt.CheckState.Checked
        return model.setData(first, (Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked).value, _STATE)

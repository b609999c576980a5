"""Beside the row list: the current row's pictures, larger, and its long text in full."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QSizePolicy, QWidget

from app import widgets
from app.panels.rows.model import LONG_TEXT, RowModel
from app.panels.rows.table import RowTable
from roccore.i18n import _

_MOST_PICTURES = 2  # a pair, as in verification
_LARGEST = 256
_TEXT_WIDTH = 340


class RowDetail(QWidget):
    """Hidden for a file that has neither."""

    def __init__(self, table: RowTable, model: RowModel) -> None:
        super().__init__()
        self._table, self._model = table, model
        self.pictures = [widgets.label(role="muted", wrap=True) for _picture in range(_MOST_PICTURES)]
        for label in self.pictures:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setFrameShape(QLabel.Shape.NoFrame)
        self.text.setFixedWidth(_TEXT_WIDTH)
        self.text.setAccessibleName(_("The row's text in full"))
        layout = widgets.row(*self.pictures, self.text)
        layout.setContentsMargins(8, 0, 8, 4)
        self.setLayout(layout)
        self._shown = ""
        for signal in (
            table.selectionModel().currentRowChanged,
            model.modelReset,
            model.rowsInserted,
            model.rowsRemoved,
            model.headerDataChanged,
            model.thumbnails.loaded,
        ):
            signal.connect(self._show_row)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().height() != event.oldSize().height():
            self._show_row()

    def _show_row(self) -> None:
        model, cells = self._model, {}
        if model.rowCount():
            row = int(model.rows[max(0, self._table.currentIndex().row())])
            worded = (name for name, column in model.columns.items() if column.codes is not None)
            for name in dict.fromkeys([*model.image_columns, *model.text_columns, *worded]):
                cells[name] = model.file_text(row, name)
        side = min(_LARGEST, self.height() - 4)
        for place, label in enumerate(self.pictures):
            label.setVisible(place < len(model.image_columns))
            if place < len(model.image_columns):
                self._show_picture(label, cells.get(model.image_columns[place], ""), side)
        long = [
            f"{name}\n{text}"
            for name, text in cells.items()
            if name in model.text_columns or (len(text) > LONG_TEXT and name not in model.image_columns)
        ]
        if (text := "\n\n".join(long)) != self._shown:
            self._shown = text
            self.text.setPlainText(text)
        self.text.setVisible(bool(model.text_columns or long))
        self.setVisible(bool(model.image_columns or model.text_columns or long))

    def _show_picture(self, label: QLabel, path: str, side: int) -> None:
        label.setFixedWidth(side)
        found = self._model.thumbnails.found(path) if path else None
        if found is None or isinstance(found, str):
            label.setText(found or " ")
        else:
            label.setPixmap(self._model.thumbnails.pixmap(path, side))

"""A file's first rows, with each column's role above its name."""

from collections.abc import Mapping

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from app.shell.theme import theme
from roccore.data.preview import FilePreview, Review, layout_of
from roccore.data.question.column_roles import COLUMN_ROLES
from roccore.i18n import _

_PADDING = 8
_WIDEST = 240


def roles_of(review: Review, second_file: bool) -> dict[str, str]:
    """What each column is used for, by its name in the first or the second file."""
    source, layout = review.source, layout_of(review.source)
    columns = [
        *((score, _("score")) for score in source.scores),
        (source.label, _("truth")),
        (source.join, _("key")),
        *((getattr(source, name), _(role.tag)) for name, role in COLUMN_ROLES.items()),
        *((name, _("identity")) for name in source.same or ()),
        *zip(source.counts or source.class_columns or (), (_("positives"), _("negatives")), strict=False),
    ]
    roles: dict[str, list[str]] = {}
    for name, role in columns:
        if layout == "labels" and name != source.join and (name in review.label_columns) != second_file:
            continue
        if name:
            roles.setdefault(review.label_columns.get(name, name), []).append(role)
    return {name: ", ".join(found) for name, found in roles.items()}


class _Header(QHeaderView):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.titles: list[tuple[str, str, Qt.AlignmentFlag]] = []

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 10)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        name, role, side = self.titles[index] if index < len(self.titles) else ("", "", Qt.AlignmentFlag.AlignLeft)
        palette = theme.palette
        painter.fillRect(rect, QColor(palette.selected if role else palette.panel))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), QColor(palette.border))
        area = rect.adjusted(_PADDING, 4, -_PADDING, -5)
        for text, colour, end in (
            (role, palette.accent, Qt.AlignmentFlag.AlignTop),
            (name, palette.ink if role else palette.muted, Qt.AlignmentFlag.AlignBottom),
        ):
            font = self.font()
            font.setBold(end == Qt.AlignmentFlag.AlignTop)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(
                area, side | end, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
            )


class Preview(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.roles: Mapping[str, str] = {}
        self._file_preview = FilePreview("")
        self._header = _Header()
        self.setHorizontalHeader(self._header)
        self.setAccessibleName(_("The first rows"))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet(f"QTableView::item {{ padding: 0 {_PADDING - 4}px; }}")
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def show_file(self, file_preview: FilePreview, roles: Mapping[str, str]) -> None:
        if (file_preview, roles) == (self._file_preview, self.roles):
            return
        is_new, self._file_preview, self.roles = file_preview != self._file_preview, file_preview, roles
        if is_new:
            self._fill()
        self._header.titles = [(name, roles.get(name, ""), self._side(name)) for name in file_preview.cells]
        metrics = self.fontMetrics()
        for place, (name, cells) in enumerate(file_preview.cells.items()):
            widest = max(
                metrics.horizontalAdvance(text[:60]) for text in (name, max(cells, key=len), roles.get(name, "") + "MM")
            )
            self.setColumnWidth(place, min(_WIDEST, max(84, widest + 2 * _PADDING + 6)))
            for row in range(len(cells)):
                if item := self.item(row, place):
                    item.setForeground(QColor(theme.palette.ink if name in roles else theme.palette.muted))
        self._header.viewport().update()

    def _side(self, name: str) -> Qt.AlignmentFlag:
        is_numbers = self._file_preview.table is not None and self._file_preview.table.head[name].numbers is not None
        return Qt.AlignmentFlag.AlignRight if is_numbers else Qt.AlignmentFlag.AlignLeft

    def _fill(self) -> None:
        file_preview = self._file_preview
        self.setRowCount(len(file_preview.lines))
        self.setColumnCount(len(file_preview.cells))
        self.setHorizontalHeaderLabels(list(file_preview.cells))
        self.setVerticalHeaderLabels([str(line) for line in file_preview.lines])
        for place, (name, cells) in enumerate(file_preview.cells.items()):
            alignment = self._side(name) | Qt.AlignmentFlag.AlignVCenter
            for row, text in enumerate(cells):
                item = QTableWidgetItem(text[:200])
                item.setTextAlignment(alignment)
                self.setItem(row, place, item)

"""The 2×2 confusion matrix."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QEnterEvent, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from app import widgets
from app.panels.base import BasePanel
from app.shell.theme import theme
from app.state.session import Session
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.matrix_cells import CELLS, Cell
from roccore.present.text import numbers, phrases
from roccore.stats.core.curve import Point

_HIGHLIGHT_MS = 700
_LOWEST_CELL, _TALLEST_CELL = 54, 92
_HEADING = 20


class CellButton(QAbstractButton):
    """`change` is how much the count last moved by; the cell is highlighted for as long as it is not zero."""

    hovered = Signal(str)

    def __init__(self, cell: Cell, compact: bool) -> None:
        super().__init__()
        self.cell, self._compact = cell, compact
        self.count: float | None = None
        self.change: float = 0
        self._share = ""
        self._highlighted = False
        self._fade = QTimer(self, singleShot=True, interval=_HIGHLIGHT_MS)
        self._fade.timeout.connect(self._end_highlight)
        self.setAccessibleName(_(cell.name))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus if compact else Qt.FocusPolicy.TabFocus)

    def show_point(self, point: Point) -> None:
        count, share = self.cell.count(point), numbers.percent(self.cell.share(point))
        change = 0 if self.count is None else count - self.count
        if (count, share, change) == (self.count, self._share, self.change):
            return
        self.count, self._share, self.change = count, share, change
        self.setText(numbers.count(count))
        self.setAccessibleDescription(f"{self.text()}, {share}")
        if change:
            self._fade.start()
        self.update()

    def highlight(self, cell: str) -> None:
        self._highlighted = cell == self.cell.key
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, 66) if self._compact else QSize(96, _TALLEST_CELL)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hovered.emit(self.cell.key)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit("")

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, key = theme.palette, self.cell.key
        box = QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            outline = QPen(QColor(palette.ink), 3)
            if not (self.change or self._highlighted):
                outline = (
                    QPen(QColor(palette.ink), 2, Qt.PenStyle.DotLine) if self.hasFocus() else QPen(Qt.PenStyle.NoPen)
                )
            painter.setPen(outline)
            painter.setBrush(QColor(palette.cells[key]))
            painter.drawRoundedRect(box, 6, 6)
            painter.setPen(QColor(palette.on_cells[key]))
            name = self.cell.letters if self._compact else _(self.cell.name)
            moved = f"  {'▲' if self.change > 0 else '▼'}{numbers.count(abs(self.change))}" if self.change else ""
            self._draw_text(painter, box, 0.19, name, 12)
            self._draw_text(painter, box, 0.5, self.text(), 17 if self._compact else self.height() // 3, bold=True)
            self._draw_text(painter, box, 0.82, self._share + ("" if self._compact else moved), 12)

    def _draw_text(
        self, painter: QPainter, box: QRectF, height: float, text: str, size: int, bold: bool = False
    ) -> None:
        font = QFont(self.font())
        font.setBold(bold)
        font.setPixelSize(size)
        room, needed = box.width() - 10, QFontMetrics(font).horizontalAdvance(text)
        if needed > room:
            font.setPixelSize(max(7, int(size * room / needed)))
        painter.setFont(font)
        painter.drawText(box.translated(0, (height - 0.5) * box.height()), Qt.AlignmentFlag.AlignCenter, text)

    def _end_highlight(self) -> None:
        self.change = 0
        self.update()


class Matrix(QWidget):
    """A compact one has letters for names and no headings."""

    def __init__(self, *, compact: bool = False) -> None:
        super().__init__()
        self.cells = {key: CellButton(cell, compact) for key, cell in CELLS.items()}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for button in self.cells.values():
            grid.addWidget(button, 2 - button.cell.truly_positive, 2 - button.cell.called_positive)
        if compact:
            return
        for column, heading in enumerate((_("Called positive"), _("Called negative")), 1):
            label = widgets.label(heading, "small")
            label.setContentsMargins(0, 0, 0, 4)
            grid.addWidget(label, 0, column, Qt.AlignmentFlag.AlignCenter)
            grid.setColumnStretch(column, 1)
        for row, heading in enumerate((_("Truly\npositive"), _("Truly\nnegative")), 1):
            grid.addWidget(widgets.label(heading, "small"), row, 0)
        grid.setColumnMinimumWidth(0, 66)

    def show_point(self, point: Point) -> None:
        for button in self.cells.values():
            button.show_point(point)

    def fit_height(self, height: int) -> None:
        for button in self.cells.values():
            button.setFixedHeight(max(_LOWEST_CELL, min(_TALLEST_CELL, (height - _HEADING) // 2)))

    def reset_changes(self) -> None:
        """Do not highlight the next counts as a change: they belong to another curve."""
        for button in self.cells.values():
            button.count = None


class MatrixPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matrix = Matrix()
        self.note = widgets.label(role="small", wrap=True)
        self.note.hide()
        self.setLayout(widgets.column(self.matrix, self.note, spacing=3))
        session.opened.connect(self.matrix.reset_changes)
        for button in self.matrix.cells.values():
            button.setCursor(Qt.CursorShape.PointingHandCursor)
            button.setToolTip(widgets.tooltip(_("Click to list these rows. The percentage is of the true class.")))
            button.hovered.connect(session.cell_hovered)
            button.clicked.connect(self._on_clicked)
            session.cell_hovered.connect(button.highlight)

    def show_analysis(self, analysis: Analysis) -> None:
        self.note.setText(phrases.estimated_counts(analysis.active))
        self.note.setVisible(bool(self.note.text()))

    def show_point(self, analysis: Analysis) -> None:
        self.matrix.show_point(analysis.point)

    def _on_clicked(self) -> None:
        button = self.sender()
        assert isinstance(button, CellButton)
        self.session.cell_chosen.emit(button.cell.key)

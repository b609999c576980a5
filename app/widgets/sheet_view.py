"""A result table on screen. It copies into a spreadsheet or Word, or as Markdown or LaTeX."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QSizePolicy, QTableView, QWidget

from app import widgets
from app.state.jobs import Jobs
from app.widgets.copying import COPY_FORMS, copy_text
from app.widgets.sheet_model import SheetModel
from roccore.errors import InputError
from roccore.export.tables import text
from roccore.i18n import _
from roccore.present.sheet import Field, Sheet

_MEASURED_ROWS = 60
_WIDEST_TEXT = 380
_WIDEST_GAP = 40
_SPARE_GAP = 8
_SHORT_TABLE = 30  # rows
_NARROWEST_BLOCK = 300
_NARROWEST_TEXT = 70


class _CopyKey(QObject):
    """While a table has the focus, the copy key is the table's and not the window's."""

    pressed = Signal()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.pressed.emit()
        return True


def set_up_row_table(table: QTableView, copy: Callable[[], object] | SignalInstance) -> None:
    """Make it select whole rows, leave Tab to the window, and call `copy` for the copy key."""
    key = _CopyKey(table)
    key.pressed.connect(copy)
    table.installEventFilter(key)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    table.verticalHeader().hide()


class SheetView(QTableView):
    """As tall as its rows, up to a limit. `only` names the fields to show; a copy has them all.

    A `compact` one is for narrow places: it has little padding, fills the width it is given, and does not sort.
    """

    row_chosen = Signal(int)  # the sheet's row, after a click or Enter

    def __init__(self, only: Collection[str] = (), *, strong: Collection[str] = (), compact: bool = False) -> None:
        super().__init__()
        self._most_rows = 14
        self.table = SheetModel(self, only, strong)
        self._strong, self.compact = strong, compact
        self._fields: list[Field] = []
        self._widths: list[int] = []
        self._lengths: list[int] = []
        self.setModel(self.table)
        self.setProperty("role", "sheet")
        self.setStatusTip(_("Right-click a table to copy it for a spreadsheet or Word, or as Markdown or LaTeX."))
        self.setShowGrid(False)
        set_up_row_table(self, self._copy)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + (6 if compact else 9))
        header = self.horizontalHeader()
        header.setMinimumSectionSize(1)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(not compact)
        header.setSectionsClickable(not compact)
        header.sortIndicatorChanged.connect(self.clearSelection)
        for moved in (header.sortIndicatorChanged, self.verticalScrollBar().valueChanged):
            moved.connect(lambda: self._fit_columns())
        self.clicked.connect(self._choose_row)
        self.customContextMenuRequested.connect(self._show_copy_menu)

    @property
    def sheet(self) -> Sheet | None:
        """None while new numbers are awaited."""
        return None if self.table.stale or not self.table.fields else self.table.sheet

    @property
    def sorted_sheet(self) -> Sheet | None:
        sheet = self.sheet
        return sheet and replace(sheet, rows=[sheet.rows[row] for row in self.table.order])

    @property
    def current_row(self) -> int | None:
        """The sheet's row that is selected, however the view is sorted."""
        row = self.currentIndex().row()
        return self.table.order[row] if row >= 0 and self.selectionModel().hasSelection() else None

    def show_sheet(self, sheet: Sheet) -> None:
        """Cheap when only the values changed, as in a drag."""
        rows = self.table.rowCount()
        self.table.show_sheet(sheet)
        if (self.table.fields, len(sheet.rows)) != (self._fields, rows):
            self._fields = self.table.fields
            self._widths, self._lengths = [1] * len(self._fields), [-1] * len(self._fields)
            self.setAccessibleName(sheet.title)
        self._fit_columns(quick=True)

    def blank(self) -> None:
        """Keep the shape while new numbers are worked out, but none of the old ones."""
        self.table.mark_stale()

    def fit_height(self, height: int) -> None:
        """The height for a long table, which scrolls under its header. A short one always shows all its rows."""
        self._most_rows = max(3, height // self.verticalHeader().defaultSectionSize())
        self.updateGeometry()

    def text_at(self, row: int, column: int) -> str:
        return self.table.text(row, column)

    def sizeHint(self) -> QSize:
        rows, frame = self.table.rowCount(), 2 * self.frameWidth()
        shown = rows if rows <= _SHORT_TABLE else min(rows, self._most_rows)
        height = shown * self.verticalHeader().defaultSectionSize()
        height += self.horizontalHeader().sizeHint().height()
        if self.horizontalHeader().length() > self.viewport().width():
            height += self.horizontalScrollBar().sizeHint().height()
        bar = self.verticalScrollBar().sizeHint().width() if rows > shown else 0
        return QSize(sum(self._widths) + bar + frame, height + frame)

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST_TEXT, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._choose_row(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose_row(self, index: QModelIndex) -> None:
        if self.sheet:
            self.row_chosen.emit(self.table.order[index.row()])

    def _fit_columns(self, *, quick: bool = False) -> None:
        """Widen the columns for the rows in sight. They never narrow, so that digits do not jitter under a drag.

        `quick` measures only the columns whose texts have grown longer.
        """
        top, before = max(0, self.verticalScrollBar().value()), list(self._widths)
        rows = range(top, min(self.table.rowCount(), top + _MEASURED_ROWS))
        for column, field in enumerate(self._fields):
            texts = {self.text_at(row, column) for row in rows}
            longest = max(map(len, texts), default=0)
            if longest > self._lengths[column] or not quick:
                self._lengths[column] = longest
                font = self.font()
                font.setBold(field.key in self._strong)
                widest = min(_WIDEST_TEXT, max(map(QFontMetrics(font).horizontalAdvance, texts), default=0))
                heading = self.horizontalHeader().fontMetrics().horizontalAdvance(field.heading)
                self._widths[column] = max(before[column], max(widest, heading) + (14 if self.compact else 22))
        if self._widths != before:
            self._share_width()

    def _share_width(self) -> None:
        """Numbers are never cut. The gaps give up what is lacking if that is enough, and otherwise text columns do."""
        flexible = [column for column, field in enumerate(self._fields) if field.kind == "text"]
        spare = self.viewport().width() - sum(self._widths)
        narrowest = _NARROWEST_TEXT * (1 if self.compact else 2)
        wanted = sum(self._widths[column] for column in flexible)
        if not self.compact and spare + wanted < narrowest * len(flexible):
            narrowest *= 2  # the table scrolls all the same, so cutting a name would gain little
        for column, width in enumerate(self._widths):
            if spare > 0 and not self.compact:
                width += min(_WIDEST_GAP, spare // len(self._widths))
            elif not self.compact and -spare <= _SPARE_GAP * len(self._widths):
                width += spare // len(self._widths)
            elif column in flexible:
                width = max(min(width, narrowest), width + spare * width // wanted)
            self.setColumnWidth(column, width)
        self.updateGeometry()

    def _show_copy_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, write in COPY_FORMS.items():
            menu.addAction(_(name), partial(self._copy, write))
        menu.popup(self.viewport().mapToGlobal(position))

    def _copy(self, write: Callable[[Sheet], str] = text.as_tsv) -> None:
        if sheet := self.sorted_sheet:
            copy_text(write(sheet))


class SheetBlock(QWidget):
    """A table with its title and its note. `request` computes the table in the background.

    A compact view has no title, and neither has a sheet whose title is `untitled`.
    """

    def __init__(self, jobs: Jobs, view: SheetView, *, untitled: str = "", beside: QWidget | None = None) -> None:
        super().__init__()
        self.view = view
        self._jobs, self._job = jobs, f"sheet {id(self)}"
        self._untitled = untitled
        self.title = widgets.ElidedLabel(role="strong")
        self.note = widgets.label(role="small", wrap=True)
        foot = widgets.row(self.note, spacing=4)
        foot.setStretch(0, 1)
        if beside:
            foot.addWidget(beside, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(widgets.column(self.title, view, foot, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.show_sheet(None)

    def sizeHint(self) -> QSize:
        """As wide as the table, however long the note is."""
        return QSize(max(_NARROWEST_BLOCK, self.view.sizeHint().width()), super().sizeHint().height())

    def show_sheet(self, sheet: Sheet | None, message: str = "") -> None:
        if sheet:
            self.title.setText(sheet.title)
            self.view.show_sheet(sheet)
        self.note.setText(sheet.note if sheet else message)
        self.title.setVisible(bool(sheet and not self.view.compact and sheet.title != self._untitled))
        self.view.setVisible(sheet is not None)
        self.note.setVisible(bool(self.note.text()))

    def request(self, work: Callable[[], Sheet | None], meanwhile: Sheet | None = None) -> None:
        self.suspend()
        if meanwhile:
            self.show_sheet(meanwhile)
        elif self.view.isHidden():
            self.show_sheet(None, _("Working…"))
        self._jobs.submit(self._job, work, self.show_sheet, self._show_error)

    def cancel(self) -> None:
        self._jobs.cancel(self._job)

    def suspend(self) -> None:
        """Stop the work and hide the numbers, which are out of date."""
        self.cancel()
        self.view.blank()

    def _show_error(self, error: InputError) -> None:
        self.show_sheet(None, str(error))

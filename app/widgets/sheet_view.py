"""A small table on screen. It copies into a spreadsheet, or as Markdown or LaTeX."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal, SignalInstance
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QSizePolicy, QTableView, QTableWidget, QTableWidgetItem, QWidget

from app import widgets
from app.shell.theme import theme
from app.state.jobs import Jobs
from roccore.errors import InputError
from roccore.export.tables import text
from roccore.i18n import N_, _
from roccore.present.sheet import Field, Sheet

COPY_FORMS: dict[str, Callable[[Sheet], str]] = {
    N_("Copy for a spreadsheet"): text.as_tsv,
    N_("Copy as Markdown"): text.as_markdown,
    N_("Copy as LaTeX"): text.as_latex,
}
_PADDING = 14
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


def list_whole_rows(table: QTableView, copy: Callable[[], object] | SignalInstance) -> None:
    key = _CopyKey(table)
    key.pressed.connect(copy)
    table.installEventFilter(key)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    table.verticalHeader().hide()


class SheetView(QTableWidget):
    """As tall as its rows, up to `most_rows`. `only` names the fields to show, in order; a copy has them all.

    `caption`, a template over the fields' keys, puts names that need the whole width on a line above their rows.
    """

    def __init__(
        self, only: Sequence[str] = (), *, strong: Collection[str] = (), caption: str = "", most_rows: int = 14
    ) -> None:
        super().__init__()
        self.sheet: Sheet | None = None
        self._only, self._strong, self._most_rows = only, strong, most_rows
        self._caption = caption
        self._captions: dict[int, str] = {}  # by the table's row
        self._fields: list[Field] = []
        self._widths: list[int] = []
        self._lengths: list[int] = []
        self.setProperty("role", "sheet")
        self.setStatusTip(_("Right-click a table to copy it for a spreadsheet, as Markdown or as LaTeX."))
        self.setShowGrid(False)
        list_whole_rows(self, self._copy)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.customContextMenuRequested.connect(self._offer_copies)
        theme.changed.connect(self._restyle)

    def show_sheet(self, sheet: Sheet) -> None:
        """Cheap when only the values changed, as in a drag."""
        self.sheet = sheet
        fields, rows = sheet.shown(self._only)
        if self._only:
            order = sorted(range(len(fields)), key=lambda place: self._only.index(fields[place].key))
            fields, rows = [fields[place] for place in order], [[row[place] for place in order] for row in rows]
        captions = self._captions_of(sheet)
        if (fields, len(rows) + len(captions), captions) != (self._fields, self.rowCount(), self._captions):
            self._lay_out(fields, len(rows) + len(captions), captions)
            self.setAccessibleName(sheet.title)
        longer = False
        for row, cells, hint in zip(self._value_rows, rows, sheet.hints or [""] * len(rows), strict=True):
            for column, cell in enumerate(cells):
                item = self._item(row, column)
                item.setText(cell)
                item.setToolTip(widgets.tooltip(hint or (cell if fields[column].kind == "text" else "")))
                if len(cell) > self._lengths[column]:
                    self._lengths[column], longer = len(cell), True
        if longer:  # columns only ever widen, so that digits do not jitter under a drag
            self._measure()

    def blank(self) -> None:
        """Keep the shape while new numbers are worked out, but none of the old ones."""
        self.sheet = None
        for column, field in enumerate(self._fields):
            for row in self._value_rows if field.kind != "text" else ():
                self._item(row, column).setText("…")

    def text_at(self, row: int, column: int) -> str:
        return self._item(row, column).text()

    def sizeHint(self) -> QSize:
        rows = min(self.rowCount(), self._most_rows) * self.verticalHeader().defaultSectionSize()
        header = 0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height()
        scrolls = sum(map(self.columnWidth, range(self.columnCount()))) > self.viewport().width()
        bar = self.horizontalScrollBar().sizeHint().height() if scrolls else 0
        return QSize(sum(self._widths), rows + header + bar + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST_TEXT, self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _item(self, row: int, column: int) -> QTableWidgetItem:
        item = self.item(row, column)
        assert item is not None
        return item

    @property
    def _value_rows(self) -> list[int]:
        return [row for row in range(self.rowCount()) if row not in self._captions]

    def _captions_of(self, sheet: Sheet) -> dict[int, str]:
        captions: dict[int, str] = {}
        keys, last = [field.key for field in sheet.fields], ""
        for place, row in enumerate(sheet.rows if self._caption else ()):
            if (caption := self._caption.format(**dict(zip(keys, row, strict=True)))) != last:
                captions[place + len(captions)] = last = caption
        return captions

    def _lay_out(self, fields: list[Field], rows: int, captions: dict[int, str]) -> None:
        self._fields, self._lengths, self._captions = fields, [-1] * len(fields), captions
        self._widths = [1] * len(fields)  # changing the columns resizes the view, which shares these out
        self.clearSpans()
        self.setColumnCount(len(fields))
        self.setRowCount(rows)
        for column, field in enumerate(fields):
            leading = all(each.kind == "text" for each in fields[: column + 1])
            side = Qt.AlignmentFlag.AlignLeft if leading else Qt.AlignmentFlag.AlignRight
            items = [QTableWidgetItem(field.heading), *(QTableWidgetItem() for _row in range(rows))]
            for item in items:
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            self.setHorizontalHeaderItem(column, items[0])
            for row, item in enumerate(items[1:]):
                self.setItem(row, column, item)
        for row, caption in captions.items():
            item = QTableWidgetItem(caption)
            item.setToolTip(widgets.tooltip(caption))
            item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.setItem(row, 0, item)
            self.setSpan(row, 0, 1, len(fields))
        self._restyle()
        self._measure()

    def _restyle(self) -> None:
        bold = self.font()
        bold.setBold(True)
        for column, field in enumerate(self._fields):
            for row in self._value_rows:
                if field.key in self._strong:
                    self._item(row, column).setFont(bold)
                elif field.key.endswith("low"):
                    self._item(row, column).setForeground(QColor(theme.palette.muted))

    def _measure(self) -> None:
        header = self.horizontalHeader()
        self._widths = []
        for column, field in enumerate(self._fields):
            font = self.font()
            font.setBold(field.key in self._strong)
            texts = {self.text_at(row, column) for row in self._value_rows}
            widest = max(map(QFontMetrics(font).horizontalAdvance, texts), default=0)
            self._widths.append(max(widest + _PADDING, header.sectionSizeHint(column)))
        self._share_width()

    def _share_width(self) -> None:
        """Numbers are never cut. Text columns take what is left over, or give up what is lacking."""
        flexible = [column for column, field in enumerate(self._fields) if field.kind == "text"]
        spare = self.viewport().width() - sum(self._widths)
        if not flexible and spare > 0:
            flexible = list(range(len(self._widths)))[:1]
        wanted = sum(self._widths[column] for column in flexible)
        for column, width in enumerate(self._widths):
            if column in flexible:
                width = max(min(width, _NARROWEST_TEXT), width + spare * width // wanted)
            self.setColumnWidth(column, width)
        self.updateGeometry()

    def _offer_copies(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, write in COPY_FORMS.items():
            menu.addAction(_(name), partial(self._copy, write))
        menu.popup(self.viewport().mapToGlobal(position))

    def _copy(self, write: Callable[[Sheet], str] = text.as_tsv) -> None:
        if self.sheet:
            QGuiApplication.clipboard().setText(write(self.sheet))


class SheetBlock(QWidget):
    """A sheet with its title and the note that names its method. It can wait for a slow one."""

    def __init__(self, jobs: Jobs, view: SheetView, *, titled: bool = True, beside: QWidget | None = None) -> None:
        super().__init__()
        self.view = view
        self._jobs, self._job = jobs, f"sheet {id(self)}"
        self._title = widgets.label(role="strong", wrap=True)
        self._titled = titled
        self.note = widgets.label(role="small", wrap=True)
        foot = widgets.row(self.note, spacing=4)
        foot.setStretch(0, 1)
        if beside:
            foot.addWidget(beside, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(widgets.column(self._title, view, foot, spacing=4))
        self.show_sheet(None)

    def show_sheet(self, sheet: Sheet | None, message: str = "") -> None:
        if sheet:
            self._title.setText(sheet.title)
            self.view.show_sheet(sheet)
        self.note.setText(sheet.note if sheet else message)
        self._title.setVisible(self._titled and sheet is not None)
        self.view.setVisible(sheet is not None)
        self.note.setVisible(bool(self.note.text()))

    def request(self, work: Callable[[], Sheet | None], meanwhile: Sheet | None = None) -> None:
        self.suspend()
        if meanwhile:
            self.show_sheet(meanwhile)
        elif self.view.isHidden():
            self.show_sheet(None, _("Working…"))
        self._jobs.submit(self._job, work, self.show_sheet, self._refuse)

    def cancel(self) -> None:
        self._jobs.cancel(self._job)

    def suspend(self) -> None:
        self.cancel()
        self.view.blank()

    def _refuse(self, error: InputError) -> None:
        self.show_sheet(None, str(error))

"""Where every row went: read, used and left out, by reason and class, with line numbers a click away."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QHeaderView,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from app import widgets
from app.state.session import Session
from roccore.analysis import Result, edits
from roccore.data.dataset import Dataset
from roccore.data.line_ranges import row_lines, skipped_lines
from roccore.i18n import _
from roccore.present.text import numbers

_MOST_CLASSES = 6


@dataclass(frozen=True)
class _Entry:
    text: str
    count: int
    by_class: Mapping[str, int] | None  # `None` for lines that are not rows
    lines: str = ""


class AccountDialog(QDialog):
    """Follows the active score."""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self._entries: list[_Entry] = []
        self.setWindowTitle(_("Rows used and left out"))
        self.title = widgets.ElidedLabel(role="title")
        self.note = widgets.label(role="muted", wrap=True)
        self.table = QTableWidget()
        self.table.setAccessibleName(self.windowTitle())
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setStyleSheet("QTableView { outline: none; } QTableView::item { padding: 0 4px; }")
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.itemSelectionChanged.connect(self._show_lines)
        self.lines_title = widgets.ElidedLabel(role="strong")
        self.lines = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.lines.setAccessibleName(_("Line numbers"))
        self.lines.setFixedHeight(80)
        self.put_back = widgets.button(_("Put back the rows you left out"), self._put_back)
        close = widgets.button(_("Close"), self.reject)
        close.setDefault(True)

        layout = widgets.column(
            widgets.column(self.title, self.note, spacing=3),
            self.table,
            widgets.column(self.lines_title, self.lines, spacing=4),
            widgets.row(self.put_back, None, close),
            spacing=10,
        )
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)
        self.resize(660, 540)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if self._session.analysis is None:
            self._entries = []
            self.reject()
            return
        result = self._session.analysis.active
        dataset, sample = result.dataset, result.sample
        self.title.setText(f"{dataset.name} · {sample.score}")
        note = _("A row that is left out counts once, under the first reason that applies.")
        counted = _("Each line counts as the number of rows it stands for.")
        self.note.setText(note if sample.counter.frequencies is None else f"{note}\n{counted}")
        self.put_back.setVisible(bool(dataset.source.left_out))
        self._entries = _entries(result)
        others = [name for name in dataset.classes if name != sample.positive]
        self._fill([sample.positive, *others][:_MOST_CLASSES], len(others) + 1 > _MOST_CLASSES)
        self.table.selectRow(next((row for row, entry in enumerate(self._entries) if entry.lines), -1))
        self._show_lines()

    def _fill(self, classes: list[str], has_more: bool) -> None:
        counted = [entry for entry in self._entries if entry.by_class is not None]
        has_rest = any(entry.count > sum((entry.by_class or {}).get(name, 0) for name in classes) for entry in counted)
        rest = [_("Other") if has_more else _("No class")] if has_rest else []
        headings = [
            "",
            _("All"),
            *(_("Class {name}").format(name=name) if name[:1].isdigit() else name for name in classes),
            *rest,
        ]
        self.table.clear()
        self.table.setRowCount(len(self._entries))
        self.table.setColumnCount(len(headings))
        self.table.setHorizontalHeaderLabels([text if len(text) <= 20 else text[:19] + "…" for text in headings])
        header = self.table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        header.setMinimumSectionSize(72)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        bold = self.font()
        bold.setBold(True)
        for row, entry in enumerate(self._entries):
            counts = [] if entry.by_class is None else [entry.by_class.get(name, 0) for name in classes]
            counts += [entry.count - sum(counts)] if counts and rest else []
            cells = [entry.text, *map(numbers.count, [entry.count, *counts])]
            for column in range(len(headings)):
                item = QTableWidgetItem(cells[column] if column < len(cells) else "")
                if column:
                    item.setTextAlignment(header.defaultAlignment())
                if not entry.lines:
                    item.setFont(bold)
                self.table.setItem(row, column, item)

    def _show_lines(self) -> None:
        chosen = [self._entries[index.row()] for index in self.table.selectionModel().selectedRows()]
        lines = chosen[0].lines if chosen else ""
        self.lines_title.setText(_("Lines: {reason}").format(reason=chosen[0].text.strip()) if lines else _("Lines"))
        self.lines.setPlainText(lines)
        self.lines.setPlaceholderText(_("Choose a reason to see its line numbers."))
        for widget in (self.lines_title, self.lines):
            widget.setVisible(any(entry.lines for entry in self._entries))

    def _put_back(self) -> None:
        if analysis := self._session.analysis:
            self._session.edit(partial(edits.with_source, index=analysis.active.key.source, left_out=()))


def _entries(result: Result) -> list[_Entry]:
    dataset, account = result.dataset, result.sample.account
    left_out = {name: sum(reason.by_class.get(name, 0) for reason in account.reasons) for name in dataset.classes}
    read = {name: count + account.used_by_class.get(name, 0) for name, count in left_out.items()}
    return [
        _Entry(_("Read"), account.read, read),
        _Entry(_("Used"), account.used, account.used_by_class),
        _Entry(_("Left out"), account.left_out, left_out),
        *(
            _Entry(f"    {reason.text}", reason.count, reason.by_class, row_lines(dataset, reason.rows))
            for reason in account.reasons
        ),
        *_not_rows(dataset),
    ]


def _not_rows(dataset: Dataset) -> list[_Entry]:
    kinds = [_Entry(f"    {text}", count, None, lines) for text, count, lines in skipped_lines(dataset)]
    return [_Entry(_("Lines that are not rows"), sum(kind.count for kind in kinds), None), *kinds] if kinds else []

"""The condition editor: pick a column, then tick its values or drag on its histogram."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from app import widgets
from app.state.jobs import Jobs
from app.widgets.histogram import Histogram
from app.widgets.ticks import TickDelegate
from roccore.analysis import edits
from roccore.condition import RANGE, Condition
from roccore.data.question.column_summary import ColumnSummary, summarize
from roccore.data.question.conditions import count_rows, find_condition
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, InputError
from roccore.i18n import N_, _
from roccore.labels import class_members, class_name, label_key
from roccore.present.text import numbers
from roccore.settings import DateOrder, Source

_SUMMARY_JOB, _COUNT_JOB = "condition-column", "condition-counts"
_LISTING = {"=": N_("is one of"), "!=": N_("is none of")}
_COMPARING = {">=": N_("at least"), ">": N_("above"), "<=": N_("at most"), "<": N_("below"), RANGE: N_("from … to")}
_MEETING = N_("{yes} rows meet it · {no} do not")
DATE_ORDERS: dict[DateOrder, str] = {"day-first": N_("Day first"), "month-first": N_("Month first")}
TRUTH_COUNTS = N_("{yes} rows positive · {no} negative")


class ConditionDialog(QDialog):
    """`chosen` gives the condition's text. `source.date_order` then has any answer that the user gave."""

    chosen = Signal(str)

    def __init__(
        self,
        title: str,
        table: Table,
        source: Source,
        jobs: Jobs,
        parent: QWidget,
        current: str | None = None,
        counts: str = _MEETING,
    ) -> None:
        super().__init__(parent)
        self.source, self._table, self._jobs, self._counts_text = source, table, jobs, counts
        self._summary = ColumnSummary()
        self.setWindowTitle(title)
        self.column = widgets.Choice(_("Column"), [(name, name) for name in table.names])
        self.column.setPlaceholderText(_("Choose a column…"))
        self.operator = widgets.Choice(_("Comparison"))
        self.value, self.upper = QLineEdit(), QLineEdit()
        self.value.setAccessibleName(_("Value"))
        self.upper.setAccessibleName(_("Upper value"))
        self.ticks = QTreeWidget()
        self.ticks.setRootIsDecorated(False)
        self.ticks.setItemDelegate(TickDelegate(self))
        self.ticks.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.ticks.setHeaderLabels([_("Value"), _("Rows")])
        self.ticks.setAccessibleName(_("Values"))
        self.ticks.setColumnWidth(0, 340)
        self.ticks.setStyleSheet("QTreeView::item { padding: 3px 2px; }")
        self.histogram = Histogram()
        self._pages = QStackedWidget()
        for page in (self.ticks, self.histogram):
            self._pages.addWidget(page)
        self.counts = widgets.label(wrap=True)
        self.counts.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.date_orders = [
            widgets.button(_(text), partial(self._on_date_order, order)) for order, text in DATE_ORDERS.items()
        ]
        self.apply = widgets.button(_("Apply"), self.accept)
        self.apply.setDefault(True)
        buttons = widgets.row(*self.date_orders, None, widgets.button(_("Cancel"), self.reject), self.apply)
        fields = widgets.row(self.column, self.operator, self.value, self.upper)
        for place, stretch in enumerate((5, 4, 4, 4)):
            fields.setStretch(place, stretch)
        layout = widgets.column(widgets.label(title, "strong"), fields, self._pages, self.counts, buttons, spacing=10)
        layout.setContentsMargins(16, 12, 16, 12)
        self.setLayout(layout)
        self.resize(540, 380)

        self.column.chosen.connect(lambda _name: self._read_column())
        self.operator.chosen.connect(self._count)
        for edit in (self.value, self.upper):
            edit.textEdited.connect(self._count)
        self.ticks.itemChanged.connect(self._count)
        self.histogram.dragged.connect(self._on_dragged)
        self.accepted.connect(lambda: self.chosen.emit(str(self.condition)))
        self._open_at(current)

    @property
    def condition(self) -> Condition | None:
        operator, typed = str(self.operator.value), (self.value.text().strip(), self.upper.text().strip())
        values: Sequence[str] = typed[:1]
        if self._is_ticking:
            values = [item.text(0) for item in self._items if item.checkState(0) == Qt.CheckState.Checked]
        elif operator == RANGE:
            operator, values = "=", [RANGE.join(typed)] if all(typed) else []
        elif operator in _LISTING:
            values = class_members(typed[0])
        ready = self.operator.value and values and all(values)
        return Condition(str(self.column.value), operator, tuple(values)) if ready else None

    def done(self, result: int) -> None:
        for job in (_SUMMARY_JOB, _COUNT_JOB):
            self._jobs.cancel(job)
        super().done(result)

    @property
    def _is_ticking(self) -> bool:
        return self.operator.value in _LISTING and bool(self._summary.values)

    @property
    def _items(self) -> list[QTreeWidgetItem]:
        return self.ticks.findItems("", Qt.MatchFlag.MatchContains)

    def _open_at(self, text: str | None) -> None:
        try:
            condition = find_condition(self._table, text) if text else None
        except InputError:
            condition = None
        self.column.select(condition and condition.column)
        self._read_column(condition)

    def _read_column(self, condition: Condition | None = None) -> None:
        self._show_column(None, ColumnSummary())
        self.operator.offer([], None)
        self._count()
        if self.column.value is not None:
            table, name, order = self._table, str(self.column.value), self.source.date_order
            self._say(_("Reading the column…"))
            shown = partial(self._show_column, condition)
            self._jobs.submit(_SUMMARY_JOB, lambda: summarize(table.fetch([name])[0], order), shown, self._on_problem)

    def _show_column(self, condition: Condition | None, summary: ColumnSummary) -> None:
        self._summary = self.histogram.summary = summary
        operator, values = (condition.operator, condition.values) if condition else ("", ())
        typed = (class_name(values) if operator in _LISTING else "".join(values), "")
        if operator == "=" and len(values) == 1 and RANGE in values[0] and summary.edges:
            operator, typed = RANGE, values[0].partition(RANGE)[::2]
        operators = _LISTING | (_COMPARING if summary.edges or operator in _COMPARING else {})
        usual = ">=" if summary.edges and not summary.values else "="
        self.operator.offer([(_(text), key) for key, text in operators.items()], operator or usual)
        self.value.setText(typed[0])
        self.upper.setText(typed[1])
        self.ticks.clear()
        ticked = set(map(label_key, values if operator in _LISTING else ()))
        for value, rows in summary.values.items():
            item = QTreeWidgetItem([value, numbers.count(rows)])
            item.setCheckState(0, Qt.CheckState.Checked if label_key(value) in ticked else Qt.CheckState.Unchecked)
            self.ticks.addTopLevelItem(item)
        self._count()

    def _on_dragged(self, low: int, high: int) -> None:
        edges, operator = self._summary.edges, self.operator.value
        if low == high:
            operator = operator if operator in _COMPARING and operator != RANGE else ">="
        elif high == len(edges) - 1:
            operator = ">="
        else:
            operator, low = (RANGE, low) if low else ("<", high)
        self.operator.select(operator)
        self.value.setText(edges[low])
        self.upper.setText(edges[high])
        self._count()

    def _chosen_bins(self) -> range:
        edges = [label_key(edge) for edge in self._summary.edges]
        low, high = (
            min(bisect_left(edges, label_key(edit.text())), len(edges) - 1) for edit in (self.value, self.upper)
        )
        above, below = range(low, len(edges) - 1), range(low)
        bins = {">=": above, ">": above, "<=": below, "<": below, RANGE: range(low, high)}
        return bins.get(str(self.operator.value), range(0)) if self.condition else range(0)

    def _count(self) -> None:
        condition, has_column = self.condition, self.operator.value is not None
        self._pages.setCurrentWidget(self.ticks if self._is_ticking else self.histogram)
        self.operator.setEnabled(has_column)
        self.value.setVisible(has_column and not self._is_ticking)
        self.upper.setVisible(self.operator.value == RANGE)
        self.histogram.choose(self._chosen_bins())
        self._jobs.cancel(_COUNT_JOB)
        if condition:
            work = partial(count_rows, self._table, str(condition), self.source.date_order, self.source.text_rules)
            self._jobs.submit(_COUNT_JOB, work, self._show_counts, self._on_problem)
        elif self._is_ticking:
            self._say(_("Tick one or more values."))
        elif self._summary.edges:
            self._say(_("Drag across the histogram, or type a value."))
        else:
            self._say(_("Type a value.") if has_column else "")

    def _show_counts(self, counts: tuple[int, int, int]) -> None:
        yes, no, missing = map(numbers.count, counts)
        parts = [_(self._counts_text).format(yes=yes, no=no)]
        parts += [_("{count} without a value, left out").format(count=missing)] if counts[2] else []
        self._say(" · ".join(parts), usable=counts[0] > 0 and (counts[1] > 0 or self._counts_text != TRUTH_COUNTS))

    def _on_problem(self, error: InputError) -> None:
        """A question about text among the numbers is answered after Apply, where the rules for it are."""
        field = error.field if isinstance(error, ChoiceNeeded) else ""
        self._say(str(error), usable=field == "text_rules", asks_order=field == "date_order")

    def _say(self, text: str, *, usable: bool = False, asks_order: bool = False) -> None:
        self.counts.setText(text)
        self.apply.setEnabled(usable)
        for button in self.date_orders:
            button.setVisible(asks_order)

    def _on_date_order(self, order: DateOrder) -> None:
        self.source = replace(self.source, date_order=order)
        self._read_column(self.condition)


def ask_for_truth(
    table: Table, source: Source, jobs: Jobs, parent: QWidget, edited: Callable[[Callable[[Source], Source]], object]
) -> None:
    dialog = ConditionDialog(_("A row is positive if"), table, source, jobs, parent, source.positive_if, TRUTH_COUNTS)

    def apply(text: str) -> None:
        order = dialog.source.date_order
        edited(lambda old: replace(edits.truth_from_condition(old, text), date_order=order))

    dialog.chosen.connect(apply)
    widgets.ask(dialog)

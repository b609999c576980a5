"""The rows behind a count. The list follows the threshold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal

from app import widgets
from app.panels.base import BasePanel
from app.panels.rows.commands import RowCommands
from app.panels.rows.detail import RowDetail
from app.panels.rows.model import MOST_LISTED, NO_ROWS, RowModel
from app.panels.rows.table import RowTable
from app.state.session import Session
from roccore.analysis import Analysis, OperatingPoint, Result, rivals
from roccore.analysis.classes import ClassCell, rows_in_cell
from roccore.analysis.rivals import Disagreement
from roccore.analysis.rows import Ranking, columns_as_written, ranking, sorted_by
from roccore.data.samples.account import Rows
from roccore.data.table.column import Column
from roccore.i18n import _, ngettext
from roccore.present.matrix_cells import CELLS
from roccore.present.text import numbers

_LIVE_ROWS = 20_000  # up to here, a list that needs a pass over the rows still follows every step of a drag
_RANKING_JOB, _LISTING_JOB, _COLUMNS_JOB, _RIVALS_JOB = "row ranking", "row listing", "row columns", "row rivals"


class RowsPanel(BasePanel):
    """`subject` is a cell's key, a cell of classes, or a disagreement between the active score and another."""

    told = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.subject: str | ClassCell | Disagreement = "fp"
        self._ranking: Ranking | None = None
        self._listed: object = None  # identifies the list; while it stays equal, rows only come and go at the end
        self._wanted: set[str] = set()
        self._rivals: rivals.Rivals = {}
        self._rivals_of: object = None  # the curves that they were found among
        self.model = RowModel(self, session.jobs)
        self.table = RowTable(self.model)
        self.detail = RowDetail(self.table, self.model)
        self.commands = RowCommands(session, self.table, self.model)
        self.commands.told.connect(self.told)
        self.choice = widgets.Choice(_("Rows to list"))
        self.choice.setMaximumWidth(290)
        self.choice.chosen.connect(self.list_rows)
        self.count = widgets.ElidedLabel(role="muted")
        bar = widgets.row(self.choice, self.count, *self.commands.buttons, spacing=6)
        bar.setStretch(0, 2)
        bar.setStretch(1, 2)
        bar.setContentsMargins(14, 0, 12, 4)
        body = widgets.row(self.table, self.detail, spacing=0)
        body.setStretch(0, 1)
        self.setLayout(widgets.column(bar, body, spacing=0))

        self._fetching = QTimer(self, singleShot=True)
        self._fetching.timeout.connect(self._fetch_columns)
        self.model.column_wanted.connect(self._request_column)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._on_moved)
        session.settled.connect(self._list_after_drag)

    def list_rows(self, subject: str | ClassCell | Disagreement) -> None:
        self.subject = subject
        self._on_changed()
        self._on_moved()

    def show_analysis(self, analysis: Analysis) -> None:
        is_pairing = self._find_rivals(analysis)
        options = [*((_(cell.name), key) for key, cell in CELLS.items()), *_disagreements(analysis, self._rivals)]
        if isinstance(self.subject, ClassCell) and analysis.active.dataset.scores_by_class:
            options.insert(0, (_("Truly {true}, predicted {predicted}").format(**asdict(self.subject)), self.subject))
        if self.subject not in (subject for _text, subject in options) and not is_pairing:
            self.subject = "fp"
        self.choice.offer(options, self.subject)
        active, decisions = analysis.active, self._decisions(analysis)
        if _column_key(decisions) != _column_key(self.model.decisions):
            self._listed = None
            self._wanted.clear()
            self.session.jobs.cancel(_COLUMNS_JOB)  # it may be reading another file
            self.model.show_table(active.dataset, decisions)
            self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            self.table.fit_columns()
        if not (self._ranking and self._ranking.curve is active.curve):
            self._ranking = None
            self.session.jobs.submit(_RANKING_JOB, partial(ranking, active), self._on_ranked, foreground=True)

    def show_point(self, analysis: Analysis) -> None:
        decisions = self._decisions(analysis)
        if isinstance(self.subject, ClassCell) and self.session.dragging and not self.commands.waiting:
            self.model.show_rows(self.model.rows, decisions, same_start=True)  # no threshold changes this list
            return
        self.session.jobs.cancel(_LISTING_JOB)
        if self._ranking is None or self._ranking.curve is not analysis.active.curve or self._awaits_rival(decisions):
            self._show_waiting(decisions)
            return
        header = self.table.horizontalHeader()
        section = header.sortIndicatorSection()
        is_sorted = section == 0 or self.model.first_file_column <= section < self.model.columnCount()
        find: Callable[[], Rows]
        if isinstance(self.subject, str):
            find = partial(self._ranking.of_cell, self.subject, analysis.point.threshold)
        elif isinstance(self.subject, ClassCell):
            find = partial(rows_in_cell, analysis.active.dataset, self.subject)
        else:
            find = partial(rivals.disagreements, decisions[0], decisions[-1], self.subject.right)
        if isinstance(self.subject, str) and not is_sorted:
            self._show(decisions, find(), listed=(self.subject, id(self._ranking)))
            return
        name = self.model.heading(section) if is_sorted and section else None
        if is_sorted:
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            find = partial(_sorted, find, analysis.active, name, self.model.columns.get(name or ""), descending)
        is_quick = analysis.active.dataset.table.rows <= _LIVE_ROWS and not isinstance(self.subject, ClassCell)
        if is_quick and (name is None or name in self.model.columns):
            self._show(decisions, find())
            return
        self._show_waiting(decisions)
        if not self.session.dragging:
            self.session.jobs.submit(_LISTING_JOB, find, partial(self._show, decisions))

    def forget(self) -> None:
        for job in (_RANKING_JOB, _LISTING_JOB, _COLUMNS_JOB, _RIVALS_JOB):
            self.session.jobs.cancel(job)
        self._ranking = self._listed = self._rivals_of = None
        self._rivals = {}
        self._wanted.clear()
        self.model.show_table(None)

    def _decisions(self, analysis: Analysis) -> list[OperatingPoint]:
        key = self.subject.rival if isinstance(self.subject, Disagreement) else None
        others = (rivals.rival_point(analysis, each, rows) for each, rows in self._rivals.items() if each.key == key)
        return [analysis.operating, *others]

    def _awaits_rival(self, decisions: list[OperatingPoint]) -> bool:
        return isinstance(self.subject, Disagreement) and len(decisions) == 1

    def _find_rivals(self, analysis: Analysis) -> bool:
        """Whether more may come: the cases of a long table or of two files are paired on a worker."""
        curves = analysis.active, analysis.results
        if curves == self._rivals_of:
            return False
        self.session.jobs.cancel(_RIVALS_JOB)
        self._rivals, self._rivals_of = rivals.rivals_on_same_rows(analysis), None
        if not rivals.may_have_partners(analysis):
            return False

        def deliver(found: rivals.Rivals) -> None:
            self._rivals, self._rivals_of = found, curves
            self.list_rows(self.subject)

        self.session.jobs.submit(_RIVALS_JOB, partial(rivals.rivals, analysis), deliver)
        return True

    def _on_ranked(self, found: Ranking) -> None:
        self._ranking = found
        self._on_moved()

    def _list_after_drag(self) -> None:
        if self.commands.waiting:
            self._on_moved()

    def _show_waiting(self, decisions: list[OperatingPoint]) -> None:
        self._show(decisions, NO_ROWS)
        self.commands.set_waiting(True)
        self.count.setText(_("Working…"))

    def _show(self, decisions: list[OperatingPoint], rows: Rows, listed: object = None) -> None:
        self.model.show_rows(rows, decisions, same_start=listed is not None and listed == self._listed)
        self._listed = listed
        self.commands.set_waiting(False)
        text = ngettext("{count} row", "{count} rows", len(rows))
        if len(rows) > MOST_LISTED:
            text = _("{count} rows, the first {listed} listed")
        self.count.setText(text.format(count=numbers.count(len(rows)), listed=numbers.count(MOST_LISTED)))

    def _request_column(self, name: str) -> None:
        if name not in self._wanted:
            self._wanted.add(name)
            self._fetching.start()

    def _fetch_columns(self) -> None:
        """Only the columns that have been on screen: a wide file's others are never read."""
        if dataset := self.model.dataset:
            unread = sorted(self._wanted - set(self.model.columns))
            work = partial(columns_as_written, dataset, unread)
            self.session.jobs.submit(_COLUMNS_JOB, work, self._on_columns, foreground=True)

    def _on_columns(self, columns: list[Column]) -> None:
        self.model.add_columns(columns)
        self.table.fit_columns([column.name for column in columns])
        self.table.viewport().update()


def _disagreements(analysis: Analysis, others: rivals.Rivals) -> Iterator[tuple[str, Disagreement]]:
    for other, own_rows in others.items():
        ours, theirs = (each.key.score if own_rows is None else each.name for each in (analysis.active, other))
        text = _("{right} right, {wrong} wrong")
        yield text.format(right=ours, wrong=theirs), Disagreement(other.key, "active")
        yield text.format(right=theirs, wrong=ours), Disagreement(other.key, "rival")
        yield _("Differing from {score}").format(score=theirs), Disagreement(other.key)


def _column_key(decisions: Sequence[OperatingPoint]) -> list[tuple[object, ...]]:
    """Equal for two lists that have the same columns."""
    return [(each.result.dataset.table, each.result.dataset.source.label, each.result.key) for each in decisions]


def _sorted(
    find: Callable[[], Rows], result: Result, name: str | None, column: Column | None, descending: bool
) -> Rows:
    if name and column is None:
        column = columns_as_written(result.dataset, [name])[0]
    return sorted_by(find(), column, descending=descending)

"""The three columns that show an analysis: sources, plots and readout."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from app import widgets
from app.panels.question.sources import SourcesPanel
from app.panels.threshold.readout import Readout
from app.plots.area import PlotArea
from app.state import preferences
from app.state.session import Session
from roccore.settings import ScoreKey

if TYPE_CHECKING:
    from app.panels.rows.panel import RowsPanel

_COLUMN_WIDTHS = [256, 724, 380]
_ROWS_HEIGHT = 220


class Workspace(QSplitter):
    told = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._session = session
        self.sources = SourcesPanel(session)
        self.plots = PlotArea(session)
        self.readout = Readout(session)
        self.rows: RowsPanel | None = None
        self._centre = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._centre.addWidget(self.plots)
        self._centre.setStretchFactor(0, 1)
        left = widgets.scrolling(self.sources)
        left.setMinimumWidth(220)
        for part in (left, self._centre, self.readout):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        if not self.restoreState(preferences.state("columns")):
            self.setSizes(_COLUMN_WIDTHS)
        # A click on anything that takes no focus itself enters what was being typed, and gives the plot the keys.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.plots)
        self.readout.threshold.entered.connect(self.plots.setFocus)
        session.cell_chosen.connect(self.show_rows)
        session.jobs.busy_changed.connect(self._lock_while_opening)
        session.changed.connect(self._lock_while_opening)

    def show_rows(self, cell: str | ScoreKey) -> "RowsPanel":
        if self.rows is None:
            from app.panels.rows.panel import RowsPanel

            self.rows = RowsPanel(self._session)
            self.rows.told.connect(self.told)
            self.rows.close_wanted.connect(self.toggle_rows)
            self._centre.addWidget(self.rows)
            self._centre.setSizes([self._centre.height() - _ROWS_HEIGHT, _ROWS_HEIGHT])
        self.rows.list_rows(cell)
        self.rows.show()
        return self.rows

    def toggle_rows(self) -> None:
        if self.rows and self.rows.isVisible():
            self.rows.hide()
            self.plots.setFocus()
        else:
            self.show_rows(self.rows.subject if self.rows else "fp").table.setFocus()

    def remember_layout(self) -> None:
        if self.isVisible():
            preferences.remember("columns", self.saveState())
        preferences.remember("folds", self.readout.open_folds)

    def _lock_while_opening(self) -> None:
        self.sources.setEnabled(not self._session.opening)

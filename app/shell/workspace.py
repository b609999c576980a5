"""What shows an analysis: the sources, the plots and the readout in three columns, above the drawer."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from app import widgets
from app.panels.drawer.drawer import Drawer
from app.panels.question.sources import SourcesPanel
from app.panels.threshold.readout import Readout
from app.plots.area import PlotArea
from app.state import preferences
from app.state.session import Session
from roccore.analysis.classes import ClassCell
from roccore.settings import File

if TYPE_CHECKING:
    from app.panels.rows.panel import RowsPanel

_COLUMN_WIDTHS = [256, 724, 380]
_DRAWER_SHARE = 0.32  # of the height, until the user resizes it
_TABS_OF_FIELDS = {"group": "groups", "fold": "folds", "develop_on": "validation"}


class Workspace(QSplitter):
    told = Signal(str)

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Vertical, parent, handleWidth=1, childrenCollapsible=False)
        self._session = session
        self._files: list[File] = []
        self._tabs_called_for: set[str] = set()
        self._tab_opened_meanwhile = False  # while a change was worked out, whose own tab must not replace it
        self._drawer_height = int(height) if (height := preferences.text("drawer")).isdecimal() else 0
        self.sources = SourcesPanel(session)
        self.plots = PlotArea(session)
        self.readout = Readout(session)
        self.drawer = Drawer(session)
        self.columns = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.addWidget(self.columns)  # while it is empty, or its parts would be styled twice
        left = widgets.scrolling(self.sources)
        left.setMinimumWidth(220)
        for part in (left, self.plots, self.readout):
            self.columns.addWidget(part)
        self.sources.make_sections(1)  # now, so that the first file's frame has less to do
        self.columns.setStretchFactor(1, 1)
        if not self.columns.restoreState(preferences.state("columns")):
            self.columns.setSizes(_COLUMN_WIDTHS)
        self.columns.setMinimumHeight(300)  # less than they ask for: the matrix shrinks and the distribution hides
        self.addWidget(self.drawer)
        self.setStretchFactor(0, 1)
        # A click on anything that takes no focus itself enters what was being typed, and gives the plot the keys.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.plots)
        self.splitterMoved.connect(lambda: self._resize_drawer(0))
        self.drawer.toggled.connect(self._on_drawer_toggled)
        self.drawer.tab_opened.connect(self._on_tab_opened)
        self.drawer.resize_wanted.connect(self._resize_drawer)
        self.drawer.page_made.connect(self._on_page_made)
        self.drawer.told.connect(self.told)
        self.readout.entered.connect(self.plots.setFocus)
        self.readout.zones_wanted.connect(lambda: self.drawer.open("zones"))
        self.readout.costs.clicked.connect(lambda: self.drawer.open("costs"))
        session.cell_chosen.connect(self.show_rows)
        session.jobs.busy_changed.connect(self._lock_while_opening)
        session.changed.connect(self._lock_while_opening)
        session.changed.connect(self._open_new_tab)

    @property
    def rows(self) -> "RowsPanel | None":
        return cast("RowsPanel | None", self.drawer.pages.get("rows"))

    def show_rows(self, cell: str | ClassCell) -> "RowsPanel":
        rows = cast("RowsPanel", self.drawer.open("rows"))
        rows.list_rows(cell)
        return rows

    def toggle_rows(self) -> None:
        if self.drawer.current == "rows":
            self.toggle_drawer()
        else:
            cast("RowsPanel", self.drawer.open("rows")).table.setFocus()

    def toggle_drawer(self) -> None:
        """The keyboard's focus goes to the drawer as it opens, and back to the plot as it closes."""
        self.drawer.toggle()
        (self.drawer.tabs if self.drawer.current else self.plots).setFocus()

    def pin(self) -> None:
        from app.panels.results.pins import pin_threshold

        pin_threshold(self._session)
        if self._session.settings.pins:
            self.drawer.open("pins")

    def remember_layout(self) -> None:
        if self.isVisible():
            preferences.remember("columns", self.columns.saveState())
        preferences.remember("drawer", str(self._drawer_height))

    def _on_page_made(self, page: QWidget) -> None:
        if told := getattr(page, "told", None):
            told.connect(self.told)
        if room_wanted := getattr(getattr(page, "controls", None), "room_wanted", None):
            room_wanted.connect(self._resize_drawer)

    def _on_drawer_toggled(self, is_open: bool) -> None:
        height = (self._drawer_height or round(self.height() * _DRAWER_SHARE)) if is_open else 1
        self.setSizes([self.height() - self.handleWidth() - height, height])

    def _resize_drawer(self, by: int) -> None:
        if self.drawer.current:
            above, below = self.sizes()
            self.setSizes([above - by, below + by])
            self._drawer_height = self.sizes()[1]

    def _on_tab_opened(self) -> None:
        self._tab_opened_meanwhile |= self._session.pending

    def _open_new_tab(self) -> None:
        """Choosing groups, folds or development rows opens their tab. Opening a file that has them does not."""
        sources = self._session.settings.sources
        files = [source.file for source in sources]
        tabs = {tab for field, tab in _TABS_OF_FIELDS.items() if any(getattr(source, field) for source in sources)}
        if (new := tabs - self._tabs_called_for) and files == self._files and not self._tab_opened_meanwhile:
            self.drawer.open(min(new))
        self._files, self._tabs_called_for, self._tab_opened_meanwhile = files, tabs, False

    def _lock_while_opening(self) -> None:
        self.sources.setEnabled(not self._session.opening)

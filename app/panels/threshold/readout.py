"""The right panel: the threshold, its confusion matrix and the main measures."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from app import widgets
from app.panels.threshold.editor import ThresholdPanel
from app.panels.threshold.matrix import MatrixPanel
from app.panels.threshold.measures import MAIN_MEASURES, MeasuresPanel
from app.state.session import Session
from roccore.i18n import _

if TYPE_CHECKING:
    from app.panels.threshold.zones import ZonesPanel

_MARGIN = 14
_MEASURES_HEIGHT = 200  # with their note and the link; the matrix shrinks before they have to scroll


class Readout(QWidget):
    """For a score with zones, it shows those instead."""

    entered = Signal()  # a threshold was typed
    zones_wanted = Signal()  # their table

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.zones: ZonesPanel | None = None  # made when first needed
        self.setAutoFillBackground(True)
        self.setMinimumWidth(340)
        self.threshold = ThresholdPanel(session)
        self.matrix = MatrixPanel(session)
        self.measures = MeasuresPanel(session, MAIN_MEASURES)
        self.costs = widgets.button(_("Costs and prevalence …"), lambda: None, "link")
        self.second = widgets.button(_("+ Second threshold"), session.add_threshold, "link")
        self.second.setToolTip(widgets.tooltip(_("Rule out, grey zone, rule in")))
        top = widgets.column(self.threshold, self.matrix, spacing=2)
        top.setContentsMargins(_MARGIN, 8, _MARGIN, 0)
        details = QWidget()
        details.setLayout(widgets.column(self.measures, widgets.row(self.costs, None, self.second), None, spacing=2))
        details.setContentsMargins(_MARGIN, 0, _MARGIN, 2)
        scroll = widgets.scrolling(details)
        layout = widgets.column(top, scroll, spacing=2)
        layout.setStretchFactor(scroll, 1)
        single = QWidget()
        single.setLayout(layout)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(single)
        self.threshold.entered.connect(self.entered)
        session.changed.connect(self._choose_page)

    def start_typing(self) -> None:
        box = self.zones.editors[0].box if self.zones and self.zones.isVisible() else self.threshold.box
        box.setFocus()
        box.selectAll()

    def _choose_page(self) -> None:
        analysis = self._session.analysis
        has_zones = bool(analysis and analysis.zones_of(analysis.active))
        if has_zones and self.zones is None:
            from app.panels.threshold.zones import ZonesPanel

            self.zones = ZonesPanel(self._session)
            self.zones.setContentsMargins(_MARGIN, 8, _MARGIN, 2)
            self.zones.entered.connect(self.entered)
            self.zones.table_wanted.connect(self.zones_wanted)
            self._pages.addWidget(widgets.scrolling(self.zones))
        self._pages.setCurrentIndex(int(has_zones))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.matrix.matrix.fit_height(self.height() - self.threshold.sizeHint().height() - _MEASURES_HEIGHT)

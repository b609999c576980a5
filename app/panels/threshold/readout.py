"""The right panel: the threshold, its confusion matrix and the main measures."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.threshold.editor import ThresholdPanel
from app.panels.threshold.matrix import MatrixPanel
from app.panels.threshold.measures import MAIN_MEASURES, MeasuresPanel
from app.state.session import Session
from roccore.i18n import _

_MARGIN = 14
_MEASURES_HEIGHT = 200  # with their note and the link; the matrix shrinks before they have to scroll


class Readout(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setMinimumWidth(340)
        self.threshold = ThresholdPanel(session)
        self.matrix = MatrixPanel(session)
        self.measures = MeasuresPanel(session, MAIN_MEASURES)
        self.costs = widgets.button(_("Costs and prevalence …"), lambda: None, "link")
        top = widgets.column(self.threshold, self.matrix, spacing=2)
        top.setContentsMargins(_MARGIN, 8, _MARGIN, 0)
        details = QWidget()
        details.setLayout(widgets.column(self.measures, widgets.row(self.costs, None), None, spacing=2))
        details.setContentsMargins(_MARGIN, 0, _MARGIN, 2)
        scroll = widgets.scrolling(details)
        layout = widgets.column(top, scroll, spacing=2)
        layout.setStretchFactor(scroll, 1)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.matrix.matrix.fit_height(self.height() - self.threshold.sizeHint().height() - _MEASURES_HEIGHT)

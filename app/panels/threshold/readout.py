"""The right panel: the threshold and its matrix, which stay in sight, above the measures and the folds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.results.auc import AreaPanel
from app.panels.results.comparisons import ComparePanel, GroupsPanel
from app.panels.results.pins import PinsPanel, pin_threshold
from app.panels.results.validation import HoldingPanel
from app.panels.results.working import WorkingPanel
from app.panels.threshold.costs import CostsPanel
from app.panels.threshold.editor import ThresholdPanel
from app.panels.threshold.matrix import MatrixPanel
from app.panels.threshold.measures import MAIN_MEASURES, MORE_MEASURES, MeasuresPanel
from app.state import preferences
from app.state.session import Session
from roccore.i18n import N_, _

FOLDS: dict[str, tuple[str, Callable[[Session], QWidget]]] = {
    "groups": (N_("Groups at this threshold"), GroupsPanel),
    "more": (N_("More measures"), partial(MeasuresPanel, keys=MORE_MEASURES)),
    "area": (N_("AUC and intervals"), AreaPanel),
    "costs": (N_("Costs and prevalence"), CostsPanel),
    "holding": (N_("Will it hold on new data?"), HoldingPanel),
    "compare": (N_("Compare curves"), ComparePanel),
    "pins": (N_("Pins"), PinsPanel),
    "working": (N_("Show the working"), WorkingPanel),
}
_MARGIN = 16
_REVEAL_MS = 3000


class Readout(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAutoFillBackground(True)
        self.setMinimumWidth(340)
        self.threshold = ThresholdPanel(session)
        self.matrix = MatrixPanel(session)
        self.measures = MeasuresPanel(session, MAIN_MEASURES)
        self.folds = {key: widgets.Fold(_(title), partial(make, session)) for key, (title, make) in FOLDS.items()}
        for key in preferences.texts("folds"):
            if key in self.folds:
                self.folds[key].heading.setChecked(True)
        for fold in self.folds.values():
            fold.heading.clicked.connect(partial(self._reveal, fold))

        top = widgets.column(self.threshold, self.matrix, spacing=6)
        top.setContentsMargins(_MARGIN, 12, _MARGIN, 0)
        details = QWidget()
        details.setLayout(widgets.column(self.measures, *self.folds.values(), None, spacing=3))
        details.setContentsMargins(_MARGIN, 0, _MARGIN, 8)
        self._scroll = widgets.scrolling(details)
        self._revealed: widgets.Fold | None = None
        self._revealing = QTimer(self, singleShot=True, interval=_REVEAL_MS)
        self._scroll.verticalScrollBar().actionTriggered.connect(self._revealing.stop)
        self._scroll.verticalScrollBar().rangeChanged.connect(self._scroll_to_fold, Qt.ConnectionType.QueuedConnection)
        layout = widgets.column(top, self._scroll)
        layout.setStretchFactor(self._scroll, 1)
        self.setLayout(layout)
        session.changed.connect(self._offer_groups)
        self._offer_groups()

    @property
    def open_folds(self) -> list[str]:
        return [key for key, fold in self.folds.items() if fold.heading.isChecked()]

    def pin(self) -> None:
        pin_threshold(self._session)
        self._open(self.folds["pins"])

    def _open(self, fold: widgets.Fold) -> None:
        fold.heading.setChecked(True)
        self._reveal(fold)

    def _offer_groups(self) -> None:
        analysis = self._session.analysis
        fold, grouped = self.folds["groups"], analysis is not None and analysis.active.key in analysis.groups
        arrived = grouped and fold.isHidden()
        fold.setVisible(grouped)
        if arrived:
            self._open(fold)

    def _reveal(self, fold: widgets.Fold, _checked: bool = True) -> None:
        """Keep a fold that was just opened in sight, while its content arrives and makes it taller."""
        self._revealed = fold
        self._revealing.start()
        QTimer.singleShot(0, self, self._scroll_to_fold)

    def _scroll_to_fold(self) -> None:
        fold, bar = self._revealed, self._scroll.verticalScrollBar()
        if fold and fold.heading.isChecked() and self._revealing.isActive():
            bar.setValue(min(fold.y(), max(bar.value(), fold.geometry().bottom() - self._scroll.height())))

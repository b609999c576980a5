"""The current view's options, and the Reset zoom button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from app.state.session import Session
from app.widgets import button, literal, row
from roccore.analysis import edits
from roccore.i18n import _
from roccore.present.text import numbers
from roccore.present.views import VIEWS, View
from roccore.present.views.threshold import DRAWABLE
from roccore.stats.core.measures import MEASURES


class ViewOptions(QWidget):
    def __init__(self, session: Session, reset_zoom: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.switches = {
            "band": QCheckBox(),
            "log_fpr": QCheckBox(_("Logarithmic FPR")),
            "binormal": QCheckBox(_("Binormal fit")),
        }
        for field, switch in self.switches.items():
            switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrow keys with the plot
            switch.clicked.connect(partial(self._toggle, field))
        self.measures = button(_("Choose measures"), lambda: None, "link")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.measures.setMenu(self.menu)
        self.measures.setProperty("drops", True)
        self.reset_button = button(_("Reset zoom"), reset_zoom, "link")
        self.setLayout(row(self.reset_button, None, *self.switches.values(), self.measures, spacing=16))
        self.reset_button.hide()
        self.setFixedHeight(max(self.measures.sizeHint().height(), self.switches["band"].sizeHint().height()))

    def show_view(self, view: View) -> None:
        settings = self._session.settings
        band = _("{level} intervals") if view is VIEWS["calibration"] else _("{level} confidence band")
        analysis = self._session.analysis
        if view in (VIEWS["roc"], VIEWS["det"]) and analysis and analysis.active.dataset.source.fold:
            band = _("Spread of the folds")
        self.switches["band"].setText(band.format(level=numbers.level(settings.methods.level)))
        for field, switch in self.switches.items():
            switch.setVisible(field in view.options)
            switch.setChecked(getattr(settings.display, field))
        if not settings.display.binormal:  # the Analyse menu turns it on
            self.switches["binormal"].hide()
        self.measures.setVisible("measures" in view.options)

    def _toggle(self, field: str, *_checked: bool) -> None:
        self._session.edit(lambda settings: edits.with_display(settings, **{field: self.switches[field].isChecked()}))

    def _fill_menu(self) -> None:
        self.menu.clear()
        for key in DRAWABLE:
            action = self.menu.addAction(literal(_(MEASURES[key].name)))
            action.setCheckable(True)
            action.setChecked(key in self._session.settings.display.measures)
            action.toggled.connect(partial(self._choose_measure, key))

    def _choose_measure(self, key: str, chosen: bool) -> None:
        others = tuple(each for each in self._session.settings.display.measures if each != key)
        self._session.edit(partial(edits.with_display, measures=(*others, key) if chosen else others))

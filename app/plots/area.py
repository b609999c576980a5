"""The centre of the window: the views' tabs, the main plot, and the scores under it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent

from app.panels.base import BasePanel
from app.plots.frame import AXIS_WIDTH
from app.plots.options import ViewOptions
from app.plots.plot import Plot
from app.plots.tabs import TABS, ViewTabs
from app.shell.theme import theme
from app.state.session import Session
from app.widgets import column, row
from roccore.analysis import Analysis, edits
from roccore.i18n import _
from roccore.present.views import VIEWS
from roccore.present.views.distribution import Strip

if TYPE_CHECKING:
    from app.plots.fixed_rates import FixedRates

_MIN_HEIGHT_FOR_STRIP = 480


class PlotArea(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view_tabs = ViewTabs()
        self.view_tabs.chosen.connect(self._choose_view)
        self.options = ViewOptions(session, self.reset_zoom)
        self.options.setContentsMargins(8, 0, 12, 0)
        self.plot = Plot(session, "plot")
        self.plot.setMinimumSize(260, 220)
        self.strip = Plot(session, "strip")
        self.strip.setAccessibleName(_("Score distribution"))
        self.strip.setMinimumWidth(180)
        for plot in (self.plot, self.strip):
            plot.zoom_changed.connect(self._offer_reset)
        self._threshold = ""
        self.rates: FixedRates | None = None  # made when a view first has it
        self._below = row(self.strip, spacing=0)
        self._below.setContentsMargins(0, 6, 0, 0)
        layout = column(self.view_tabs, self.options, self.plot, self._below, spacing=0)
        layout.setStretchFactor(self.plot, 1)
        layout.setContentsMargins(6, 2, 6, 4)
        self.setLayout(layout)
        self.setFocusProxy(self.plot)

    def reset_zoom(self) -> None:
        self.plot.reset_zoom()
        self.strip.reset_zoom()

    def zoom(self, factor: float) -> None:
        """A factor above 1 zooms in."""
        self.plot.zoom(factor)

    def show_analysis(self, analysis: Analysis) -> None:
        name = analysis.settings.display.view if analysis.settings.display.view in TABS else TABS[0]
        view = VIEWS[name]
        self.view_tabs.show_view(name, analysis)
        self.options.show_view(view)
        self.plot.setAccessibleName(_("Plot: {view}").format(view=_(view.title)))
        self.plot.show_scene(view.scene)
        self.strip.indent = 0 if view.scene and view.scene.square else AXIS_WIDTH
        self.strip.show_scene(Strip if name != "distribution" else None)
        self._show_rates(analysis if analysis.settings.display.has_small_rates else None)
        self._fit_below()

    def _show_rates(self, analysis: Analysis | None) -> None:
        if analysis and self.rates is None:
            from app.plots.fixed_rates import FixedRates

            self.rates = FixedRates(self.session)
            self._below.addWidget(self.rates, 9)
            self._below.setStretchFactor(self.strip, 1)
        if self.rates:
            self.rates.show_analysis(analysis)

    def show_point(self, analysis: Analysis) -> None:
        threshold, before = analysis.operating.threshold_text, self._threshold
        self._threshold = threshold
        for plot in (self.plot, self.strip):
            plot.show_point()
            if before and threshold != before and not self.session.dragging:
                plot.reveal_marker()

    def forget(self) -> None:
        self._threshold = ""
        self.plot.show_scene(None)
        self.strip.show_scene(None)
        self._show_rates(None)

    def _offer_reset(self) -> None:
        self.options.reset_button.setVisible(self.plot.is_zoomed or self.strip.is_zoomed)

    def _choose_view(self, name: str) -> None:
        self.session.edit(partial(edits.with_display, view=name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_below()

    def _fit_below(self) -> None:
        """In a low area, as when the drawer is open on a small screen, the main plot gets all the room."""
        display, has_room = self.session.settings.display, self.height() >= _MIN_HEIGHT_FOR_STRIP
        self.strip.setVisible(has_room and display.view != "distribution")
        if self.rates:
            self.rates.setVisible(has_room and display.has_small_rates)
        self.strip.setFixedHeight(max(96, min(190, round(self.height() * 0.185))))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.palette.paper))

"""The views' tabs. Those that do not fit, or do not apply to the data, are in a More menu."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QTabBar, QWidget

from app.widgets import button, literal, row
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.views import VIEWS

SCENES = {name: view.scene for name, view in VIEWS.items() if view.scene}
TABS = tuple(SCENES)


class ViewTabs(QWidget):
    """The current view always has a tab."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.bar = QTabBar(expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName(_("Views"))
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.menu = QMenu(self)
        for name in TABS:
            title = literal(_(VIEWS[name].title))
            self.bar.addTab(title)
            self.menu.addAction(title, partial(self.chosen.emit, name))
        self.bar.currentChanged.connect(lambda index: self.chosen.emit(TABS[index]))
        self.more = button(_("More"), lambda: None, "link")
        self.more.setProperty("drops", True)
        self.more.setMenu(self.menu)
        self.setLayout(row(self.bar, self.more, None, spacing=6))
        self.ensurePolished()
        self._widths = [self.bar.tabSizeHint(index).width() for index in range(len(TABS))]
        self._applicable = list(range(len(TABS)))
        self._current = 0

    def show_view(self, name: str, analysis: Analysis) -> None:
        self._applicable = [index for index, scene in enumerate(SCENES.values()) if not scene.why_not(analysis)]
        self._current = TABS.index(name)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        shown = [self._current, *(index for index in self._applicable if index != self._current)]
        listed = {*shown, *(index for index, name in enumerate(TABS) if VIEWS[name].always_listed)}
        if len(shown) < len(listed) or sum(self._widths[index] for index in listed) > self.width():
            room = self.width() - self.more.sizeHint().width() - 6
            while len(shown) > 1 and sum(self._widths[index] for index in shown) > room:
                shown.pop()
        self.bar.blockSignals(True)
        for index, action in enumerate(self.menu.actions()):
            self.bar.setTabVisible(index, index in shown)
            action.setVisible(index in listed and index not in shown)
        self.bar.setCurrentIndex(self._current)
        self.bar.blockSignals(False)
        self.bar.setIconSize(self.bar.iconSize())  # setTabVisible forgets a pending layout if a later call is a no-op
        self.more.setVisible(len(shown) < len(listed))

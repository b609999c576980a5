"""The drawer: a row of tabs, and under it the open tab's page."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QTabBar, QWidget

from app import widgets
from app.panels.drawer.section_page import SectionPage
from app.panels.drawer.tabs import DRAWER_TABS
from app.panels.results.columns import columns_button
from app.state.session import Session
from app.widgets.copying import copy_text
from roccore.analysis import edits
from roccore.export.tables.text import as_rich_text, as_tsv
from roccore.i18n import _
from roccore.resources import resource

_KEYS = tuple(DRAWER_TABS)
_LOWEST = 130
_UNLIMITED = 16_777_215  # QWIDGETSIZE_MAX
_RESIZE_STEPS = {Qt.Key.Key_Up: 40, Qt.Key.Key_Down: -40}


class Drawer(QFrame):
    """`current` is the key of the open tab, or None while the drawer is closed."""

    toggled = Signal(bool)
    tab_opened = Signal()
    page_made = Signal(QWidget)
    resize_wanted = Signal(int)  # by this many pixels
    told = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.current: str | None = None
        self._awaited: str | None = None  # the tab of an analysis that has just been switched on
        self.pages: dict[str, QWidget] = {}
        self.setProperty("role", "drawer")
        self.tabs = QTabBar(expanding=False, elideMode=Qt.TextElideMode.ElideNone, usesScrollButtons=True)
        self.tabs.setAccessibleName(_("Tables"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for tab in DRAWER_TABS.values():
            self.tabs.addTab(widgets.literal(_(tab.title)))
        self.tabs.tabBarClicked.connect(self._on_tab_clicked)
        self.tabs.currentChanged.connect(lambda index: self.open(_KEYS[index]))
        self.tabs.installEventFilter(self)
        self.more = widgets.button(_("All tabs"), lambda: None, "link")
        self.more.setProperty("drops", True)
        self.more.setMenu(menu := QMenu(self.more))
        menu.aboutToShow.connect(partial(self.fill_menu, menu))
        self.copy = widgets.button(_("Copy"), self._copy_tables, "link")
        self.copy.setToolTip(widgets.tooltip(_("Copy this tab's tables for a spreadsheet")))
        self.copy_for_word = widgets.button(_("Copy for Word"), partial(self._copy_tables, rich=True), "link")
        self.copy_for_word.setToolTip(widgets.tooltip(_("Copy this tab's tables as three-line tables")))
        self.toggle_button = widgets.button("", self.toggle, "link")
        self.columns = columns_button(session)
        self._bar = widgets.row(
            self.tabs, self.more, self.copy, self.copy_for_word, self.columns, self.toggle_button, spacing=12
        )
        self._bar.setStretch(0, 1)
        self._bar.setContentsMargins(6, 0, 12, 0)
        self._layout = widgets.column(self._bar, spacing=2)
        self.setLayout(self._layout)
        session.changed.connect(self._show_tabs)
        session.changed.connect(self._open_awaited)
        self._show_tabs()

    def open(self, key: str) -> QWidget:
        """Show a tab, if it applies, and return its page."""
        if key not in self.pages:
            self.pages[key] = DRAWER_TABS[key].make_page(self._session)
            self.pages[key].hide()
            self._layout.addWidget(self.pages[key], 1)
            self.page_made.emit(self.pages[key])
        if self._applies(key):
            self._switch_to(key)
            self.tab_opened.emit()
        return self.pages[key]

    def collapse(self) -> None:
        self._switch_to(None)

    def toggle(self) -> None:
        if self.current:
            self.collapse()
        else:
            self.open(_KEYS[self.tabs.currentIndex()])

    def step(self, by: int) -> None:
        """Open the next or the previous tab. A closed drawer opens where it was."""
        shown = [key for index, key in enumerate(_KEYS) if self.tabs.isTabVisible(index)]
        self.open(shown[(shown.index(_KEYS[self.tabs.currentIndex()]) + by * bool(self.current)) % len(shown)])

    def fill_menu(self, menu: QMenu) -> None:
        """An entry for every tab. One that does not apply is disabled, with the reason beside it."""
        menu.clear()
        analysis = self._session.analysis
        for key, tab in DRAWER_TABS.items():
            reason = tab.why_not(analysis) if analysis and not tab.switch_on(analysis) else None
            # Not after a tab: Qt counts that column's width twice, and the menu would fill a small screen.
            text = widgets.literal(_(tab.title) + (f"  —  {reason}" if reason else ""))
            menu.addAction(text, partial(self._open_with_view, key)).setEnabled(analysis is not None and not reason)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """On the tabs, Enter and Space open and close the drawer, and Up and Down resize it."""
        if event.type() == QEvent.Type.Resize:
            self._show_overflow()
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return event.type() == QEvent.Type.Wheel  # scrolling past the tabs must not open one
        key = Qt.Key(event.key())
        if key in _RESIZE_STEPS and self.current:
            self.resize_wanted.emit(_RESIZE_STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_Up):
            self.toggle()
        else:
            return False
        return True

    def _applies(self, key: str) -> bool:
        return not (self._session.analysis and DRAWER_TABS[key].why_not(self._session.analysis))

    def _open_with_view(self, key: str) -> None:
        analysis = self._session.analysis
        if analysis and not self._applies(key) and (settings := DRAWER_TABS[key].switch_on(analysis)):
            self._awaited = key
            self._session.edit(lambda _before: settings)
        if view := DRAWER_TABS[key].view:
            self._session.edit(partial(edits.with_display, view=view))
        self.open(key)

    def _on_tab_clicked(self, index: int) -> None:
        if index == self.tabs.currentIndex():  # a click on another tab comes as `currentChanged`
            self.toggle()

    def _switch_to(self, key: str | None) -> None:
        before, self.current = self.current, key
        if before == key:
            return
        if before:
            if self.pages[before].isAncestorOf(self.window().focusWidget()):
                self.tabs.setFocus()
            self.pages[before].hide()
        self._show_tabs()
        if not (before and key):
            self.toggled.emit(key is not None)
        if key:
            self.pages[key].show()

    def _open_awaited(self) -> None:
        key, self._awaited = self._awaited, None
        if key:
            self.open(key)

    def _show_tabs(self) -> None:
        if self.current and not self._applies(self.current):
            self.collapse()
            return
        self.tabs.blockSignals(True)
        for index, (key, tab) in enumerate(DRAWER_TABS.items()):
            shown = self._applies(key) and (key in self.pages or not tab.on_request)
            if shown != self.tabs.isTabVisible(index):
                self.tabs.setTabVisible(index, shown)
        if self.current:
            self.tabs.setCurrentIndex(_KEYS.index(self.current))
        self.tabs.blockSignals(False)
        is_open = self.current is not None
        widgets.restyle(self.tabs, closed=not is_open)
        for link in (self.copy, self.copy_for_word):
            link.setVisible(isinstance(self.pages.get(self.current or ""), SectionPage))
        self.columns.setVisible(self.current == "summary")
        self.toggle_button.setIcon(QIcon(str(resource("icons", "down.svg" if is_open else "up.svg"))))
        self.toggle_button.setAccessibleName(_("Hide the tables") if is_open else _("Show the tables"))
        self.toggle_button.setToolTip(widgets.tooltip(self.toggle_button.accessibleName()))
        self.setMinimumHeight(_LOWEST if is_open else 0)
        self.setMaximumHeight(_UNLIMITED if is_open else self._bar.sizeHint().height())
        self._show_overflow()

    def _show_overflow(self) -> None:
        self.more.setVisible(self.tabs.sizeHint().width() > self.tabs.width())

    def _copy_tables(self, *, rich: bool = False) -> None:
        page = self.pages[self.current or ""]
        assert isinstance(page, SectionPage)
        sheets = [block.view.sorted_sheet for block in page.blocks.values() if block.view.isVisible()]
        if sheets and all(sheets):
            ready = list(filter(None, sheets))
            copy_text(as_rich_text(*ready) if rich else "\n".join(map(as_tsv, ready)))
            self.told.emit(_("Copied."))
        else:
            self.told.emit(_("There is nothing to copy yet."))

"""Tab follows the layout. Qt's own order is that of creation, which panels made on first use would scramble."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QComboBox, QTabBar, QWidget

_WHOLE_CONTROLS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QTabBar)
_ROW_HEIGHT = 16


def move_focus(window: QWidget, forward: bool) -> bool:
    stops = list(_stops(window))
    if not stops:
        return False
    here = window.focusWidget()
    place = stops.index(here) if here in stops else -1 if forward else 0
    target = stops[(place + (1 if forward else -1)) % len(stops)]
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    return True


def _stops(parent: QWidget) -> Iterator[QWidget]:
    children = [child for child in parent.children() if isinstance(child, QWidget) and not child.isWindow()]
    for child in sorted(children, key=lambda each: (each.geometry().center().y() // _ROW_HEIGHT, each.x())):
        if child.isVisible() and child.isEnabled():
            if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy():
                yield child
            if not isinstance(child, _WHOLE_CONTROLS):
                yield from _stops(child)

"""Banners float over the window, outside its layout, so no control moves when one comes or goes."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect
from PySide6.QtWidgets import QWidget

from app import widgets

_MARGIN = 8
_MAX_WIDTH = 900
_LAYOUT_EVENTS = (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.LayoutRequest)


class BannerOverlay(QWidget):
    """Stacks `banners` at the bottom of `anchor`, a descendant of `parent`, or of `parent` while that is hidden."""

    def __init__(self, parent: QWidget, anchor: QWidget, *banners: QWidget) -> None:
        super().__init__(parent)
        self._anchor = anchor
        self._layout = widgets.column(*banners, spacing=4)
        self.setLayout(self._layout)
        for each in (self, parent, anchor):
            each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _LAYOUT_EVENTS and (parent := self.parentWidget()):
            area = parent.rect()
            if self._anchor.isVisible():
                area = QRect(self._anchor.mapTo(parent, QPoint()), self._anchor.size())
            width = min(_MAX_WIDTH, area.width() - 2 * _MARGIN)
            height = max(0, self._layout.totalHeightForWidth(width))
            self.setGeometry(area.center().x() - width // 2, area.bottom() - _MARGIN - height, width, height)
            self.raise_()
        return False

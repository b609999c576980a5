"""A container that wraps its children into lines, as words are wrapped."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

_GAP_ACROSS, _GAP_DOWN = 32, 10


class Flow(QWidget):
    """The children that expand share their line's spare width."""

    def __init__(self, parts: Sequence[QWidget]) -> None:
        super().__init__()
        self._parts = parts
        for part in parts:
            part.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            self._arrange()
        return super().event(event)

    def _lines(self) -> list[dict[QWidget, int]]:
        """The children of each line, with the widths that they ask for."""
        lines: list[dict[QWidget, int]] = []
        room = 0
        for part in self._parts:
            hint = part.sizeHint().expandedTo(part.minimumSize()).boundedTo(part.maximumSize())
            if part.isHidden() or part.sizeHint().isEmpty():
                part.resize(0, 0)
                continue
            if hint.width() > room:
                lines.append({})
                room = self.width()
            lines[-1][part] = hint.width()
            room -= hint.width() + _GAP_ACROSS
        return lines

    def _arrange(self) -> None:
        top = 0
        for line in self._lines():
            spare = self.width() - sum(line.values()) - _GAP_ACROSS * (len(line) - 1)
            growing = [part for part in line if part.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Expanding]
            left = 0
            for part, wanted in line.items():
                width = wanted + (spare // len(growing) if part in growing else 0)
                height = part.heightForWidth(width) if part.hasHeightForWidth() else part.sizeHint().height()
                part.setGeometry(left, top, width, height)
                left += width + _GAP_ACROSS
            top += max(part.height() for part in line) + _GAP_DOWN
        self.setMinimumHeight(max(0, top - _GAP_DOWN))

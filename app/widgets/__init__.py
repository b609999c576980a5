"""Small widgets that the panels and dialogs share. None of them reads users' text as markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyleOptionComboBox,
    QVBoxLayout,
    QWidget,
)

from roccore.resources import resource

L = TypeVar("L", bound=QBoxLayout)
Part = QWidget | QLayout | None  # None is stretch

_CHOICE_TRIM = 34  # the padding and the arrow
_SHORT_CHOICE = 8  # a text of at most this many letters is never elided, so it needs no tooltip


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles are the style sheet's: muted, small, strong, title, headline."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    if wrap:
        widget.setMinimumWidth(1)  # or one long word would widen the window
    return widget


def tooltip(text: str) -> str:
    """Escape `text` for a tooltip, which Qt might otherwise read as markup. It also makes long text wrap."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """For a button, a tab or a menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrow keys with the plot
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: clicked())
    return widget


def ask(dialog: QDialog) -> None:
    """Open it over its window without waiting, and delete it once it is answered."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def named(control: QWidget) -> QHBoxLayout:
    """A control with its accessible name to its left."""
    layout = row(label(control.accessibleName()), None, control)
    if isinstance(control, QComboBox):
        control.setFixedWidth(160)
    return layout


def _filled(layout: L, parts: Iterable[Part], spacing: int) -> L:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down only; the content keeps to the width there is."""
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def page(content: QLayout) -> QVBoxLayout:
    """The layout of a page of the drawer: `content` within margins, scrolling if it is too tall."""
    inner = QWidget()
    inner.setLayout(content)
    inner.setContentsMargins(14, 2, 14, 6)
    return column(scrolling(inner))


def restyle(widget: QWidget, **properties: object) -> None:
    """Change properties that the style sheet looks at."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


class ElidedLabel(QLabel):
    """One line, shortened in the middle when there is no room. Its tooltip has the whole text."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.brief = ""  # what to show instead of a text that does not fit
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(24, self.sizeHint().width()), super().minimumSizeHint().height())

    def shown_text(self) -> str:
        metrics, room = self.fontMetrics(), self.contentsRect().width() + 1
        text = self.brief if self.brief and metrics.horizontalAdvance(self.text()) > room else self.text()
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown_text())


class Choice(QComboBox):
    """A drop-down list of values. `chosen` fires for the user's choices only."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[str, object]] = (), current: object = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or, after a click, the arrow keys would change the choice
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaxVisibleItems(16)
        self._options: list[tuple[str, object]] = []
        self.currentTextChanged.connect(self._update_tooltip)
        self.offer(options, current)
        self.activated.connect(self._on_activated)

    @property
    def value(self) -> object:
        return self._options[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[str, object]], current: object) -> None:
        """Options are (text, value) pairs."""
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([text for text, _value in options])
        self.select(current)

    def select(self, value: object) -> None:
        self.setCurrentIndex(next((index for index, option in enumerate(self._options) if option[1] == value), -1))

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        room = self.width() - _CHOICE_TRIM
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideMiddle, room)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(520, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the analysis

    def _update_tooltip(self, text: str) -> None:
        self.setToolTip(tooltip(text) if len(text) > _SHORT_CHOICE else "")

    def _on_activated(self) -> None:
        self.chosen.emit(self.value)


class Fold(QWidget):
    """A collapsible section under a heading. The content is made when it is first opened."""

    def __init__(self, title: str, make_content: Callable[[], QWidget]) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._make_content = make_content
        self.heading = button(title, lambda: None, "fold")
        self.heading.setCheckable(True)
        self.heading.setIconSize(QSize(10, 10))
        self.heading.toggled.connect(self._show_content)
        self._layout = column(self.heading, spacing=2)
        self.setLayout(self._layout)
        self._show_content(False)

    def _show_content(self, show: bool) -> None:
        self.heading.setIcon(QIcon(str(resource("icons", "down.svg" if show else "right.svg"))))
        if show and self.content is None:
            self.content = self._make_content()
            self.content.setContentsMargins(0, 2, 0, 10)
            self._layout.addWidget(self.content)
        if self.content:
            self.content.setVisible(show)

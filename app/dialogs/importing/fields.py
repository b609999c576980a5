"""The import form's controls. They are made once and shown as needed, so that the keyboard's place is never lost."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from app import widgets
from app.shell.theme import theme
from app.widgets.ticks import TickDelegate
from roccore.i18n import _

Options = Iterable[tuple[str, object]]

_CAPTION_WIDTH = 100


def as_options(names: Iterable[str]) -> list[tuple[str, object]]:
    return [(name, name) for name in names]


class Field(QWidget):
    """A caption and a drop-down list, hidden while there is nothing to choose from."""

    def __init__(self, caption: str, chosen: Callable[..., object]) -> None:
        super().__init__()
        self.caption = widgets.ElidedLabel(caption, "muted")
        self.caption.setFixedWidth(_CAPTION_WIDTH)
        self.choice = widgets.Choice(caption)
        self.choice.setPlaceholderText(_("Choose…"))
        self.choice.chosen.connect(self._on_chosen)
        self._chosen = chosen
        self._shown: object = None
        self.setLayout(widgets.row(self.caption, self.choice))

    def offer(self, options: Options, current: object, caption: str = "") -> None:
        options = list(options)
        self.choice.offer(options, current)
        self._shown = current
        self.setVisible(bool(options))
        if caption:
            self.caption.setText(caption)
            self.choice.setAccessibleName(caption)

    def _on_chosen(self, value: object) -> None:
        if value != self._shown:
            self._shown = value
            self._chosen(value)


class Rules(QWidget):
    """What to do with each of a few values."""

    ruled = Signal(str, object)
    MOST = 12

    def __init__(self, title: str, options: Options) -> None:
        super().__init__()
        self._options = list(options)
        self._values: Sequence[str] = ()
        self.fields = [Field("", partial(self._on_chosen, place)) for place in range(self.MOST + 1)]
        self.setLayout(widgets.column(heading(title), *self.fields, spacing=5))

    def offer(self, rules: Sequence[tuple[str, str, object]], unruled: Callable[[str], str] | None = None) -> None:
        """Each rule is a value, its caption and the present choice. `unruled` says what a value is without one."""
        self._values = [value for value, _caption, _current in rules]
        self.setVisible(bool(rules))
        for field, (value, caption, current) in zip(self.fields, rules, strict=False):
            field.offer([(unruled(value), None), *self._options] if unruled else self._options, current, caption)
        for field in self.fields[len(rules) :]:
            field.hide()

    def _on_chosen(self, place: int, rule: object) -> None:
        self.ruled.emit(self._values[place], rule)


def heading(text: str) -> QWidget:
    label = widgets.label(text, "strong", wrap=True)
    label.setContentsMargins(0, 8, 0, 0)
    return label


class _ShortList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        palette = theme.palette
        self.setStyleSheet(
            f"QListView {{ border: 1px solid {palette.border}; border-radius: 5px; padding: 2px; outline: none;"
            f" background: {palette.paper}; }} QListView:focus {{ border-color: {palette.accent}; }}"
            f"QListView::item {{ padding: 2px 4px; }}"
            f"QListView::indicator:unchecked {{ border: 1px solid {palette.faint}; border-radius: 2px; }}"
            f"QListView::item:selected {{ background: {palette.selected}; color: {palette.ink}; }}"
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(self.item(row).text() for row in range(self.count()))

    def fill(self, texts: Sequence[str]) -> None:
        if tuple(texts) != self.texts:
            self.clear()
            self.addItems(list(texts))
        self.ensurePolished()
        self.setFixedHeight(round(min(len(texts), 9.5) * self.sizeHintForRow(0)) + 2 * self.frameWidth())


class ScoreList(_ShortList):
    ticked = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__(_("Scores"))
        self.setItemDelegate(TickDelegate(self))
        self.itemChanged.connect(self._on_changed)

    def offer(self, names: Sequence[str], chosen: Sequence[str]) -> None:
        self.blockSignals(True)
        if set(names) != set(self.texts):  # ticking one must not move the others
            self.fill(list(dict.fromkeys([*(name for name in chosen if name in names), *names])))
        for row in range(self.count()):
            item = self.item(row)
            item.setCheckState(Qt.CheckState.Checked if item.text() in chosen else Qt.CheckState.Unchecked)
        self.fill(self.texts)
        self.blockSignals(False)

    def _on_changed(self, item: QListWidgetItem) -> None:
        self.ticked.emit(item.text(), item.checkState() == Qt.CheckState.Checked)


class WordOrder(QWidget):
    """A score's words, lowest first. They are moved by dragging or with two buttons."""

    ordered = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self._score = ""
        self._title = widgets.label(role="strong", wrap=True)
        self._title.setContentsMargins(0, 8, 0, 0)
        self.words = _ShortList(_("Order of the words"))
        self.words.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.words.model().rowsMoved.connect(self._announce)
        self.up = widgets.button(_("Move up"), partial(self._move, -1), "link")
        self.down = widgets.button(_("Move down"), partial(self._move, 1), "link")
        self.setLayout(widgets.column(self._title, self.words, widgets.row(self.up, self.down, None), spacing=4))

    def offer(self, score: str, words: Sequence[str]) -> None:
        self._score = score
        self._title.setText(_("“{score}”, lowest first").format(score=score))
        self.words.fill(words)
        self.words.setCurrentRow(max(0, self.words.currentRow()))
        self.setVisible(bool(words))

    def _move(self, step: int) -> None:
        row = self.words.currentRow()
        if 0 <= row + step < self.words.count():
            self.words.insertItem(row + step, self.words.takeItem(row))
            self.words.setCurrentRow(row + step)
            self._announce()

    def _announce(self) -> None:
        self.ordered.emit(self._score, self.words.texts)

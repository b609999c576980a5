"""What the optional rows of the left panel are made of: a base, and the row that holds a condition."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QWidget

from app import widgets
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.condition import Condition
from roccore.data.dataset import Dataset
from roccore.i18n import N_, _
from roccore.labels import polarity
from roccore.settings import Settings, Source

CAPTION_WIDTH = 74


def captioned(caption: str, *parts: widgets.Part) -> QHBoxLayout:
    label = widgets.ElidedLabel(caption, "muted")
    label.setFixedWidth(CAPTION_WIDTH)
    return widgets.row(label, *parts, spacing=6)


def _telling_values(condition: Condition) -> str:
    """ "derivation" can stand for "cohort = derivation", where "yes" or "3" would say nothing."""
    are_words = all(value[:1].isalpha() and polarity(value) is None for value in condition.values)
    return " ".join(", ".join(condition.values).split()) if condition.operator == "=" and are_words else ""


class QuestionRow(QWidget):
    """Hidden until it is in use. The panel's menu calls `start`."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__()
        self.session, self.index = session, index

    @property
    def dataset(self) -> Dataset:
        assert self.session.analysis
        return self.session.analysis.datasets[self.index]

    def is_offered(self) -> bool:
        return True

    def start(self) -> None:
        raise NotImplementedError

    def show_analysis(self, analysis: Analysis) -> None:
        raise NotImplementedError


class ConditionField(QPushButton):
    """A condition in words. A click edits it, and the × at its end removes it."""

    def __init__(self, name: str, text: str, edit: Callable[[], object], remove: Callable[[], object]) -> None:
        super().__init__()
        self.words = widgets.ElidedLabel(text)
        self.remove = widgets.button("×", remove, "link")
        self.remove.setAccessibleName(_("Remove {condition}").format(condition=text))
        self.remove.setFixedSize(18, 20)
        self.setAccessibleName(f"{name} {text}")
        self.setFocusPolicy(self.remove.focusPolicy())
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: edit())
        layout = widgets.row(self.words, None, self.remove, spacing=0)
        layout.setContentsMargins(9, 0, 3, 0)
        self.setLayout(layout)


class ConditionRows(QuestionRow):
    """A line for each condition in a field of `Source`, which is one text or a tuple of them."""

    field = "where"
    caption = N_("Only rows")
    title = N_("Use only the rows where")

    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, index)
        self.fields: list[ConditionField] = []
        self._texts: tuple[str, ...] = ()
        self._lines = widgets.column(spacing=6)
        self.setLayout(self._lines)

    def start(self) -> None:
        self._edit(
            None if isinstance(getattr(self.dataset.source, self.field), tuple) else next(iter(self._texts), None)
        )

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self.index]
        value = getattr(dataset.source, self.field) or ()
        texts = (value,) if isinstance(value, str) else value
        self.setVisible(bool(texts))
        if texts != self._texts:
            widgets.clear(self._lines)
            self._texts, self.fields = texts, []
            for text in texts:
                condition = Condition.parse(text, dataset.table.names)
                edit, remove = partial(self._edit, text), partial(self._replace, text, None)
                self.fields.append(ConditionField(_(self.caption), condition.text, edit, remove))
                self.fields[-1].words.brief = _telling_values(condition)
                self._lines.addLayout(captioned(_(self.caption), self.fields[-1]))

    def _edit(self, old: str | None) -> None:
        from app.dialogs.condition import ConditionDialog

        dialog = ConditionDialog(_(self.title), self.dataset.table, self.dataset.source, self.session.jobs, self, old)
        dialog.chosen.connect(lambda new: self._replace(old, new, dialog.source))
        widgets.ask(dialog)

    def _replace(self, old: str | None, new: str | None, answered: Source | None = None) -> None:
        def change(settings: Settings) -> Settings:
            source = settings.sources[self.index]
            value: Any = new
            if isinstance(texts := getattr(source, self.field), tuple):
                texts = [new if text == old else text for text in texts] if old in texts else [*texts, new]
                value = tuple(dict.fromkeys(filter(None, texts)))
            changes = {self.field: value, "date_order": (answered or source).date_order}
            return edits.with_source(settings, self.index, **changes)

        self.session.edit(change)

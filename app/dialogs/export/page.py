"""What the pages of the export dialog have in common: a preview made in the background, beside their controls."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QScrollArea, QWidget

from app.panels.base import BasePanel
from app.state.session import Session
from app.widgets import Choice, literal, row
from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export import FORMATS, ExportOptions
from roccore.i18n import LANGUAGES, _

T = TypeVar("T")

PREVIEW_JOB = "export preview"
_CONTROLS_WIDTH = 350


class LanguageChoice(Choice):
    def __init__(self, session: Session) -> None:
        offers = [(_("As the window"), ""), *((name, code) for code, name in LANGUAGES.items())]
        super().__init__(_("The export's language"), offers, session.settings.export_language)
        self._session = session
        self.chosen.connect(lambda code: session.edit(partial(replace, export_language=code)))
        session.changed.connect(self._follow)
        session.moved.connect(self._follow)

    def _follow(self) -> None:
        self.select(self._session.settings.export_language)


class ExportPage(BasePanel):
    message_changed = Signal(str, bool)  # a warning or nothing; True when it is a problem that stops the export

    @property
    def analysis(self) -> Analysis:
        """What would be exported now."""
        assert self.session.analysis
        return self.session.analysis

    @property
    def options(self) -> ExportOptions:
        return ExportOptions()

    @property
    def file_name(self) -> tuple[str, str]:
        """The word for it in a file's name, and the ending."""
        raise NotImplementedError

    def arrange(self, preview: QWidget, controls: QFormLayout) -> None:
        """Every page offers the export's language, under its own controls."""
        self.language = LanguageChoice(self.session)
        controls.addRow(_("Language"), self.language)
        inner = QWidget()
        inner.setLayout(controls)
        controls.setContentsMargins(0, 0, 4, 0)
        controls.setVerticalSpacing(6)
        controls.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        scroller = QScrollArea()
        scroller.setWidget(inner)
        scroller.setWidgetResizable(True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFixedWidth(max(_CONTROLS_WIDTH, inner.minimumSizeHint().width() + 12))
        self.setLayout(row(preview, scroller, spacing=16))

    def preview(self, work: Callable[[], T], show: Callable[[T], object]) -> None:
        self.session.jobs.submit(PREVIEW_JOB, work, show, self.refuse)

    def refuse(self, error: InputError) -> None:
        self.message_changed.emit(str(error), True)


def format_options(endings: Iterable[str]) -> list[tuple[str, str]]:
    return [(_(FORMATS[ending].name), ending) for ending in endings]


def format_choice(*endings: str) -> Choice:
    return Choice(_("Format"), format_options(endings), endings[0])


def switch(text: str, clicked: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox(literal(text))
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box

"""The controls for one curve's look in an exported figure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QFormLayout, QLineEdit, QMenu, QWidget

from app.dialogs.rename_score import RenameScoreDialog
from app.state.session import Session
from app.widgets import Choice, ask, button, label, row
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, Result
from roccore.i18n import N_, _
from roccore.present.plot.curve_styles import LINE_RANGE, printed_strokes
from roccore.present.plot.figure import TEXT_SIZE
from roccore.present.plot.palette import GREY, LIGHT
from roccore.settings import FigureStyle

_COLOURS = {  # Okabe and Ito's, which colour-blind readers can tell apart
    "#000000": N_("Black"),
    "#0072b2": N_("Blue"),
    "#d55e00": N_("Vermilion"),
    "#009e73": N_("Green"),
    "#cc79a7": N_("Pink"),
    "#e69f00": N_("Orange"),
    "#56b4e9": N_("Sky blue"),
}
_DASHES = {
    "solid": N_("Solid"),
    "dashed": N_("Dashed"),
    "dotted": N_("Dotted"),
    "dash-dot": N_("Dash and dot"),
    "long-dash": N_("Long dashes"),
}
_LOOKS = ("curve_names", "curve_colours", "curve_widths", "curve_dashes")


class CurveFields(QWidget):
    typed = Signal(FigureStyle)  # to preview only
    changed = Signal(FigureStyle)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._style = session, FigureStyle()
        self._analysis: Analysis | None = None
        self.curve = Choice(_("Curve"))
        self.curve.chosen.connect(self._show_curve)
        self.name = QLineEdit()
        self.name.setAccessibleName(_("Name in the legend"))
        self.name.textEdited.connect(lambda text: self.typed.emit(self._with("curve_names", text)))
        self.name.editingFinished.connect(lambda: self.changed.emit(self._style))
        self.colour = button("", lambda: None)
        self.colour.setAccessibleName(_("Colour"))
        self.colours = QMenu(self)
        for colour, name in _COLOURS.items():
            self.colours.addAction(_swatch(colour), _(name), partial(self._set, "curve_colours", colour))
        self.colours.addAction(_("Other colour…"), self._ask_for_colour)
        self.colour.setMenu(self.colours)
        self.line_width = NumberBox(_("Line width"), *LINE_RANGE)
        self.line_width.setSingleStep(0.25)
        self.line_width.entered.connect(partial(self._set, "curve_widths"))
        self.dash = Choice(_("Line style"), [(_(name), key) for key, name in _DASHES.items()])
        self.dash.setPlaceholderText(_("Automatic"))
        self.dash.chosen.connect(partial(self._set, "curve_dashes"))
        self.reset = button(_("Reset this curve"), self._reset, "link")
        self.rename = button(_("Rename the score everywhere …"), self._rename, "link")
        form = QFormLayout(self)
        form.addRow(_("Curve"), self.curve)
        form.addRow(_("Colour"), row(self.colour, None))
        form.addRow(_("Line style"), self.dash)
        form.addRow(_("Width"), row(self.line_width, label(_("pt")), None))
        form.addRow(_("In the legend"), self.name)
        form.addRow("", row(self.rename, None))
        form.addRow("", row(self.reset, None))

    def show_style(self, analysis: Analysis, style: FigureStyle) -> None:
        self._analysis, self._style = analysis, style
        offers = [(result.name, result.own_name) for result in analysis.curves]
        present = self.curve.value if self.curve.value in dict(offers).values() else analysis.active.own_name
        self.curve.offer(offers, present)
        self._show_curve()

    @property
    def _result(self) -> Result:
        curves: Sequence[Result] = self._analysis.curves if self._analysis else ()
        return curves[self.curve.currentIndex()]

    def _show_curve(self, _chosen: object = None) -> None:
        assert self._analysis
        style, result = self._style, self._result
        stroke = printed_strokes(self._analysis, GREY if style.greyscale else LIGHT, style)[result]
        self.colour.setIcon(_swatch(stroke.colour))
        self.colour.setText(_(_COLOURS.get(stroke.colour, "")) or stroke.colour)
        self.dash.select(stroke.dash)
        self.line_width.show_number(round(stroke.width * style.font_size / TEXT_SIZE, 2))
        self.name.setPlaceholderText(result.name)
        if self.name.text() != (text := style.curve_names.get(result.own_name, "")):
            self.name.setText(text)
        self.reset.setEnabled(any(result.own_name in getattr(style, look) for look in _LOOKS))

    def _with(self, look: str, value: object) -> FigureStyle:
        by_curve = {**getattr(self._style, look), self._result.own_name: value}
        kept = {name: each for name, each in by_curve.items() if each}
        self._style = replace(self._style, **{look: kept})  # type: ignore[arg-type]
        return self._style

    def _set(self, look: str, value: object) -> None:
        self.changed.emit(self._with(look, value))

    def _reset(self) -> None:
        for look in _LOOKS:
            self._with(look, None)
        self.changed.emit(self._style)

    def _ask_for_colour(self) -> None:
        dialog = QColorDialog(QColor(self._style.curve_colours.get(self._result.own_name, "black")), self)
        dialog.colorSelected.connect(lambda colour: self._set("curve_colours", colour.name()))
        ask(dialog)

    def _rename(self) -> None:
        ask(RenameScoreDialog(self._session, self._result.key, self.window()))


def _swatch(colour: str) -> QIcon:
    square = QPixmap(14, 14)
    square.fill(QColor(colour))
    return QIcon(square)

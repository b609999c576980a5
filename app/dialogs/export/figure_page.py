"""The export dialog's page for the figure."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QStackedWidget, QTabBar, QWidget

from app.dialogs.export.curve_fields import CurveFields
from app.dialogs.export.page import ExportPage, format_choice, switch
from app.dialogs.export.panel_fields import PanelFields
from app.dialogs.export.preview import PaperPreview, rendered_png
from app.state.session import Session
from app.widgets import Choice, label, row
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, edits
from roccore.errors import InputError
from roccore.export.options import DPI_RANGE, FONT_RANGE, SIZE_RANGE, pixel_size
from roccore.i18n import N_, _
from roccore.options.presets import PRESETS, Preset
from roccore.present.views import VIEWS
from roccore.present.views.roc import has_cost_lines
from roccore.settings import FigureStyle

_USUAL = FigureStyle()
_PRESETS = (Preset(N_("Standard"), _USUAL.width_mm, _USUAL.height_mm, _USUAL.dpi, _USUAL.font_size), *PRESETS.values())
_NUMBERS = {
    "width_mm": (N_("Width"), SIZE_RANGE),
    "height_mm": (N_("Height"), SIZE_RANGE),
    "dpi": (N_("Resolution"), DPI_RANGE),
    "font_size": (N_("Text size"), FONT_RANGE),
}
_SWITCHES = {
    "grid": N_("Grid"),
    "percent_axes": N_("Axes in percent"),
    "auc_in_legend": N_("AUC in the legend"),
    "marker": N_("Marker"),
    "crosshair": N_("Crosshair"),
    "threshold_rates": N_("Rates in the label"),
    "pins": N_("Pins"),
    "matrix_beside": N_("Confusion matrix"),
    "greyscale": N_("Greyscale"),
    "hull": N_("Hull and cost line"),
}
_PLACES = {
    "auto": N_("Where it hides nothing"),
    "lower-right": N_("Lower right"),
    "lower-left": N_("Lower left"),
    "upper-right": N_("Upper right"),
    "upper-left": N_("Upper left"),
    "right": N_("Right of the plot"),
    "below": N_("Under the plot"),
    "none": N_("None"),
}
_LABELS = {"active": N_("Label the active score's"), "all": N_("Label every score's"), "none": N_("No labels")}
_CHOICES = {"legend": (N_("Legend"), _PLACES), "threshold_labels": (N_("Thresholds"), _LABELS)}
_WORDS = {"title": N_("Title"), "x_label": N_("X axis"), "y_label": N_("Y axis")}


class FigurePage(ExportPage):
    """Words are previewed as they are typed, and become one undo step when the field is left.

    The choice of view stays here: the window has no tab for the matrix alone.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._style = self._committed = session.settings.figure
        self.paper = PaperPreview()
        self.paper.resized.connect(self._draw)
        views = [(_(view.title), key) for key, view in VIEWS.items()]
        self.view = Choice(_("Figure"), views, session.settings.display.view)
        self.view.chosen.connect(lambda: self._change(x_label="", y_label=""))
        self.format = format_choice(".png", ".svg", ".pdf", ".tiff")
        self.format.chosen.connect(self._show_controls)
        self.preset = Choice(_("Preset"), [(_(preset.name), preset) for preset in _PRESETS])
        self.preset.setPlaceholderText(_("Your own size"))
        self.preset.chosen.connect(lambda preset: self._commit(preset.applied(self._style)))
        self.numbers = {key: NumberBox(_(name), *span, whole=key == "dpi") for key, (name, span) in _NUMBERS.items()}
        for key, box in self.numbers.items():
            box.setFixedWidth(68)
            box.setSingleStep(0 if key == "dpi" else 1)
            box.entered.connect(partial(self._set_number, key))
        self._pixels = label(role="small")
        self.band = switch(_("Confidence band"), lambda on: session.edit(partial(edits.with_display, band=on)))
        self.switches = {key: switch(_(name), partial(self._switch, key)) for key, name in _SWITCHES.items()}
        self.words = {key: self._field(_(name)) for key, name in _WORDS.items()}
        for key, field in self.words.items():
            field.setPlaceholderText(_("None") if key == "title" else _("The view's own name"))
            field.textEdited.connect(partial(self._type_word, key))
        self.choices = {
            key: Choice(_(name), [(_(text), value) for value, text in offers.items()])
            for key, (name, offers) in _CHOICES.items()
        }
        for key, choice in self.choices.items():
            choice.chosen.connect(partial(self._switch, key))
        self.curves, self.panels = CurveFields(session), PanelFields()
        self.curves.typed.connect(self._preview_style)
        self.curves.changed.connect(self._commit)
        self.panels.changed.connect(self._commit)
        self.tabs, self._stack = QTabBar(expanding=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.setAccessibleName(_("Parts of the figure"))
        self.tabs.currentChanged.connect(self._stack.setCurrentIndex)
        self.arrange(self.paper, self._form())

    @property
    def analysis(self) -> Analysis:
        analysis = super().analysis
        settings = edits.with_display(replace(analysis.settings, figure=self._style), view=self.view.value)
        return replace(analysis, settings=settings)

    @property
    def file_name(self) -> tuple[str, str]:
        return _("panels") if self._style.panels else str(self.view.value), str(self.format.value)

    def show_point(self, analysis: Analysis) -> None:
        if analysis.settings.figure != self._committed:
            self._style = self._committed = analysis.settings.figure
        self._show_controls()
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._style != self._committed:
            self._change()

    def refuse(self, error: InputError) -> None:
        self.paper.show_png(None)
        super().refuse(error)

    def _form(self) -> QFormLayout:
        numbers, switches = self.numbers, QGridLayout()
        page, plot = QFormLayout(QWidget(self)), QFormLayout(QWidget(self))
        page.addRow(_("Format"), self.format)
        page.addRow(_("Preset"), self.preset)
        page.addRow(_("Size"), row(numbers["width_mm"], label("×"), numbers["height_mm"], label(_("mm")), None))
        page.addRow(_("Resolution"), row(numbers["dpi"], label(_("dpi")), None, self._pixels))
        page.addRow(_("Text size"), row(numbers["font_size"], label(_("pt")), None))
        for key, name in _WORDS.items():
            page.addRow(_(name), self.words[key])
        for index, box in enumerate((self.band, *self.switches.values())):
            switches.addWidget(box, index // 2, index % 2)
        switches.setContentsMargins(0, 8, 0, 0)
        for choice in self.choices.values():
            plot.addRow(choice.accessibleName(), choice)
        plot.addRow(switches)
        parts = page.parentWidget(), plot.parentWidget(), self.curves, self.panels
        for name, part in zip((_("Page"), _("Plot"), _("Curves"), _("Panels")), parts, strict=True):
            assert part
            if layout := part.layout():
                layout.setContentsMargins(0, 6, 0, 10)
            self._stack.addWidget(part)
            self.tabs.addTab(name)
        form = QFormLayout()
        form.addRow(_("Figure"), self.view)
        form.addRow(self.tabs)
        form.addRow(self._stack)
        return form

    def _field(self, name: str) -> QLineEdit:
        field = QLineEdit()
        field.setAccessibleName(name)
        field.editingFinished.connect(self._change)
        return field

    def _show_controls(self) -> None:
        style, raster = self._style, self.format.value in (".png", ".tiff")
        self.preset.select(next((preset for preset in _PRESETS if preset.applied(style) == style), None))
        for key, box in self.numbers.items():
            box.show_number(getattr(style, key))
        self.numbers["dpi"].setEnabled(raster)
        self._pixels.setText(_("{} × {} pixels").format(*pixel_size(style)) if raster else "")
        self.band.setChecked(self.session.settings.display.band)
        views = {panel.view for panel in style.panels} or {str(self.view.value)}
        self.band.setEnabled(any("band" in VIEWS[view].options for view in views & set(VIEWS)))
        for key, check in self.switches.items():
            check.setChecked(getattr(style, key))
        for key, choice in self.choices.items():
            choice.select(getattr(style, key))
        for key, field in self.words.items():
            if field.text() != getattr(style, key):
                field.setText(getattr(style, key))
        for single in (self.view, self.words["x_label"], self.words["y_label"], self.switches["matrix_beside"]):
            single.setEnabled(not style.panels)
        for marked in (self.choices["threshold_labels"], self.switches["threshold_rates"], self.switches["crosshair"]):
            marked.setEnabled(style.marker)
        self.switches["hull"].setVisible("roc" in views and has_cost_lines(self.session.settings))
        self.curves.show_style(self.analysis, style)
        self.panels.show_style(self.analysis, style)

    def _set_number(self, key: str, number: float) -> None:
        self._change(**{key: round(number) if key == "dpi" else number})

    def _switch(self, key: str, value: object) -> None:
        self._change(**{key: value})

    def _type_word(self, key: str, text: str) -> None:
        self._preview_style(replace(self._style, **{key: text}))  # type: ignore[arg-type]

    def _preview_style(self, style: FigureStyle) -> None:
        self._style = style
        self._draw()

    def _change(self, **changes: Any) -> None:
        self._commit(replace(self._style, **changes))

    def _commit(self, style: FigureStyle) -> None:
        self._style = style
        if style != self._committed:
            self.session.edit(lambda settings: replace(settings, figure=style))
        else:
            self._show_controls()
            self._draw()

    def _draw(self) -> None:
        if self.session.analysis and self.isVisible():
            self.preview(partial(rendered_png, self.analysis, self.paper.dpi_for(self._style)), self._show_drawn)

    def _show_drawn(self, drawn: tuple[bytes, tuple[str, ...], str]) -> None:
        png, warnings, _refusal = drawn
        self.paper.show_png(png)
        self.message_changed.emit(" ".join(warnings), False)

"""Figure sizes that have a name, and changes to a figure's style as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from roccore.i18n import N_
from roccore.settings import FigureStyle, Panel

T = TypeVar("T")

MAX_PANELS = 12


@dataclass(frozen=True)
class Preset:
    name: str
    width_mm: float
    height_mm: float
    dpi: int
    font_size: float

    def applied(self, style: FigureStyle) -> FigureStyle:
        return replace(style, width_mm=self.width_mm, height_mm=self.height_mm, dpi=self.dpi, font_size=self.font_size)


PRESETS = {
    "single-column": Preset(N_("Journal, single column"), 85.0, 85.0, 600, 7.0),
    "double-column": Preset(N_("Journal, double column"), 175.0, 110.0, 600, 8.0),
    "slide": Preset(N_("Slide"), 254.0, 142.9, 192, 14.0),  # 1920 × 1080 pixels
}


def panel_grid(style: FigureStyle) -> tuple[int, int]:
    """The numbers of rows and of columns."""
    count = max(1, len(style.panels))
    columns = min(count, max(0, style.panel_columns) or (2 if count in (2, 4) else 3))
    return -(-count // columns), columns


def with_panels(style: FigureStyle, panels: tuple[Panel, ...], columns: int) -> FigureStyle:
    """The page grows with them, unless the user has chosen its size."""
    changed = replace(style, panels=panels, panel_columns=columns)
    return _sized_for_panels(changed) if style == _sized_for_panels(style) else changed


def _sized_for_panels(style: FigureStyle) -> FigureStyle:
    """With a page that suits its panels: a journal's column or two, or else the standard one."""
    rows, columns = panel_grid(style)
    if rows == columns == 1:
        return Preset("", FigureStyle.width_mm, FigureStyle.height_mm, FigureStyle.dpi, FigureStyle.font_size).applied(
            style
        )
    width = PRESETS["single-column" if columns == 1 else "double-column"].width_mm
    return Preset("", width, float(round(rows * (width / columns + 3))), 600, 8.0 if columns < 3 else 7.0).applied(
        style
    )


def rekeyed(style: FigureStyle, names: Mapping[str, str]) -> FigureStyle:
    """With the looks of these curves only, each under the name that it maps to."""

    def moved(by_curve: Mapping[str, T]) -> dict[str, T]:
        return {names[name]: value for name, value in by_curve.items() if name in names}

    return replace(
        style,
        curve_names=moved(style.curve_names),
        curve_colours=moved(style.curve_colours),
        curve_widths=moved(style.curve_widths),
        curve_dashes=moved(style.curve_dashes),
    )

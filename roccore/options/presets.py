"""Figure sizes that have a name."""

from dataclasses import dataclass, replace

from roccore.i18n import N_
from roccore.settings import FigureStyle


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

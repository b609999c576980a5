"""What goes into an export, beyond what the analysis and its settings say."""

from dataclasses import dataclass

from roccore.settings import FigureStyle

SIZE_RANGE = (30, 1000)  # millimetres
DPI_RANGE = (50, 2400)
FONT_RANGE = (4, 48)  # points


@dataclass(frozen=True)
class ExportOptions:
    table: str = "thresholds"  # a key of `roccore.present.sections.TABLE_NAMES`
    thresholds: tuple[str, ...] = ()  # the rows of the threshold table, as typed; empty for all of them
    intervals: bool = False  # in the threshold table
    report_rows: bool = False
    report_folders: bool = False
    analyses: tuple[str, ...] = ()  # those of the project that a Word file holds, by name; empty for all
    protected: tuple[str, ...] = ()  # never replaced, like the analysis's own inputs


def pixel_size(style: FigureStyle, dpi: float | None = None) -> tuple[int, int]:
    per_mm = (dpi or style.dpi) / 25.4
    return round(style.width_mm * per_mm), round(style.height_mm * per_mm)

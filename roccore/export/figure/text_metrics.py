"""The size of a figure's text, in points and whatever the resolution, and its breaking into lines."""

import re
from dataclasses import dataclass
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from roccore.present.plot.figure import TEXT_SIZE

LEADING = 1.2  # from one line to the next, in font sizes


def printable(text: str) -> str:
    """Control characters have no shape, and XML cannot hold them."""
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", line) for line in text.splitlines())


@dataclass(frozen=True)
class Font:
    families: tuple[str, ...]
    size: float
    bold: bool = False

    @property
    def unit(self) -> float:
        """The points in one unit of a figure's description."""
        return self.size / TEXT_SIZE

    @property
    def properties(self) -> FontProperties:
        return FontProperties(family=list(self.families), size=self.size, weight="bold" if self.bold else "normal")

    def scaled(self, factor: float, *, bold: bool = False) -> "Font":
        return Font(self.families, self.size * factor, bold)

    def width(self, text: str) -> float:
        return max((_width(self, line) for line in printable(text).splitlines()), default=0.0)

    def height(self, text: str) -> float:
        return len(text.splitlines()) * self.size * LEADING

    def wrapped(self, text: str, width: float, max_lines: int = 6) -> str:
        """Broken at spaces, and inside a word only where that is too long by itself."""
        lines: list[str] = []
        for paragraph in printable(text).splitlines():
            while paragraph and len(lines) <= max_lines:
                cut = self._fitting(paragraph, width)
                lines.append(paragraph[:cut].rstrip())
                paragraph = paragraph[cut:].lstrip()
        return "\n".join(lines) if len(lines) <= max_lines else "\n".join(lines[:max_lines])[:-1] + "…"

    def _fitting(self, text: str, width: float) -> int:
        low, high = 1, min(len(text), 400)
        if high == len(text) and self.width(text) <= width:
            return high
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.width(text[:middle]) <= width else (low, middle - 1)
        breaks = [found.end() for found in re.finditer(r"[ _/,，、]", text[: low + 1]) if found.end() <= low + 1]
        best = max((end for end in breaks if end <= low or text[low] == " "), default=0)
        return best if best > low // 3 else low


@lru_cache(maxsize=4096)
def _width(font: Font, line: str) -> float:
    return text_to_path.get_text_width_height_descent(line, font.properties, ismath=False)[0] if line else 0.0

"""The part of a plot that is in sight, and lines thinned to its pixels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.present.plot.figure import Floats

Range = tuple[float, float]

TOLERANCE = 0.2  # how many device pixels a thinned line may stray
FEW_POINTS = 32  # a line this short is not worth thinning
FINEST_GRID = 4000


@dataclass(frozen=True)
class Viewport:
    """`width` and `height` are in a figure's units of size, each `density` device pixels long."""

    x: Range
    y: Range
    width: float
    height: float
    density: float = 1.0
    legend_rows: int = 6  # a longer legend stands beside the plot

    def across(self, x: Any) -> Any:
        """Units from the left edge."""
        return (x - self.x[0]) * (self.width / (self.x[1] - self.x[0]))

    def up(self, y: Any) -> Any:
        """Units from the bottom edge."""
        return (y - self.y[0]) * (self.height / (self.y[1] - self.y[0]))

    def at(self, across: float, up: float) -> tuple[float, float]:
        return (
            self.x[0] + across / self.width * (self.x[1] - self.x[0]),
            self.y[0] + up / self.height * (self.y[1] - self.y[0]),
        )

    def holds(self, x: Any, y: Any) -> Any:
        return (self.x[0] <= x) & (x <= self.x[1]) & (self.y[0] <= y) & (y <= self.y[1])

    @property
    def columns(self) -> Floats:
        """The position of every device pixel along x, from edge to edge."""
        return self._grid(self.x, self.width)

    @property
    def rows(self) -> Floats:
        return self._grid(self.y, self.height)

    def _grid(self, limits: Range, length: float) -> Floats:
        return np.linspace(*limits, min(FINEST_GRID, int(length * self.density) + 2))

    def thinned(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Fewer points that draw the same line here. Undefined points are left out."""
        defined = np.isfinite(x) & np.isfinite(y)
        x, y = x[defined], y[defined]
        inside = np.flatnonzero((self.x[0] <= x) & (x <= self.x[1]))
        if len(inside):
            near = slice(max(0, inside[0] - 1), inside[-1] + 2)
            x, y = x[near], y[near]
        if len(x) <= FEW_POINTS:
            return x, y
        kept = _corners((self.across(x) + 1j * self.up(y)) * self.density)
        return x[kept], y[kept]


def _corners(points: Any) -> Any:
    """Halve every stretch of a line, given as complex numbers, until each stays close to its chord."""
    kept = np.array([0, len(points) - 1])
    while True:
        lengths = np.diff(kept)
        offsets = points[:-1] - np.repeat(points[kept[:-1]], lengths)
        strays = distance_to_chord(offsets, np.repeat(np.diff(points[kept]), lengths))
        bent = np.maximum.reduceat(strays, kept[:-1]) > TOLERANCE
        if not bent.any():
            return kept
        kept = np.sort(np.concatenate((kept, (kept[:-1] + lengths // 2)[bent])))


def distance_to_chord(offsets: Any, chords: Any) -> Any:
    """From points to straight pieces that start at zero, all as complex numbers."""
    along = (offsets * chords.conj()).real / np.maximum(chords.real**2 + chords.imag**2, 1e-30)
    return np.abs(offsets - along.clip(0, 1) * chords)


def zoomed(shown: Range, limits: Range, factor: float, centre: float) -> Range:
    """`factor` times closer, with `centre` staying where it is for as long as the limits allow."""
    span = shown[1] - shown[0]
    whole = limits[1] - limits[0]
    wanted = min(whole, max(whole * 1e-6, span / factor))
    if wanted >= whole * (1 - 1e-9):
        return limits
    low = centre - (centre - shown[0]) * wanted / span
    return panned((low, low + wanted), limits, 0)


def panned(shown: Range, limits: Range, shift: float) -> Range:
    shift = max(limits[0] - shown[0], min(limits[1] - shown[1], shift))
    return shown[0] + shift, shown[1] + shift

"""Axes' scales: where a value lies, and which values get a tick."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roccore.present.plot.figure import Floats, Tick
from roccore.present.plot.label_placement import shortened, text_width
from roccore.present.plot.viewport import Range

Mapping = Callable[[Any], Any]

GUTTER = 0.075  # how far beyond the rest, as a share of the axis, the values lie that a scale cannot place
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _same(values: Any) -> Any:
    return values


@dataclass(frozen=True)
class Scale:
    """Ordinary values lie from position `low` to `high`.

    `below` and `above` name what `forward` sends to infinity, such as 0 on a logarithmic axis. It gets a place of
    its own just past that end, so that no point of a curve is lost.
    """

    low: float = 0.0
    high: float = 1.0
    forward: Mapping = _same
    inverse: Mapping = _same
    below: str = ""
    above: str = ""
    preferred_ticks: Sequence[float] = ()  # values for ticks, best first; none on a linear scale
    words: Sequence[str] = ()  # the names of the values 0, 1, …
    whole: bool = False  # only whole numbers get ticks
    margin: float = 0.012
    percent: bool = False  # the values are shares, and their ticks are written out of 100

    @property
    def ends(self) -> Range:
        gutter = GUTTER * (self.high - self.low)
        return self.low - gutter * bool(self.below), self.high + gutter * bool(self.above)

    @property
    def limits(self) -> Range:
        low, high = self.ends
        margin = self.margin * (self.high - self.low)
        return low - margin, high + margin

    def place(self, values: ArrayLike) -> Floats:
        """Values beyond an end without a place of its own lie at the limit."""
        with np.errstate(all="ignore"):
            positions: Floats = self.forward(np.asarray(values, np.float64))
        ends, limits = self.ends, self.limits
        return np.minimum(
            np.maximum(positions, (ends if self.below else limits)[0]), (ends if self.above else limits)[1]
        )

    def value(self, positions: ArrayLike) -> Floats:
        with np.errstate(all="ignore"):
            values: Floats = self.inverse(np.asarray(positions, np.float64))
        return values

    def ticks(self, shown: Range, length: float, *, vertical: bool = False) -> list[Tick]:
        """Ticks whose texts keep clear of each other on an axis of this length."""
        per_position, factor = length / (shown[1] - shown[0]), 100 if self.percent else 1

        def room(tick: Tick) -> float:
            return 26 if vertical else text_width(tick.text) + 8

        def clear(a: Tick, b: Tick) -> bool:
            return abs(a.position - b.position) * per_position >= (room(a) + room(b)) / 2

        chosen: list[Tick] = []

        def offer(ticks: Iterable[Tick]) -> None:
            for tick in ticks:
                if shown[0] <= tick.position <= shown[1] and all(clear(tick, other) for other in chosen):
                    chosen.append(tick)

        names = self.below, "100" if self.percent and self.above == "1" else self.above
        offer(Tick(end, name) for end, name in zip(self.ends, names, strict=True) if name)
        slack = 1e-9 * (self.high - self.low)
        inner = (
            max(shown[0], self.low - slack) if self.below else shown[0],
            min(shown[1], self.high + slack) if self.above else shown[1],
        )
        if self.words:
            each = max(70.0, per_position * float(np.ptp(self.place([0, 1]))) - 14)
            offer(self._at(range(len(self.words)), [shortened(word, each) for word in self.words], inner))
        else:
            offer(
                self._at(
                    self.preferred_ticks, map(_percent if self.percent else round_number, self.preferred_ticks), inner
                )
            )
            if len(chosen) < 4 and not (self.preferred_ticks and len(chosen) == 3 and shown == self.limits):
                low, high = self.value(inner).tolist()
                values, texts = even_steps(low * factor, high * factor, length, vertical=vertical, whole=self.whole)
                offer(self._at([value / factor for value in values], texts, inner))
        return sorted(chosen, key=lambda tick: tick.position)

    def printed_ticks(self, shown: Range, length: float, *, vertical: bool = False) -> list[Tick]:
        """For a file: a plain axis from 0 to 1 has the same steps across and up, at any size."""
        if self.forward is not _same or (self.low, self.high) != (0, 1) or shown != self.limits:
            return self.ticks(shown, length, vertical=vertical)
        values = np.linspace(0, 1, 6 if length >= 150 else 3).tolist()
        return [Tick(value, _percent(value) if self.percent else f"{value:.1f}") for value in values]

    def _at(self, values: Iterable[float], texts: Iterable[str], within: Range) -> list[Tick]:
        positions = self.place(list(values)).tolist()
        return [
            Tick(position, text)
            for position, text in zip(positions, texts, strict=True)
            if within[0] <= position <= within[1] and position not in self.limits
        ]


def even_steps(
    low: float, high: float, length: float, *, vertical: bool = False, whole: bool = False
) -> tuple[list[float], list[str]]:
    """Round values at equal steps, as many as read easily, and their texts."""
    span, size = high - low, max(abs(low), abs(high))
    if not (1e-300 < span < math.inf and span > size * 1e-14):
        return [low, high], [_minus(repr(low)), _minus(repr(high))]
    least = max(span * min(0.25, max(40 if vertical else 62, length / 9) / length), whole)
    power = 10.0 ** math.floor(math.log10(least))
    for step in (power * factor for factor in (1, 2, 5, 10, 20, 50) if power * factor >= least):
        values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
        decimals = -math.floor(math.log10(step) + 1e-9)
        if size >= 1e9 or size < 1e-4:
            texts = [round_number(float(f"{value:.14g}")) for value in values]
        else:
            texts = [_minus(f"{value:,.{max(0, decimals)}f}") for value in values]
        if vertical or step / span * length >= max(map(text_width, texts), default=0) + 12:
            break
    return values, texts


def round_number(value: float) -> str:
    if 0 < 1 - value < 5e-5 and value == 1 - (rest := 10.0 ** round(math.log10(1 - value))):
        return "1−" + round_number(rest)
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        return _minus(f"{value:,.14g}")
    digits, exponent = f"{value:.13e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    factor = digits[:-1] if digits in ("1", "-1") else digits + "×"
    return _minus(factor) + "10" + str(int(exponent)).translate(_SUPERSCRIPTS)


def _percent(share: float) -> str:
    return round_number(float(f"{100 * share:.13g}"))


def _minus(text: str) -> str:
    return text.replace("-", "−")


def _decades(smallest: float) -> int:
    return max(1, math.ceil(-math.log10(smallest) - 1e-9))


def logarithmic(smallest: float, factors: Sequence[int] = (1, 5, 2)) -> Scale:
    """For rates from `smallest` to 1, and 0. Ticks are at these multiples of the powers of ten."""
    decades = _decades(smallest)
    preferred_ticks = [factor / 10**power for factor in factors for power in range(factor > 1, decades + 1)]
    return Scale(
        min(-1, math.log10(smallest)), 0.0, np.log10, lambda x: 10.0**x, below="0", preferred_ticks=preferred_ticks
    )


def two_tailed(forward: Mapping, inverse: Mapping, nearest_zero: float, nearest_one: float) -> Scale:
    """For shares that come this near to 0 and to 1, on a scale that opens out both ends."""
    lower, upper = _decades(nearest_zero), min(15, _decades(nearest_one))
    stride = max(1, round((lower + upper) / 8))
    powers = sorted(range(1, max(lower, upper) + 1), key=lambda power: power % stride > 0)
    tails = [tail for power in powers for tail in (10.0**-power, 1 - 10.0**-power) if 0 < tail < 1]
    low, high = forward(np.array([10.0**-lower, 1 - 10.0**-upper])).tolist()
    preferred_ticks = [0.5, *tails, 0.2, 0.8, 0.05, 0.95, 0.02, 0.98]
    return Scale(low, high, forward, inverse, below="0", above="1", preferred_ticks=preferred_ticks)


def normal_deviates(smallest: float) -> Scale:
    """For rates from `smallest` to 1 − `smallest`, and 0 and 1. The standard library spares the window scipy."""
    from statistics import NormalDist

    quantile = NormalDist().inv_cdf

    def deviate(rate: float) -> float:
        return -math.inf if rate <= 0 else math.inf if rate >= 1 else quantile(rate)

    def rate(deviate: float) -> float:
        return math.erfc(-deviate / math.sqrt(2)) / 2

    return two_tailed(_elementwise(deviate), _elementwise(rate), smallest, smallest)


def _elementwise(function: Callable[[float], float]) -> Mapping:
    return lambda values: np.fromiter(map(function, values.ravel().tolist()), float).reshape(values.shape)

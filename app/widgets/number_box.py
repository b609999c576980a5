"""A box for one number."""

from bisect import bisect_left, bisect_right

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox

_DECIMALS = 12
_FRACTIONS = [float(f"{digit}e{power}") for power in range(-7, 0) for digit in (1, 2, 5)]
_LARGE = [digits * 10**power for power in range(1, 11) for digits in (10, 15, 20, 25, *range(30, 100, 10))]
_ROUND_NUMBERS = [0, *_FRACTIONS, *range(1, 20), *range(20, 100, 5), *_LARGE]
_ROUND_PERCENTAGES = [0, *_FRACTIONS, *range(1, 100), *(round(100 - each, 7) for each in reversed(_FRACTIONS)), 100]


class NumberBox(QDoubleSpinBox):
    """Shows no needless zeros and takes either decimal mark. With `percent`, 0.05 reads as 5%.

    Unless it is given a single step, its arrows go through round numbers, so that 0.1%, 99.9% and 500 are all a few
    clicks away. `entered` fires for the user's changes only.
    """

    entered = Signal(float)

    def __init__(self, name: str, low: float, high: float, *, percent: bool = False, whole: bool = False) -> None:
        super().__init__()
        self._scale = 100 if percent else 1
        self.setAccessibleName(name)
        self.setLocale(QLocale.c())
        self.setDecimals(0 if whole else _DECIMALS)
        self.setRange(low * self._scale, high * self._scale)
        self.setSuffix("%" if percent else "")
        self.setSingleStep(0)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(86)
        self.valueChanged.connect(self._on_changed)

    @property
    def number(self) -> float:
        return float(f"{self.value() / self._scale:.{_DECIMALS}g}")

    def show_number(self, number: float) -> None:
        if number != self.number:
            self.blockSignals(True)
            self.setValue(number * self._scale)
            self.blockSignals(False)

    def stepBy(self, steps: int) -> None:
        if self.singleStep():
            super().stepBy(steps)
            return
        self.interpretText()
        stops, value = _ROUND_NUMBERS if self._scale == 1 else _ROUND_PERCENTAGES, round(self.value(), 9)
        place = bisect_right(stops, value) - 1 if steps > 0 else bisect_left(stops, value)
        self.setValue(stops[min(max(place + steps, 0), len(stops) - 1)])

    def textFromValue(self, value: float) -> str:
        return f"{value:.{_DECIMALS}f}".rstrip("0").rstrip(".")

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(text.replace(",", "."))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the analysis

    def _on_changed(self) -> None:
        self.entered.emit(self.number)

"""A box for one number."""

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox

_DECIMALS = 12


class NumberBox(QDoubleSpinBox):
    """Shows no needless zeros and takes either decimal mark. With `percent`, 0.05 reads as 5%.

    `entered` fires for the user's changes only.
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

"""Light and dark looks, from the same palettes that figures use."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from roccore.i18n import N_
from roccore.present.plot.palette import DARK, LIGHT, Palette
from roccore.resources import resource

_SMALLEST_POINTS = 9.75  # 13 pixels; a larger system font is kept
CHOICES = {"system": N_("Follow the system"), "light": N_("Light"), "dark": N_("Dark")}


class Theme(QObject):
    """Widgets that paint themselves read `theme.palette` when they paint, and repaint on `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = "system"
        self.palette: Palette = LIGHT
        self._applied = False

    def choose(self, choice: str) -> None:
        self.choice = choice
        if not self._applied:
            QApplication.setStyle("Fusion")
            font = QApplication.font()
            font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS))
            QApplication.setFont(font)
            QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        palette = DARK if self.choice == "dark" or (self.choice == "system" and system_is_dark) else LIGHT
        if self._applied and palette is self.palette:
            return
        self.palette, self._applied = palette, True
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_qt_palette(palette))
        sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
        application.setStyleSheet(sheet.substitute(asdict(palette), icons=resource("icons").as_posix()))
        self.changed.emit()


def _qt_palette(palette: Palette) -> QPalette:
    role = QPalette.ColorRole
    colours = QPalette(QColor(palette.panel), QColor(palette.panel))
    for roles, colour in (
        ((role.Base, role.Button, role.ToolTipBase, role.HighlightedText), palette.paper),
        ((role.Window, role.AlternateBase), palette.panel),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), palette.ink),
        ((role.Highlight, role.Link, role.Accent), palette.accent),
        ((role.PlaceholderText,), palette.muted),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.muted))
    return colours


theme = Theme()

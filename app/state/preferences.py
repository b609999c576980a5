"""What the app remembers between runs about itself, as opposed to an analysis."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QLocale, QSettings, QStandardPaths

from roccore.i18n import LANGUAGES

_RECENT_FILES = 8
_HOME = "ROC_EXPLORER_HOME"  # a folder to use instead of the user's own, on every system


def data_folder() -> Path:
    if home := os.environ.get(_HOME):
        return Path(home)
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "roc-explorer")


def _store() -> QSettings:
    if home := os.environ.get(_HOME):
        return QSettings(str(Path(home, "roc-explorer.ini")), QSettings.Format.IniFormat)
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "roc-explorer", "roc-explorer")


def text(key: str, default: str = "") -> str:
    return str(_store().value(key, default))


def texts(key: str) -> list[str]:
    value = _store().value(key, [], list)
    return [str(each) for each in value] if isinstance(value, list) else []


def state(key: str) -> QByteArray:
    value = _store().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def remember(key: str, value: str | list[str] | QByteArray) -> None:
    _store().setValue(key, value)


def recent_files() -> list[str]:
    return texts("recent")


def add_recent_file(path: str) -> None:
    remember("recent", [path, *(other for other in recent_files() if other != path)][:_RECENT_FILES])


def last_folder() -> str:
    recent = recent_files()
    return str(Path(recent[0]).parent) if recent else ""


def language() -> str:
    """The language that the user chose, or else the first of the system's that there is a catalogue for."""
    chosen = text("language")
    if chosen in LANGUAGES:
        return chosen
    spoken = (tag.split("-")[0] for tag in QLocale.system().uiLanguages())
    return next((code for each in spoken for code in LANGUAGES if code.split("_")[0] == each), "en")

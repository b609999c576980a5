"""Asking where to save: a sensible name, in the folder last used or else beside the data."""

import re
from pathlib import Path

from PySide6.QtCore import QDir
from PySide6.QtWidgets import QFileDialog, QWidget

from app.state import preferences
from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.export import FORMATS
from roccore.i18n import _
from roccore.resources import resource

_FOLDER_KEY = "export/folder"
_DATA_KEY = "export/data"


def suggested_path(analysis: Analysis, what: str, ending: str) -> Path:
    """Such as "clinic-roc.png"."""
    data = analysis.active.dataset.source.file.path
    stem = Path(data.removesuffix(".gz")).stem if data else _("pasted")
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", f"{stem[:60]}-{what}" if what else stem[:60]) + ending
    folder = preferences.text(_FOLDER_KEY)
    if not (folder and preferences.text(_DATA_KEY) == data and Path(folder).is_dir()):
        folder = str(Path(data).parent) if data and not _is_sample(data) else QDir.homePath()
    return Path(folder, name)


def remember_folder(analysis: Analysis, path: Path) -> None:
    preferences.remember(_FOLDER_KEY, str(path.parent))
    preferences.remember(_DATA_KEY, analysis.active.dataset.source.file.path)


def save_dialog(parent: QWidget, title: str, suggestion: Path) -> QFileDialog:
    ending = suggestion.suffix
    dialog = QFileDialog(parent, title, str(suggestion.parent), f"{_(FORMATS[ending].name)} (*{ending})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(ending)
    dialog.selectFile(suggestion.name)
    return dialog


def with_ending(chosen: str, ending: str) -> Path:
    """A name such as "cut-off 0.5" gets the ending too. Another ending of the same kind of export is respected."""
    path = Path(chosen)
    typed = FORMATS.get(path.suffix.lower())
    if typed and typed.kind == FORMATS[ending].kind:
        return path
    path = path.with_name(path.name + ending)
    if path.exists():  # the save dialog has not asked about this name
        raise InputError(_("“{name}” already exists. To replace it, type its whole name.").format(name=path.name))
    return path


def _is_sample(path: str) -> bool:
    return Path(path).is_relative_to(resource())

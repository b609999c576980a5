"""The file dialog for opening data and projects."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFileDialog, QWidget

from app import widgets
from app.state import preferences
from roccore.data.readers import FORMATS
from roccore.i18n import _
from roccore.settings import PROJECT_ENDING


def ask_for_files(parent: QWidget, title: str, chosen: Callable[[list[str]], object], *, several: bool = True) -> None:
    def patterns(endings: Sequence[str]) -> str:
        return " ".join(f"*{ending}" for ending in endings)

    known = patterns([*(ending for each in FORMATS for ending in each.endings), PROJECT_ENDING])
    dialog = QFileDialog(parent, title, preferences.last_folder())
    dialog.setNameFilters(
        [
            _("Data and projects") + f" ({known})",
            *(f"{_(each.name)} ({patterns(each.endings)})" for each in FORMATS),
            _("All files") + " (*)",
        ]
    )
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    dialog.filesSelected.connect(chosen)
    widgets.ask(dialog)

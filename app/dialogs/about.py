"""What this is, and under which terms."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from app import widgets
from roccore.i18n import _
from roccore.resources import resource
from roccore.version import PRODUCT, VERSION


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("About ROC Explorer"))
        logo = widgets.label()
        logo.setPixmap(QIcon(str(resource("icons", "roc-explorer.svg"))).pixmap(64))
        paragraphs = (
            _("Everything is worked out on this computer. No data leaves it."),
            _("Free software under the MIT licence. It uses Qt through PySide6, under the LGPL version 3."),
            _("The Chinese translation was made by a language model and has not been reviewed by a person."),
        )
        text = widgets.label("\n\n".join(paragraphs), wrap=True)
        text.setFixedWidth(380)
        buttons = widgets.row(None, widgets.button(_("Close"), self.reject))
        words = widgets.column(widgets.label(f"{PRODUCT} {VERSION}", "title"), text, buttons, spacing=12)
        layout = widgets.row(widgets.column(logo, None), words, spacing=20)
        layout.setContentsMargins(20, 20, 20, 16)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

"""The project's analyses: the menu that lists them, and its button beside the file's name."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QMenu, QPushButton, QWidget

from app import widgets
from app.state.session import Session
from roccore.analysis import named
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Settings

_NAME_WIDTH = 96


class NameDialog(QDialog):
    """A name that cannot be used is explained as it is typed."""

    def __init__(
        self, session: Session, parent: QWidget, title: str, name: str, change: Callable[[Settings, str], Settings]
    ) -> None:
        super().__init__(parent)
        self._session, self._change = session, change
        self.setWindowTitle(title)
        self.name = QLineEdit(name, maxLength=named.MAX_NAME)
        self.name.setAccessibleName(_("Name"))
        self.name.selectAll()
        self.name.textChanged.connect(self._check)
        self.problem = widgets.label(role="small", wrap=True)
        self.ok = widgets.button(_("OK"), self.accept)
        self.ok.setDefault(True)
        buttons = widgets.row(None, widgets.button(_("Cancel"), self.reject), self.ok)
        layout = widgets.column(widgets.label(_("Name"), "muted"), self.name, self.problem, None, buttons, spacing=6)
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        self.resize(380, 150)
        self.accepted.connect(lambda: session.edit(lambda settings: change(settings, self.name.text())))

    def _check(self, name: str) -> None:
        self.problem.clear()
        try:
            self._change(self._session.settings, name)
        except InputError as error:
            self.problem.setText(str(error))
        self.ok.setEnabled(not self.problem.text())


def fill_menu(session: Session, window: QWidget, menu: QMenu) -> None:
    settings = session.settings
    names = named.names(settings)
    own = names[settings.place]
    for name in names if settings.others else ():
        action = menu.addAction(widgets.literal(name), partial(session.revisit, partial(named.switched, name=name)))
        action.setCheckable(True)
        action.setChecked(name == own)
    menu.addSeparator()

    def ask(title: str, name: str, change: Callable[[Settings, str], Settings]) -> None:
        widgets.ask(NameDialog(session, window, title, name, change))

    menu.addAction(
        _("Duplicate…"), partial(ask, _("Duplicate analysis"), named.unused_name(settings), named.duplicated)
    )
    menu.addAction(_("Rename…"), partial(ask, _("Rename analysis"), own, named.renamed))
    delete = menu.addAction(_("Delete"), partial(session.revisit, partial(named.deleted, name=own)))
    delete.setEnabled(bool(settings.others))


class AnalysisButton(QPushButton):
    """Hidden until there is a name to show. The menu bar has the same menu."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "link")
        self.setProperty("quiet", True)
        self.setStyleSheet("QPushButton { padding-right: 13px; } QPushButton::menu-indicator { right: 1px; }")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(_("Analyses"))
        menu = QMenu(self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill_menu(session, self.window(), menu))
        self.setMenu(menu)

    def show_settings(self, settings: Settings) -> None:
        short = self.fontMetrics().elidedText(settings.name, Qt.TextElideMode.ElideRight, _NAME_WIDTH)
        self.setText(widgets.literal(short))
        self.setToolTip(widgets.tooltip(settings.name))
        self.setVisible(bool(settings.name))

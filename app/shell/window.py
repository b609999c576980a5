"""The main window: it assembles the parts and opens the dialogs."""

import sys
import traceback
from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QGuiApplication, QStatusTipEvent
from PySide6.QtWidgets import QDialog, QFrame, QMainWindow, QMenuBar

from app import widgets
from app.shell import language
from app.shell.actions import Actions
from app.shell.banners import BannerOverlay
from app.shell.clipboard import Copier
from app.shell.messages import Messages
from app.shell.opener import Opener, local_paths
from app.shell.outdated_bar import OutdatedBar
from app.shell.repainting import LateRepaint
from app.shell.shortcuts import ShortcutFilter
from app.shell.status_bar import StatusBar
from app.shell.tab_order import move_focus
from app.shell.theme import theme
from app.shell.welcome import Welcome
from app.shell.workspace import Workspace
from app.state import preferences
from app.state.leftovers import Leftovers
from app.state.session import Session
from app.widgets.pending_edits import abandon_typing
from roccore.errors import InputError
from roccore.i18n import _
from roccore.version import PRODUCT

_FIRST_SIZE = QSize(1360, 860)
_FRAME = QSize(8, 40)  # the title bar and borders, whose size is not known until the window shows


class MainWindow(QMainWindow):
    session: Session
    opener: Opener
    copier: Copier
    workspace: Workspace
    commands: Actions

    def __init__(self, session: Session | None = None) -> None:
        """A `session` may already be reading its first file."""
        super().__init__()
        self.session = session or Session()
        self.session.setParent(self)
        self.opener = Opener(self.session, self)
        self.copier = Copier(self.session)
        self.setAcceptDrops(True)
        ShortcutFilter(self)
        Leftovers(self.session)
        self._late_repaint = LateRepaint(self)
        self.session.changed.connect(self._late_repaint.postpone)
        self._build()

        self.session.changed.connect(self._show_page)
        self.session.opened.connect(self._focus_plot)
        self.session.jobs.refused.connect(self._show_refusal)
        self.session.jobs.crashed.connect(self.show_crash)
        self.opener.projects.changed.connect(self._show_title)
        if not self.restoreGeometry(preferences.state("geometry")):
            self.resize((self.screen().availableSize() - _FRAME).boundedTo(_FIRST_SIZE))

    def _build(self) -> None:
        """Make every widget that has text. A change of language calls it again."""
        self.messages = Messages(self.session)
        self.outdated = OutdatedBar(self.session)
        self.outdated.changed.connect(self._show_title)
        self.welcome = Welcome(self.opener, self.show_plan)
        centre = QFrame()
        centre.setProperty("role", "paper")
        self.setCentralWidget(centre)  # first: a widget that gets a new parent has all its children styled again
        self.workspace = Workspace(self.session, centre)
        self.status = StatusBar(self.session)
        self.status.addPermanentWidget(self.outdated.stop_following)
        centre.setLayout(widgets.column(self.welcome, self.workspace, spacing=0))
        BannerOverlay(centre, self.workspace.plots, self.outdated, self.messages)
        self.workspace.hide()
        self.setStatusBar(self.status)
        self.commands = Actions(self, self)
        self.setMenuWidget(self.commands.bar)
        self.opener.refused.connect(self.messages.show_problem)
        for noticed in (self.opener.projects.noticed, self.session.noticed):
            noticed.connect(self.messages.show_notice)
        self.workspace.sources.options_wanted.connect(self.opener.show_options)
        self.workspace.drawer.tab_opened.connect(self._late_repaint.postpone)
        self.opener.explained.connect(self.messages.mark_read)
        for part in (self.workspace, self.copier, self.opener.projects):
            part.told.connect(self.status.tell)
        self.status.account_wanted.connect(self.show_account)
        self._show_page()

    def menuBar(self) -> QMenuBar:
        """Qt's own would replace the row that the menus share with the buttons."""
        return self.commands.menu_bar

    def show_options(self) -> None:
        if self.session.analysis:
            self.opener.show_options(self.session.analysis.active.key.source)

    def show_export(self, page: str) -> None:
        from app.dialogs.export.dialog import ExportDialog

        dialog = ExportDialog(self.session, self, page=page)
        dialog.exported.connect(self.status.tell)
        dialog.open()

    def show_export_again(self) -> None:
        from app.dialogs.export.again import ExportAgainDialog

        dialog = ExportAgainDialog(self.session, self.opener.projects.folder, self)
        dialog.exported.connect(self.status.tell)
        widgets.ask(dialog)

    def show_account(self) -> None:
        from app.dialogs.account import AccountDialog

        self._show_modeless(AccountDialog, lambda: AccountDialog(self.session, self))

    def show_manual(self) -> None:
        from app.dialogs.manual import ManualDialog

        self._show_modeless(ManualDialog, lambda: ManualDialog(self))

    def show_plan(self) -> None:
        from app.dialogs.plan import PlanDialog

        self._show_modeless(PlanDialog, lambda: PlanDialog(self))

    def show_about(self) -> None:
        from app.dialogs.about import AboutDialog

        self._show_modeless(AboutDialog, lambda: AboutDialog(self))

    def cancel(self) -> None:
        """Esc stops the work in progress. With none, it drops what was being typed and goes back to the plot."""
        if self.session.jobs.foreground:
            self.session.cancel()
        elif self.session.analysis:
            abandon_typing()
            self._focus_plot()

    def choose_theme(self, choice: str) -> None:
        preferences.remember("theme", choice)
        theme.choose(choice)

    def choose_language(self, code: str) -> None:
        preferences.remember("language", code)
        language.speak(code)
        QTimer.singleShot(0, self, self._rebuild)  # not while the menu that asked is still in use

    def show_crash(self, error: BaseException) -> None:
        sys.__excepthook__(type(error), error, error.__traceback__)
        details = "".join(traceback.format_exception(error))
        text = _("Something went wrong inside ROC Explorer ({error}). Your analysis is unchanged.")
        self.messages.show_problem(
            text.format(error=f"{type(error).__name__}: {error}"[:200]),
            (_("Copy details"), lambda: QGuiApplication.clipboard().setText(details)),
        )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QStatusTipEvent):
            self.status.show_tip(event.tip())
            return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            event.acceptProposedAction()
            widgets.restyle(self.welcome.drop, over=True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        widgets.restyle(self.welcome.drop, over=False)

    def dropEvent(self, event: QDropEvent) -> None:
        widgets.restyle(self.welcome.drop, over=False)
        event.setDropAction(Qt.DropAction.CopyAction)  # on a move, the file manager would delete the file
        event.accept()
        paths = local_paths(event.mimeData())
        QTimer.singleShot(0, self, lambda: self.opener.open_paths(paths))  # a question must not hold up the drag

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.opener.projects.confirm_discard():
            event.ignore()
            return
        preferences.remember("geometry", self.saveGeometry())
        self.workspace.remember_layout()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.outdated.stop()
        self.opener.projects.close()
        self.session.jobs.shut_down()

    def _show_modeless(self, kind: type[QDialog], make: Callable[[], QDialog]) -> None:
        dialog = next((each for each in self.findChildren(kind) if each.isVisible()), None) or make()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()
        dialog.raise_()

    def _rebuild(self) -> None:
        self.outdated.stop()
        self.session.jobs.cancel_background()
        self.opener.projects.resume()
        self.workspace.remember_layout()
        self.commands.deleteLater()
        self._build()
        if self.session.analysis:
            self.session.reload()  # the notices were worded when the files were read

    def _show_page(self) -> None:
        leaving, coming = (self.welcome, self.workspace) if self.session.analysis else (self.workspace, self.welcome)
        leaving.hide()  # first, or the window would grow to hold both
        coming.setVisible(bool(self.session.analysis) or not self.session.opening)  # no welcome at a launch with a file
        self._show_title()

    def _show_title(self) -> None:
        analysis, projects = self.session.analysis, self.opener.projects
        names = ", ".join(dataset.name for dataset in analysis.datasets) if analysis else ""
        name = (projects.path.name if projects.path else names).replace("[*]", "[*][*]")
        if self.outdated.names:
            name = _("{name} (old results)").format(name=name)
        self.setWindowTitle(f"{name}[*] – {PRODUCT}" if analysis else f"{PRODUCT}[*]")
        self.setWindowModified(bool(projects.path and projects.modified))

    def _focus_plot(self) -> None:
        self.workspace.plots.setFocus()

    def _show_refusal(self, error: InputError) -> None:
        self.messages.show_problem(str(error))

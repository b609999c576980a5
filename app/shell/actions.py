"""The table of commands, with their shortcuts and menus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFrame, QMenu, QMenuBar, QPushButton

from app import widgets
from app.panels.question import analyses
from app.shell.clipboard import Copier
from app.shell.opener import Opener
from app.shell.theme import CHOICES, theme
from app.shell.workspace import Workspace
from app.state import preferences
from app.state.session import Session
from app.widgets.pending_edits import finish_typing
from roccore.analysis import edits
from roccore.export.tables.text import operating_point
from roccore.i18n import LANGUAGES, N_, _, language
from roccore.present.sections import TABLES, table_name
from roccore.present.views import VIEWS

Key = QKeySequence.StandardKey
# Ctrl+1 to Ctrl+9. A view that comes and goes has no number, so that the others keep theirs.
NUMBERED_VIEWS = [key for key, view in VIEWS.items() if view.scene and view.always_listed][:9]


class Window(Protocol):
    """What the commands use of the main window."""

    session: Session
    opener: Opener
    copier: Copier
    workspace: Workspace

    def show_options(self) -> None: ...
    def show_export(self, page: str) -> None: ...
    def show_export_again(self) -> None: ...
    def show_account(self) -> None: ...
    def show_plan(self) -> None: ...
    def show_manual(self) -> None: ...
    def show_about(self) -> None: ...
    def choose_theme(self, choice: str) -> None: ...
    def choose_language(self, code: str) -> None: ...
    def cancel(self) -> None: ...
    def close(self) -> bool: ...


def _always(session: Session) -> bool:
    return True


def _with_data(session: Session) -> bool:
    return session.analysis is not None


def _has_exports(session: Session) -> bool:
    return any(each.exports for each in (session.settings, *session.settings.others))


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[Window], object]
    shortcuts: tuple[Key | str, ...] = ()
    enabled: Callable[[Session], bool] = _with_data
    role: QAction.MenuRole = QAction.MenuRole.NoRole
    commits_typing: bool = True  # text that is being typed is entered first


COMMANDS = {
    "open": Command(N_("Open…"), lambda w: w.opener.choose_files(), (Key.Open,), _always),
    "open-folder": Command(N_("Open a folder of parts…"), lambda w: w.opener.choose_folder(), (), _always),
    "add": Command(N_("Add files to compare…"), lambda w: w.opener.choose_more_files(), ("Ctrl+Shift+O",)),
    "options": Command(N_("Columns and layout…"), lambda w: w.show_options(), ("Ctrl+I",)),
    "reload": Command(N_("Read the files again"), lambda w: w.session.reload(), (Key.Refresh,)),
    "save": Command(N_("Save project"), lambda w: w.opener.projects.save(), (Key.Save,)),
    "save-as": Command(N_("Save project as…"), lambda w: w.opener.projects.save_as(), ("Ctrl+Shift+S",)),
    "export": Command(N_("Export…"), lambda w: w.show_export("figure"), ("Ctrl+E",)),
    "export-table": Command(N_("Export a table…"), lambda w: w.show_export("table"), ("Ctrl+Shift+E",)),
    "report": Command(N_("Report…"), lambda w: w.show_export("report"), ("Ctrl+Shift+R",)),
    "word": Command(N_("Export to Word…"), lambda w: w.show_export("word")),
    "export-again": Command(N_("Export all again…"), lambda w: w.show_export_again(), (), _has_exports),
    "close": Command(N_("Close"), lambda w: w.opener.close(), (Key.Close,)),
    "quit": Command(N_("Quit"), lambda w: w.close(), ("Ctrl+Q",), _always, QAction.MenuRole.QuitRole),
    "undo": Command(N_("Undo"), lambda w: w.session.undo(), (Key.Undo,), lambda session: session.can_undo),
    "redo": Command(N_("Redo"), lambda w: w.session.redo(), (Key.Redo, "Ctrl+Y"), lambda session: session.can_redo),
    "copy": Command(N_("Copy the operating point"), lambda w: w.copier.text(operating_point), (Key.Copy,)),
    "copy-figure": Command(N_("Copy the figure"), lambda w: w.copier.figure(), ("Ctrl+Shift+C",)),
    "copy-python": Command(N_("Copy as Python"), lambda w: w.copier.python()),
    "copy-command": Command(N_("Copy as command"), lambda w: w.copier.command()),
    "paste": Command(N_("Paste cells"), lambda w: w.opener.paste(), (Key.Paste,), _always),
    "type": Command(N_("Type a threshold"), lambda w: w.workspace.readout.start_typing(), ("Ctrl+T",)),
    "pin": Command(N_("Pin this threshold"), lambda w: w.workspace.pin(), ("Ctrl+D",)),
    "cancel": Command(
        N_("Cancel the work in progress"), lambda w: w.cancel(), (Key.Cancel,), _always, commits_typing=False
    ),
    "zoom-in": Command(N_("Zoom in"), lambda w: w.workspace.plots.zoom(2), (Key.ZoomIn, "Ctrl+=")),
    "zoom-out": Command(N_("Zoom out"), lambda w: w.workspace.plots.zoom(0.5), (Key.ZoomOut,)),
    "zoom-reset": Command(N_("Reset zoom"), lambda w: w.workspace.plots.reset_zoom(), ("Ctrl+0",)),
    "drawer": Command(N_("Show or hide the tables"), lambda w: w.workspace.toggle_drawer(), ("Ctrl+J",)),
    "next-tab": Command(N_("Next table"), lambda w: w.workspace.drawer.step(1), ("Ctrl+PgDown",)),
    "previous-tab": Command(N_("Previous table"), lambda w: w.workspace.drawer.step(-1), ("Ctrl+PgUp",)),
    "rows": Command(N_("Rows behind the counts"), lambda w: w.workspace.toggle_rows(), ("Ctrl+L",)),
    "account": Command(N_("Account of rows…"), lambda w: w.show_account()),
    "plan": Command(N_("Plan a study…"), lambda w: w.show_plan(), (), _always),
    "manual": Command(N_("Manual"), lambda w: w.show_manual(), (Key.HelpContents,), _always),
    "about": Command(N_("About ROC Explorer"), lambda w: w.show_about(), (), _always, QAction.MenuRole.AboutRole),
}

_COPIES = "copy rule table copy-figure copy-python copy-command"
# "|" is a separator. A key that is not in `COMMANDS` is a submenu or a list that `Actions` fills.
MENUS = {
    N_("&File"): (
        "open recent open-folder add | options reload | analyses save save-as | "
        "export export-table report word export-again | close quit"
    ),
    N_("&Edit"): f"undo redo | {_COPIES} paste | type pin | cancel",
    N_("&Analyse"): "sections",
    N_("&View"): "views | zoom-in zoom-out zoom-reset | drawer next-tab previous-tab rows account | theme language",
    N_("&Help"): "manual about",
}


class Actions(QObject):
    """Makes `bar`, the row of menus and buttons, and keeps it up to date. On macOS the menus go to the system's bar."""

    def __init__(self, window: Window, parent: QObject) -> None:
        super().__init__(parent)
        self._window = window
        self.menu_bar = QMenuBar()
        self.by_key = {key: self._action(command) for key, command in COMMANDS.items()}
        self.submenus = {
            "recent": self._submenu(_("Open recent"), self._fill_recent),
            "analyses": self._submenu(_("Analyses"), self._fill_analyses),
            "rule": self._submenu(_("Copy the rule"), self._fill_rules),
            "table": self._submenu(_("Copy a table"), self._fill_tables),
            "theme": self._submenu(_("Theme"), self._fill_themes),
            "language": self._submenu(_("Language"), self._fill_languages),
        }
        self._views = self._view_actions()
        for title, keys in MENUS.items():
            self._fill(self.menu_bar.addMenu(_(title)), keys)
        self.buttons = {
            key: widgets.button(self.by_key[key].text(), self.by_key[key].trigger, role)
            for key, role in (("open", ""), ("export", "primary"))
        }
        self.copies = QPushButton(_("Copy"))
        self.copies.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.copies.setProperty("drops", True)
        self.copies.setMenu(self._fill(QMenu(self.copies), _COPIES))
        layout = widgets.row(None, self.buttons["open"], self.copies, self.buttons["export"])
        layout.insertWidget(0, self.menu_bar, alignment=Qt.AlignmentFlag.AlignVCenter)
        layout.setContentsMargins(4, 3, 10, 3)
        self.bar = QFrame()
        self.bar.setProperty("role", "bar")
        self.bar.setLayout(layout)
        window.session.settled.connect(self._refresh)
        self._refresh()

    def _fill(self, menu: QMenu, keys: str) -> QMenu:
        for key in keys.split():
            if key == "|":
                menu.addSeparator()
            elif key == "views":
                menu.addActions(self._views)
            elif key == "sections":
                self._fill_sections(menu)  # macOS hides a menu that is empty
                menu.aboutToShow.connect(partial(self._fill_sections, menu))
            elif key in self.submenus:
                menu.addMenu(self.submenus[key])
            else:
                menu.addAction(self.by_key[key])
        menu.aboutToShow.connect(finish_typing)
        return menu

    def _refresh(self) -> None:
        session = self._window.session
        for key, action in self.by_key.items():
            action.setEnabled(COMMANDS[key].enabled(session))
        for each in (*self._views, *(self.submenus[key].menuAction() for key in ("analyses", "rule", "table"))):
            each.setEnabled(_with_data(session))
        for button in (self.copies, self.buttons["export"]):
            button.setEnabled(_with_data(session))

    def _action(self, command: Command) -> QAction:
        action = QAction(_(command.text), self)
        bindings = (
            QKeySequence.keyBindings(each) if isinstance(each, Key) else [QKeySequence(each)]
            for each in command.shortcuts
        )
        action.setShortcuts(list({key.toString(): key for keys in bindings for key in keys}.values()))
        action.setMenuRole(command.role)
        if command.commits_typing:
            action.triggered.connect(finish_typing)
        action.triggered.connect(lambda: command.run(self._window))
        return action

    def _view_actions(self) -> list[QAction]:
        shortcuts = {key: (f"Ctrl+{number}",) for number, key in enumerate(NUMBERED_VIEWS, 1)}
        return [
            self._action(Command(view.title, partial(_show_view, key), shortcuts.get(key, ())))
            for key, view in VIEWS.items()
            if view.scene
        ]

    def _submenu(self, title: str, fill: Callable[[QMenu], None]) -> QMenu:
        menu = QMenu(title, self.menu_bar)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        return menu

    def _fill_sections(self, menu: QMenu) -> None:
        self._window.workspace.drawer.fill_menu(menu)
        menu.addSeparator()
        menu.addAction(self.by_key["plan"])

    def _fill_recent(self, menu: QMenu) -> None:
        for path in preferences.recent_files():
            menu.addAction(widgets.literal(path), partial(self._window.opener.open_paths, [path]))
        if menu.isEmpty():
            menu.addAction(_("Nothing yet")).setEnabled(False)
        else:
            menu.addSeparator()
            menu.addAction(_("Clear this list"), partial(preferences.remember, "recent", []))

    def _fill_analyses(self, menu: QMenu) -> None:
        analyses.fill_menu(self._window.session, self.bar.window(), menu)

    def _fill_rules(self, menu: QMenu) -> None:
        from roccore.present.rule.forms import RULE_FORMS, SQL_FORMS

        dialects = menu.findChild(QMenu) or QMenu(_("As SQL"), menu)
        dialects.clear()
        for key, form in RULE_FORMS.items():
            parent = dialects if key in SQL_FORMS else menu
            parent.addAction(_(form.name), partial(self._window.copier.text, form.write))
        menu.addMenu(dialects)

    def _fill_tables(self, menu: QMenu) -> None:
        for key in TABLES:
            menu.addAction(table_name(key), partial(self._window.copier.table, key))

    def _fill_themes(self, menu: QMenu) -> None:
        _fill_choices(menu, {key: _(name) for key, name in CHOICES.items()}, theme.choice, self._window.choose_theme)

    def _fill_languages(self, menu: QMenu) -> None:
        _fill_choices(menu, LANGUAGES, language(), self._window.choose_language)


def _fill_choices(menu: QMenu, names: dict[str, str], current: str, choose: Callable[[str], None]) -> None:
    group = menu.findChild(QActionGroup) or QActionGroup(menu)
    for key, name in names.items():
        action = menu.addAction(name, partial(choose, key))
        action.setCheckable(True)
        action.setChecked(key == current)
        action.setActionGroup(group)


def _show_view(view: str, window: Window) -> None:
    window.session.edit(partial(edits.with_display, view=view))

"""The menu that chooses the summary table's columns."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from app import widgets
from app.state.session import Session
from roccore.analysis import edits
from roccore.i18n import _
from roccore.present.sections.paper_table import COLUMNS, column_name
from roccore.settings import Display


def columns_button(session: Session) -> QWidget:
    button = widgets.button(_("Columns"), lambda: None, "link")
    button.setProperty("drops", True)
    button.setMenu(menu := QMenu(button))
    menu.aboutToShow.connect(partial(_fill, menu, session))
    return button


def _fill(menu: QMenu, session: Session) -> None:
    def add(name: str, columns: tuple[str, ...], checked: bool | None = None) -> None:
        action = menu.addAction(widgets.literal(name))
        action.triggered.connect(lambda: session.edit(partial(edits.with_display, columns=columns)))
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))

    menu.clear()
    shown = set(session.settings.display.columns)
    for key in COLUMNS:
        add(column_name(key), tuple(each for each in COLUMNS if each in shown ^ {key}), key in shown)
    menu.addSeparator()
    add(_("The usual columns"), Display().columns)

"""The measures at the marker, with their intervals."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from app import widgets
from app.following import Follower
from app.session import Session
from app.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis
from roccore.present import point_tables
from roccore.stats.measures import MEASURES

MAIN_MEASURES = tuple(MEASURES)[:5]
MORE_MEASURES = tuple(MEASURES)[5:]


class MeasuresPanel(Follower):
    def __init__(self, session: Session, keys: Sequence[str]) -> None:
        super().__init__(session)
        self._keys = keys
        self.table = SheetBlock(session.jobs, SheetView(("measure", "value", "low"), strong=("value",)), titled=False)
        self.table.view.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setLayout(widgets.column(self.table))

    def show_point(self, analysis: Analysis) -> None:
        self.table.show_sheet(point_tables.measures(analysis, self._keys))

"""The measures at the marker, with their intervals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from app import widgets
from app.panels.base import BasePanel
from app.state.session import Session
from app.widgets.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis, point_intervals
from roccore.i18n import _
from roccore.present.sections.measures import measures
from roccore.stats.core.measures import MEASURES

MAIN_MEASURES = tuple(MEASURES)[:5]


class MeasuresPanel(BasePanel):
    def __init__(self, session: Session, keys: Sequence[str]) -> None:
        super().__init__(session)
        self._keys = keys
        self.switch = widgets.button("", self._switch_intervals, "link")
        view = SheetView(("measure", "value", "low"), strong=("value",), compact=True)
        view.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table = SheetBlock(session.jobs, view, beside=self.switch)
        self.setLayout(widgets.column(self.table))

    def show_analysis(self, analysis: Analysis) -> None:
        classic = analysis.settings.classic_intervals
        self.switch.setText(_("Allow for it") if classic else _("Show classic"))
        hint = _(
            "A threshold that was chosen on these rows does better on them than on new ones. The classic intervals "
            "ignore that; they are what most other programs print. Exports have the kind that is shown."
        )
        self.switch.setToolTip(widgets.tooltip(hint))

    def show_point(self, analysis: Analysis) -> None:
        self.switch.setVisible(analysis.choice_of(analysis.active.key) is not None)
        sheet = partial(measures, analysis, self._keys)
        if point_intervals.ready(analysis):
            self.table.cancel()
            self.table.show_sheet(sheet())
        else:
            self.table.request(sheet, sheet(waiting=True))

    def forget(self) -> None:
        self.table.cancel()

    def _switch_intervals(self) -> None:
        classic = not self.session.settings.classic_intervals
        self.session.edit(lambda settings: replace(settings, classic_intervals=classic))

"""Curves against each other, and groups at the shared threshold."""

from functools import partial

from app import widgets
from app.following import Follower
from app.session import Session
from app.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present import comparison_tables, point_tables


class ComparePanel(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.hint = widgets.label(
            _("Tick a second score, group the rows or add a file, and the curves are compared here."),
            "small",
            wrap=True,
        )
        areas = SheetView(("difference", "low", "p", "p_holm"), strong=("p",), caption="A: {a}    B: {b}")
        calls = SheetView(("rows", "only_a", "only_b", "p"), strong=("p",), caption="A: {a}    B: {b}")
        self.areas = SheetBlock(session.jobs, areas)
        self.classes = SheetBlock(session.jobs, SheetView(strong=("value",)))
        self.calls = SheetBlock(session.jobs, calls)
        self.setLayout(widgets.column(self.hint, self.areas, self.classes, self.calls))
        session.settled.connect(self._test_calls)

    def show_analysis(self, analysis: Analysis) -> None:
        self.hint.setVisible(len(analysis.curves) < 2)
        self.areas.request(partial(comparison_tables.comparisons, analysis))
        self.classes.request(partial(comparison_tables.multiclass, analysis))

    def show_point(self, analysis: Analysis) -> None:
        if self.session.dragging:
            self.calls.suspend()  # it takes a pass over all rows, so it waits for the drag to end
        else:
            self._test_calls()

    def forget(self) -> None:
        for block in (self.areas, self.classes, self.calls):
            block.suspend()

    def _test_calls(self) -> None:
        if self.session.analysis and self.isVisible():
            self.calls.request(partial(comparison_tables.mcnemar, self.session.analysis))


class GroupsPanel(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        shown = ("group", "sensitivity", "specificity", "tp", "fn", "fp", "tn")  # large counts may need scrolling to
        self.table = SheetBlock(session.jobs, SheetView(shown, most_rows=10), titled=False)
        self.setLayout(widgets.column(self.table))

    def show_point(self, analysis: Analysis) -> None:
        self.table.show_sheet(point_tables.groups(analysis, active_only=True))

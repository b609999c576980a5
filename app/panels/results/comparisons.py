"""Curves against each other, and groups at the shared threshold."""

from functools import partial

from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.base import BasePanel
from app.state.session import Session
from app.widgets.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis, comparing, edits
from roccore.i18n import _
from roccore.present.sections import comparison_tables, point_tables
from roccore.settings import Settings

_QUESTION_JOB = "same cases"


class SameCasesAnswers(QWidget):
    """Under a comparison that waits to hear whether two curves hold the same cases."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ids: dict[int, str] = {}  # by source, if they are the same cases
        self.same = widgets.button(_("The same cases"), lambda: self._answer(self._ids))
        self.different = widgets.button(_("Different cases"), lambda: self._answer({max(self._ids): ""}))
        self.setLayout(widgets.row(self.same, self.different, None))
        self.hide()

    def request(self, analysis: Analysis) -> None:
        self.hide()
        self._session.jobs.submit(_QUESTION_JOB, partial(_open_question, analysis), self._show, lambda _error: None)

    def suspend(self) -> None:
        self._session.jobs.cancel(_QUESTION_JOB)

    def _show(self, ids: dict[int, str]) -> None:
        self._ids = ids
        self.setVisible(bool(ids))

    def _answer(self, ids: dict[int, str]) -> None:
        def change(settings: Settings) -> Settings:
            for index, wanted in ids.items():
                settings = edits.with_source(settings, index, id=wanted)
            return settings

        self._session.edit(change)


def _open_question(analysis: Analysis) -> dict[int, str]:
    for test in comparing.area_tests(analysis):
        if test.is_undecided and test.paired_by:
            own = test.partners and ",".join(test.partners.by_other)
            return {test.b.key.source: own or test.paired_by, test.a.key.source: test.paired_by}
    return {}


class ComparePanel(BasePanel):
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
        self.answers = SameCasesAnswers(session)
        self.classes = SheetBlock(session.jobs, SheetView(strong=("value",)))
        self.calls = SheetBlock(session.jobs, calls)
        self.setLayout(widgets.column(self.hint, self.areas, self.answers, self.classes, self.calls))
        session.settled.connect(self._test_calls)

    def show_analysis(self, analysis: Analysis) -> None:
        self.hint.setVisible(len(analysis.curves) < 2)
        self.areas.request(partial(comparison_tables.comparisons, analysis))
        self.answers.request(analysis)
        self.classes.request(partial(comparison_tables.multiclass, analysis))

    def show_point(self, analysis: Analysis) -> None:
        if self.session.dragging:
            self.calls.suspend()  # it takes a pass over all rows, so it waits for the drag to end
        else:
            self._test_calls()

    def forget(self) -> None:
        for block in (self.areas, self.answers, self.classes, self.calls):
            block.suspend()

    def _test_calls(self) -> None:
        if self.session.analysis and self.isVisible():
            self.calls.request(partial(comparison_tables.mcnemar, self.session.analysis))


class GroupsPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        shown = ("group", "sensitivity", "specificity", "tp", "fn", "fp", "tn")  # large counts may need scrolling to
        self.table = SheetBlock(session.jobs, SheetView(shown, most_rows=10), titled=False)
        self.setLayout(widgets.column(self.table))

    def show_point(self, analysis: Analysis) -> None:
        self.table.show_sheet(point_tables.groups(analysis, active_only=True))

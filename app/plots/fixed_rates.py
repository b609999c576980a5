"""The true positive rate at false positive rates from 0.1 down to one in a million, beside the score distribution."""

from functools import partial

from PySide6.QtCore import Qt

from app.state.session import Session
from app.widgets import tooltip
from app.widgets.sheet_view import SheetView
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.sections.fixed_rates import fixed_rates
from roccore.present.sheet import Sheet

_JOB = "fixed rates"


class FixedRates(SheetView):
    def __init__(self, session: Session) -> None:
        super().__init__(("fpr_limit", "tpr", "low", "high", "remark"), strong=("tpr",), compact=True)
        self._session, self._jobs = session, session.jobs
        self.setStatusTip(_("Click a row to move the threshold there. Right-click to copy the table."))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.row_chosen.connect(self._go_to)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)

    def show_analysis(self, analysis: Analysis | None) -> None:
        self._jobs.cancel(_JOB)
        self.blank()
        if analysis:
            self._jobs.submit(_JOB, partial(fixed_rates, analysis), self._show)

    def _go_to(self, row: int) -> None:
        self.clearSelection()  # the threshold may move on, and the row would still look chosen
        if self.sheet:
            self._session.edit(self.sheet.edits[row])

    def _show(self, sheet: Sheet) -> None:
        self.show_sheet(sheet)
        self.horizontalHeader().setToolTip(tooltip(f"{sheet.title}\n{sheet.note}"))
        self.setMaximumWidth(self.sizeHint().width() + 2)

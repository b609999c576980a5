"""The true positive rate at false positive rates from 0.1 down to one in a million, beside the score distribution."""

from functools import partial

from app.jobs import Jobs
from app.sheet_view import SheetView
from app.widgets import tooltip
from roccore.analysis import Analysis
from roccore.present.sheet import Sheet
from roccore.present.tables import fixed_rates

_JOB = "fixed rates"


class FixedRates(SheetView):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(("fpr_limit", "tpr", "low", "high", "remark"), strong=("tpr",))
        self._jobs = jobs
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)

    def show_analysis(self, analysis: Analysis | None) -> None:
        self._jobs.cancel(_JOB)
        self.blank()
        if analysis:
            self._jobs.submit(_JOB, partial(fixed_rates, analysis), self._show)

    def _show(self, sheet: Sheet) -> None:
        self.show_sheet(sheet)
        self.horizontalHeader().setToolTip(tooltip(f"{sheet.title}\n{sheet.note}"))
        self.setMaximumWidth(self.sizeHint().width() + 2)

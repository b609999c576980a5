"""What the two errors cost, and the prevalence where the test will be used."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from app import widgets
from app.panels.base import BasePanel
from app.panels.threshold.measures import MeasuresPanel
from app.state.session import Session
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, edits
from roccore.i18n import _
from roccore.settings import Costs

_SMALLEST = 1e-9


class CostsPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.false_positive = NumberBox(_("Cost of a false positive"), _SMALLEST, 1e12)
        self.false_negative = NumberBox(_("Cost of a false negative"), _SMALLEST, 1e12)
        self.prevalence = NumberBox(_("Prevalence in use"), _SMALLEST, 1 - _SMALLEST, percent=True)
        self.other_prevalence = QCheckBox(_("Prevalence in use"))
        hint = _("The share of positives where the test will be used, if it differs from the share in this file.")
        self.other_prevalence.setToolTip(widgets.tooltip(hint))
        self.other_prevalence.clicked.connect(self._on_entered)
        for box in (self.false_positive, self.false_negative, self.prevalence):
            box.entered.connect(self._on_entered)
        self.cheapest = widgets.button(_("Move to the lowest cost"), self._choose_cheapest)
        costs = widgets.column(
            widgets.named(self.false_positive),
            widgets.named(self.false_negative),
            widgets.row(self.other_prevalence, None, self.prevalence),
            None,
        )
        outcome = MeasuresPanel(session, ("expected_cost",))
        outcome.setFixedWidth(420)
        result = widgets.column(outcome, widgets.row(self.cheapest, None), None)
        self.setLayout(widgets.page(widgets.row(costs, result, None, spacing=32)))

    def show_analysis(self, analysis: Analysis) -> None:
        costs, curve = analysis.settings.costs, analysis.active.curve
        self.false_positive.show_number(costs.false_positive)
        self.false_negative.show_number(costs.false_negative)
        in_file = float(f"{curve.positives / (curve.positives + curve.negatives):.3g}")
        self.prevalence.show_number(costs.prevalence or in_file)
        self.other_prevalence.setChecked(costs.prevalence is not None)
        self.prevalence.setEnabled(costs.prevalence is not None)

    def _on_entered(self) -> None:
        prevalence = self.prevalence.number if self.other_prevalence.isChecked() else None
        costs = Costs(self.false_positive.number, self.false_negative.number, prevalence)
        self.session.edit(lambda settings: replace(settings, costs=costs))

    def _choose_cheapest(self) -> None:
        self.session.edit(partial(edits.with_rule, cutoff="cost"))

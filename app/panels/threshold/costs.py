"""What the two errors cost, the budget, and the prevalence where the test will be used."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from app import widgets
from app.panels.base import BasePanel
from app.panels.threshold.budget import BudgetBox
from app.panels.threshold.measures import MeasuresPanel
from app.state.session import Session
from app.widgets.number_box import NumberBox
from app.widgets.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis, edits
from roccore.analysis.costs import ErrorKind, budget_of, cost_of, has_costs, with_cost
from roccore.i18n import _
from roccore.present.sections.budget import budget
from roccore.settings import Settings
from roccore.stats.operating.cutoffs import RULES, parse_rule

_SMALLEST = 1e-9
_USUAL_BUDGET = 0.1


class CostsPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.false_positive = NumberBox(_("Cost of a false positive"), _SMALLEST, 1e12)
        self.false_negative = NumberBox(_("Cost of a false negative"), _SMALLEST, 1e12)
        self._boxes: dict[ErrorKind, NumberBox] = {"cost_fp": self.false_positive, "cost_fn": self.false_negative}
        self.columns: dict[ErrorKind, widgets.Choice] = {}
        grid = QGridLayout()
        for line, (kind, box) in enumerate(self._boxes.items()):
            column = self.columns[kind] = widgets.Choice(_("{cost}, from a column").format(cost=box.accessibleName()))
            column.setMinimumContentsLength(9)
            column.chosen.connect(partial(self._on_cost, kind))
            box.entered.connect(partial(self._on_cost, kind))
            grid.addWidget(widgets.label(box.accessibleName()), line, 0)
            grid.addLayout(widgets.row(box, column), line, 1)

        self.has_budget, self.budget = QCheckBox(_("Flag at most")), BudgetBox()
        self.has_budget.clicked.connect(self._choose_rule)
        self.budget.entered.connect(self._choose_rule)
        self.prevalence = NumberBox(_("Prevalence in use"), _SMALLEST, 1 - _SMALLEST, percent=True)
        self.other_prevalence = QCheckBox(_("Prevalence in use"))
        hint = _("The share of positives where the test will be used, if it differs from the share in this file.")
        self.other_prevalence.setToolTip(widgets.tooltip(hint))
        self.other_prevalence.clicked.connect(self._on_prevalence)
        self.prevalence.entered.connect(self._on_prevalence)
        grid.addWidget(self.has_budget, 2, 0)
        grid.addWidget(self.budget, 2, 1)
        grid.addWidget(self.other_prevalence, 3, 0)
        grid.addLayout(widgets.row(self.prevalence, None), 3, 1)

        self.cheapest = widgets.button(_("Move to the lowest cost"), self._choose_cheapest)
        self.draw = widgets.button(_("Draw the total cost"), self._draw, "link")
        totals = SheetView(("curve", "flagged", "lift", "total_cost", "saved"))
        self.totals = SheetBlock(session.jobs, totals, untitled=_("Budget and cost"))
        outcome = MeasuresPanel(session, ("expected_cost",))
        for table in (self.totals, outcome):
            table.setFixedWidth(440)
        buttons = widgets.column(self.cheapest, widgets.row(self.draw, None), None)
        parts = widgets.column(grid, None), buttons, widgets.column(self.totals, outcome, None)
        self.setLayout(widgets.page(widgets.row(*parts, None, spacing=28)))

    def show_analysis(self, analysis: Analysis) -> None:
        settings, curve = analysis.settings, analysis.active.curve
        for kind, box in self._boxes.items():
            cost = cost_of(settings, kind)
            column = cost if isinstance(cost, str) else None
            names = dict.fromkeys(filter(None, [*_cost_columns(analysis), column]))
            self.columns[kind].offer([(_("for every row"), None), *((name, name) for name in names)], column)
            self.columns[kind].setVisible(bool(names))
            box.setVisible(column is None)
            box.show_number(1 if isinstance(cost, str) else cost)
        limit = budget_of(settings)
        self.has_budget.setChecked(limit is not None)
        self.budget.setEnabled(limit is not None)
        self.budget.show_limit(analysis, _USUAL_BUDGET if limit is None else limit)
        self.draw.setVisible(has_costs(settings) and settings.display.view != "cost")
        in_file = float(f"{curve.positives / (curve.positives + curve.negatives):.3g}")
        self.prevalence.show_number(settings.costs.prevalence or in_file)
        self.other_prevalence.setChecked(settings.costs.prevalence is not None)
        self.prevalence.setEnabled(settings.costs.prevalence is not None)

    def show_point(self, analysis: Analysis) -> None:
        self.totals.show_sheet(budget(analysis))

    def _on_cost(self, kind: ErrorKind, cost: float | str | None) -> None:
        self.session.edit(partial(with_cost, kind=kind, cost=cost or 1.0))

    def _on_prevalence(self) -> None:
        prevalence = self.prevalence.number if self.other_prevalence.isChecked() else None
        self.session.edit(lambda settings: replace(settings, costs=replace(settings.costs, prevalence=prevalence)))

    def _choose_rule(self) -> None:
        settings = self.session.settings
        self._choose(cheapest=has_costs(settings) or RULES[parse_rule(settings.cutoff)[0]].uses_costs)

    def _choose_cheapest(self) -> None:
        self._choose(cheapest=True)

    def _choose(self, *, cheapest: bool) -> None:
        if self.has_budget.isChecked():
            rule = f"{'cost-within-budget' if cheapest else 'max-flagged'}={self.budget.limit:.12g}"
        else:
            rule = "cost" if cheapest else Settings().cutoff
        self.session.edit(partial(edits.with_rule, cutoff=rule))

    def _draw(self) -> None:
        self.session.edit(partial(edits.with_display, view="cost"))


def _cost_columns(analysis: Analysis) -> list[str]:
    """The columns of numbers that every open file has, but for the scores on show."""
    first = analysis.datasets[0]
    shown = {result.sample.score for result in analysis.results}
    return [
        name
        for name, column in first.table.head.items()
        if column.numbers is not None
        and name not in (*shown, first.source.label)
        and all(name in other.table.head for other in analysis.datasets)
    ]

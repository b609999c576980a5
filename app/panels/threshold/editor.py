"""The threshold: typed, or chosen by a rule."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QStackedWidget, QWidget

from app import widgets
from app.panels.base import BasePanel
from app.panels.threshold.budget import BudgetBox
from app.state.session import Session
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, edits
from roccore.analysis.costs import budget_of
from roccore.errors import InputError
from roccore.i18n import _
from roccore.present.text import numbers, phrases
from roccore.stats.operating.cutoffs import RULES, parse_rule

_USUAL_GUARANTEE = 0.95


class ThresholdPanel(BasePanel):
    entered = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rule = widgets.Choice(_("Rule for the threshold"))
        self.rule.offer([(_(rule.name), key) for key, rule in RULES.items()], None)
        self.rule.setPlaceholderText(_("Set by hand"))
        self.rule.setMinimumContentsLength(17)
        self.rule.chosen.connect(self._on_rule)

        self.score = widgets.ElidedLabel(role="title")
        self.score.setMaximumWidth(190)
        self.operator = widgets.label(role="title")
        self.box = QLineEdit()
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # the name gets its room first
        self.box.setMinimumWidth(120)
        self.box.setProperty("role", "threshold")
        self.box.setAccessibleName(_("Threshold"))
        self.box.editingFinished.connect(self._on_typed)
        self.box.returnPressed.connect(self._on_return)

        self.limit = NumberBox(_("Limit"), 0, 1, percent=True)
        self.limit.entered.connect(self._on_limit)
        self.budget = BudgetBox()
        self.budget.entered.connect(self._on_budget)
        self.guarantee = QCheckBox()
        self.guarantee.clicked.connect(self._on_limit)
        self._limits = QWidget()
        self._limits.setLayout(
            widgets.row(widgets.label(_("Limit"), "muted"), self.limit, self.budget, None, self.guarantee)
        )
        self.remark = widgets.ElidedLabel(role="small")
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        # One line of fixed height, so that the matrix stays put when a drag takes over from a rule.
        self._details = QStackedWidget()
        self._details.addWidget(self.remark)
        self._details.addWidget(self._limits)
        self._details.setFixedHeight(self._limits.sizeHint().height())

        condition = widgets.row(self.score, self.operator, self.box)
        condition.setStretchFactor(self.box, 1)
        self.setLayout(
            widgets.column(
                widgets.row(widgets.label(_("Positive when"), "muted"), self.rule, spacing=24),
                condition,
                self._details,
                spacing=4,
            )
        )

    def show_analysis(self, analysis: Analysis) -> None:
        settings = analysis.settings
        self.score.setText(analysis.active.score_name)
        self.operator.setText(analysis.active.operator)
        key, limit = parse_rule(settings.cutoff)
        budget = budget_of(settings)
        self.limit.setVisible(budget is None)
        self.budget.setVisible(budget is not None)
        if budget is None:
            self.limit.show_number(limit or 0)
        else:
            self.budget.show_limit(analysis, budget)
        confidence = numbers.level(settings.guarantee or _USUAL_GUARANTEE)
        self.guarantee.setText(_("{level} sure on new data").format(level=confidence))
        hint = _("Choose a more cautious threshold, so that the limit also holds on new data with this confidence.")
        self.guarantee.setToolTip(widgets.tooltip(hint))
        self.guarantee.setChecked(settings.guarantee is not None)
        self.guarantee.setVisible(RULES[key].can_guarantee)

    def show_point(self, analysis: Analysis) -> None:
        self.box.setText(analysis.operating.threshold_text)
        self.box.setCursorPosition(0)
        by_rule = analysis.choice_of(analysis.active.key) is not None
        key, limit = parse_rule(analysis.settings.cutoff)
        self.rule.select(key if by_rule else None)
        self._show_remark(phrases.ties(analysis, analysis.active))
        self._details.setCurrentWidget(self._limits if by_rule and limit is not None else self.remark)

    def start_typing(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def _show_remark(self, text: str) -> None:
        if text != self.remark.text():
            self.remark.setText(text)

    def _on_typed(self) -> None:
        analysis = self.session.analysis
        if not (analysis and self.box.isModified()):
            return
        try:
            threshold = analysis.active.at(self.box.text()).threshold
        except InputError as error:
            self.show_point(analysis)
            self._show_remark(str(error))
            self._details.setCurrentWidget(self.remark)
            return
        self.box.setModified(False)
        self.session.move_to(threshold, typed=True)

    def _on_return(self) -> None:
        self._on_typed()
        self.entered.emit()

    def _on_rule(self, key: str) -> None:
        settings, rule = self.session.settings, RULES[key]
        if parse_rule(settings.cutoff)[0] == key:
            self._choose(settings.cutoff, settings.guarantee)
        elif rule.limit_may_be_count and (budget := budget_of(settings)) is not None:
            self._choose(f"{key}={budget:.12g}", None)
        else:
            self._choose(key if rule.limit is None else f"{key}={rule.limit}", None)

    def _on_limit(self) -> None:
        settings = self.session.settings
        guarantee = (settings.guarantee or _USUAL_GUARANTEE) if self.guarantee.isChecked() else None
        self._choose(f"{parse_rule(settings.cutoff)[0]}={self.limit.number}", guarantee)

    def _on_budget(self, limit: float) -> None:
        self._choose(f"{parse_rule(self.session.settings.cutoff)[0]}={limit:.12g}", None)

    def _choose(self, cutoff: str, guarantee: float | None) -> None:
        self.session.edit(lambda settings: edits.with_rule(settings, cutoff, guarantee))

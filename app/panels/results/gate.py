"""The controls of the release gate: a row for each requirement."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis
from roccore.analysis.requirements import NAMES, SIGNS, Requirement
from roccore.i18n import _
from roccore.settings import Settings

_LARGEST = 1e12
_SUGGESTED = ("sensitivity>=0.8", "specificity>=0.8", "auc>=0.8")


class RequirementRow(QWidget):
    def __init__(self, change: Callable[..., None], remove: Callable[[], None]) -> None:
        super().__init__()
        self.measure = widgets.Choice(_("Measure"))
        self.measure.setMinimumWidth(150)
        self.part = widgets.Choice(_("What must meet the limit"))
        self.part.setMinimumWidth(190)
        self.operator = widgets.Choice(_("Comparison"), [(sign, key) for key, sign in SIGNS.items()])
        self.operator.setFixedWidth(62)
        self.limit = NumberBox(_("Limit"), -_LARGEST, _LARGEST)
        self.remove = widgets.button(_("Remove"), remove, "link")
        self.measure.chosen.connect(lambda key: change(key=key))
        self.part.chosen.connect(lambda part: change(difference=part[0], end=part[1]))
        self.operator.chosen.connect(lambda key: change(operator=key))
        self.limit.entered.connect(lambda limit: change(limit=limit))
        self.setLayout(widgets.row(self.measure, self.part, self.operator, self.limit, self.remove, spacing=6))

    def show_requirement(self, requirement: Requirement, settings: Settings) -> None:
        names = {key: _(name) for key, name in NAMES.items() if key != "partial_auc" or settings.partial}
        names.setdefault(requirement.key, _(NAMES.get(requirement.key, requirement.key)))
        self.measure.offer([(name, key) for key, name in names.items()], requirement.key)
        parts = {
            (False, ""): _("value"),
            (False, "low"): _("interval's lower end"),
            (False, "high"): _("interval's upper end"),
            (True, ""): _("minus the reference"),
            (True, "low"): _("difference's lower end"),
            (True, "high"): _("difference's upper end"),
        }
        offered = [
            (text, (difference, end))
            for (difference, end), text in parts.items()
            if (not difference or settings.reference or requirement.difference)
            and (not end or replace(requirement, difference=difference).has_interval)
        ]
        self.part.offer(offered, (requirement.difference, requirement.end))
        self.operator.select(requirement.operator)
        self.limit.setSingleStep(0.01 if requirement.is_share else 1)
        self.limit.show_number(requirement.limit)


class GateControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.rows: list[RequirementRow] = []
        self._list = widgets.column(spacing=4)
        self.add = widgets.button(_("Add a requirement"), self._add)
        self.copy = widgets.button(_("Copy as Markdown"), self._copy, "link")
        self.setProperty("first", True)
        self.setLayout(widgets.column(self._list, widgets.row(self.add, self.copy, None), None))

    def show_analysis(self, analysis: Analysis) -> None:
        texts = analysis.settings.requirements
        for index in range(len(self.rows), len(texts)):
            self.rows.append(RequirementRow(partial(self._change, index), partial(self._put, index, None)))
            self._list.addWidget(self.rows[-1])
        for index, row in enumerate(self.rows):
            row.setVisible(index < len(texts))
            if index < len(texts):
                row.show_requirement(Requirement.parse(texts[index]), analysis.settings)

    def _add(self) -> None:
        texts = self.session.settings.requirements
        self._put(len(texts), next((text for text in _SUGGESTED if text not in texts), _SUGGESTED[-1]))

    def _change(self, index: int, **changes: object) -> None:
        before = Requirement.parse(self.session.settings.requirements[index])
        after = replace(before, **changes)  # type: ignore[arg-type]
        if not after.has_interval:
            after = replace(after, end="")
        if after.difference != before.difference:
            after = replace(after, limit=0.0 if after.difference else 0.8)
        elif after.key != before.key and after.is_share and abs(after.limit) > 1:
            after = replace(after, limit=0.8)
        self._put(index, str(after))

    def _put(self, index: int, text: str | None) -> None:
        """`None` removes the requirement."""

        def edit(settings: Settings) -> Settings:
            texts = settings.requirements
            return replace(settings, requirements=(*texts[:index], *filter(None, [text]), *texts[index + 1 :]))

        self.session.edit(edit)

    def _copy(self) -> None:
        from roccore.export.documents.markdown import markdown

        if analysis := self.session.analysis:
            done = QGuiApplication.clipboard().setText
            self.session.jobs.submit("markdown", partial(markdown, analysis), done, foreground=True)

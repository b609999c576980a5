"""The controls of the Compare tab: which pairs, on which rows, and whether two curves hold the same cases."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from roccore.analysis import Analysis, comparing, edits
from roccore.i18n import _
from roccore.settings import ScoreKey, Settings

_QUESTION_JOB = "same cases"


class SameCasesControls(BasePanel):
    """The buttons show only while a comparison waits for the answer."""

    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self._ids: dict[int, str] = {}  # by source, if they are the same cases
        self.same = widgets.button(_("The same cases"), lambda: self._answer(self._ids))
        self.different = widgets.button(_("Different cases"), lambda: self._answer({max(self._ids): ""}))
        self.pairs = widgets.Choice(_("Pairs to compare"))
        self.pairs.setFixedWidth(240)
        self.pairs.chosen.connect(self._on_pairs)
        self.common_rows = QCheckBox(_("Only rows that have every score"))
        self.common_rows.clicked.connect(self._on_common_rows)
        self.setLayout(widgets.column(widgets.row(self.same, self.different, self.pairs, self.common_rows, None), None))
        self.setProperty("first", True)
        self._show({})

    def show_analysis(self, analysis: Analysis) -> None:
        self._show({})
        settings, many = analysis.settings, comparing.has_too_many_scores(analysis)
        choices: list[tuple[str, ScoreKey | bool]] = [(_("No pairs"), False)] if many else []
        choices.append((_("Every pair"), many or settings.all_pairs))
        choices += [(_("Each against {score}").format(score=each.name), each.key) for each in analysis.results]
        self.pairs.offer(choices, settings.reference or settings.all_pairs)
        self.pairs.setVisible(len(analysis.results) > 2 or settings.reference is not None)
        is_on = any(source.common_rows for source in settings.sources)
        rows = {(each.key.source, each.sample.model, each.sample.rows_key) for each in analysis.results}
        self.common_rows.setChecked(is_on)
        self.common_rows.setVisible(is_on or len(rows) > len({each[:2] for each in rows}))
        self.session.jobs.submit(_QUESTION_JOB, partial(_open_question, analysis), self._show, lambda _error: None)

    def forget(self) -> None:
        self.session.jobs.cancel(_QUESTION_JOB)

    def _on_pairs(self, chosen: ScoreKey | bool) -> None:
        key = chosen if isinstance(chosen, ScoreKey) else None
        self.session.edit(lambda settings: replace(settings, reference=key, all_pairs=chosen is True))

    def _on_common_rows(self, checked: bool) -> None:
        def change(settings: Settings) -> Settings:
            return replace(settings, sources=tuple(replace(each, common_rows=checked) for each in settings.sources))

        self.session.edit(change)

    def _show(self, ids: dict[int, str]) -> None:
        self._ids = ids
        for button in (self.same, self.different):
            button.setVisible(bool(ids))

    def _answer(self, ids: dict[int, str]) -> None:
        def change(settings: Settings) -> Settings:
            for index, wanted in ids.items():
                settings = edits.with_source(settings, index, id=wanted)
            return settings

        self.session.edit(change)


def _open_question(analysis: Analysis) -> dict[int, str]:
    for test in comparing.area_tests(analysis):
        if test.is_undecided and test.paired_by:
            own = test.partners and ",".join(test.partners.by_other)
            return {test.b.key.source: own or test.paired_by, test.a.key.source: test.paired_by}
    return {}

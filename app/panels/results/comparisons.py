"""The controls of the Compare tab: the answers to whether two curves hold the same cases."""

from functools import partial

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from roccore.analysis import Analysis, comparing, edits
from roccore.i18n import _
from roccore.settings import Settings

_QUESTION_JOB = "same cases"


class SameCasesControls(BasePanel):
    """The buttons show only while a comparison waits for the answer."""

    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self._ids: dict[int, str] = {}  # by source, if they are the same cases
        self.same = widgets.button(_("The same cases"), lambda: self._answer(self._ids))
        self.different = widgets.button(_("Different cases"), lambda: self._answer({max(self._ids): ""}))
        self.setLayout(widgets.row(self.same, self.different))
        self.setProperty("first", True)
        self._show({})

    def show_analysis(self, analysis: Analysis) -> None:
        self._show({})
        self.session.jobs.submit(_QUESTION_JOB, partial(_open_question, analysis), self._show, lambda _error: None)

    def forget(self) -> None:
        self.session.jobs.cancel(_QUESTION_JOB)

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

"""The controls of the calibration's tab."""

from functools import partial

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from roccore.analysis import Analysis
from roccore.analysis.recalibrating import can_recalibrate, recalibrated, without_recalibration
from roccore.data.question.recalibrated_scores import METHODS
from roccore.i18n import _


class CalibrationControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.title = widgets.label(role="strong")
        self.methods = {key: widgets.button(_(name), partial(self._add, key)) for key, name in METHODS.items()}
        self.remove = widgets.button("", self._remove, "link")
        buttons = widgets.row(*self.methods.values(), None)
        self.setLayout(widgets.column(self.title, buttons, widgets.row(self.remove, None), None))

    def show_analysis(self, analysis: Analysis) -> None:
        result = analysis.active
        self.title.setText(_("Recalibrate {score}").format(score=result.key.score))
        for part in (self.title, *self.methods.values()):
            part.setVisible(can_recalibrate(result))
        self.remove.setText(widgets.literal(_("Remove {score}").format(score=result.key.score)))
        self.remove.setVisible(result.key.score in result.dataset.source.recalibrations)

    def _add(self, method: str) -> None:
        if analysis := self.session.analysis:
            self.session.edit(partial(recalibrated, key=analysis.active.key, method=method))

    def _remove(self) -> None:
        if analysis := self.session.analysis:
            self.session.edit(partial(without_recalibration, key=analysis.active.key))

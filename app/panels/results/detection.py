"""The controls of the verification's tab."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from app import widgets
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis
from roccore.i18n import _


class DetectionControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.llr = QCheckBox(_("The scores are natural log likelihood ratios"))
        self.llr.clicked.connect(lambda on: self.session.edit(lambda settings: replace(settings, llr=on)))
        self.prior = NumberBox(_("Prior of a target (prevalence in use)"), 1e-9, 1 - 1e-9, percent=True)
        self.prior.entered.connect(self._on_prior)
        self.setLayout(widgets.column(self.llr, widgets.named(self.prior), None))

    def show_analysis(self, analysis: Analysis) -> None:
        settings, curve = analysis.settings, analysis.active.curve
        self.llr.setChecked(settings.llr)
        in_file = float(f"{curve.positives / (curve.positives + curve.negatives):.3g}")
        self.prior.show_number(settings.costs.prevalence or in_file)

    def _on_prior(self, prior: float) -> None:
        self.session.edit(lambda settings: replace(settings, costs=replace(settings.costs, prevalence=prior)))

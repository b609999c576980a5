"""The controls of the “Will it hold?” tab: both matrices side by side, and the choice of a second file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app import widgets
from app.dialogs.open_files import ask_for_files
from app.panels.base import BasePanel
from app.panels.drawer.section_page import SectionPage
from app.panels.threshold.matrix import Matrix
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.sections.holdout import rows_name, shown_validation
from roccore.settings import File, Holdout


class ValidationControls(BasePanel):
    def __init__(self, page: SectionPage) -> None:
        super().__init__(page.session)
        self.choose = widgets.button(_("Try this threshold on another file…"), self._ask_for_file)
        self.names = [widgets.ElidedLabel(role="small") for _side in range(2)]
        self.matrices = [Matrix(compact=True) for _side in range(2)]
        self.freeze = widgets.button("", self._switch_freezing, "link")
        self.remove = widgets.button(_("Remove"), partial(self._apply, None), "link")
        sides = widgets.row(
            *(widgets.column(name, matrix, spacing=2) for name, matrix in zip(self.names, self.matrices, strict=True)),
            spacing=12,
        )
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self._frozen = QWidget()
        self._frozen.setLayout(widgets.column(sides, widgets.row(self.freeze, None, self.remove), spacing=4))
        self.setLayout(widgets.column(self._frozen, widgets.row(self.choose, None), None, spacing=4))
        self.setProperty("first", True)
        self.setFixedWidth(320)

    def show_analysis(self, analysis: Analysis) -> None:
        holdout = analysis.settings.holdout
        self._frozen.setVisible(bool(shown_validation(analysis)))
        self.freeze.setVisible(holdout is not None)
        self.remove.setVisible(holdout is not None)
        self.freeze.setText(_("Follow the marker") if holdout and holdout.threshold else _("Keep this threshold"))
        for matrix in self.matrices:
            matrix.reset_changes()

    def show_point(self, analysis: Analysis) -> None:
        for validation in shown_validation(analysis)[-1:]:
            for name, matrix, side in zip(self.names, self.matrices, analysis.frozen_pair(validation), strict=True):
                name.setText(rows_name(side.result))
                matrix.show_point(side.point)

    def try_on(self, paths: list[str]) -> None:
        """A source of two files needs two new ones, in the same order."""
        files = [File(str(Path(path).absolute())) for path in paths]
        self._apply(Holdout(files[0], files[1] if len(files) > 1 else None))

    def _ask_for_file(self) -> None:
        if not self.session.analysis:
            return
        source = self.session.analysis.active.dataset.source
        if not (source.negatives or source.labels):
            ask_for_files(self, _("Choose the new data"), self.try_on, several=False)
            return
        first, second = (
            (_("Choose the new positives"), _("Choose the new negatives"))
            if source.negatives
            else (_("Choose the new scores"), _("Choose their labels"))
        )

        def ask_for_second(chosen: list[str]) -> None:
            ask_for_files(self, second, lambda more: self.try_on(chosen + more), several=False)

        ask_for_files(self, first, ask_for_second, several=False)

    def _switch_freezing(self) -> None:
        analysis = self.session.analysis
        if analysis and (holdout := analysis.settings.holdout):
            threshold = None if holdout.threshold else analysis.operating.threshold_setting
            self._apply(replace(holdout, key=analysis.active.key, threshold=threshold))

    def _apply(self, holdout: Holdout | None) -> None:
        self.session.edit(lambda settings: replace(settings, holdout=holdout))

"""Will the threshold hold on new data? By resampling, and on a second file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.base import BasePanel
from app.panels.threshold.matrix import Matrix
from app.shell.opener import ask_for_files
from app.state.session import Session
from app.widgets.sheet_view import SheetBlock, SheetView
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.sections import curve_tables, point_tables
from roccore.settings import File, Holdout


class HoldingPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by_hand = widgets.label(role="small", wrap=True)
        self.resampled = SheetBlock(session.jobs, SheetView(strong=("out_of_bag",)))
        self.choose = widgets.button(_("Try this threshold on another file…"), self._ask_for_file)
        self.heading = widgets.label(role="strong", wrap=True)
        self.names = [widgets.ElidedLabel(role="small") for _side in range(2)]
        self.matrices = [Matrix(compact=True) for _side in range(2)]
        self.rates = SheetBlock(session.jobs, SheetView(("file", "sensitivity", "specificity", "ppv")), titled=False)
        self.refreeze = widgets.button(_("Use the present threshold"), self._refreeze, "link")
        self.remove = widgets.button(_("Remove"), partial(self._apply, None), "link")
        sides = widgets.row(
            *(widgets.column(name, matrix, spacing=2) for name, matrix in zip(self.names, self.matrices, strict=True)),
            spacing=12,
        )
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self._frozen = QWidget()
        self._frozen.setLayout(
            widgets.column(self.heading, sides, self.rates, widgets.row(self.refreeze, None, self.remove), spacing=4)
        )
        self.setLayout(widgets.column(self._frozen, self.by_hand, self.resampled, widgets.row(self.choose, None)))

    def show_analysis(self, analysis: Analysis) -> None:
        self.resampled.request(partial(curve_tables.rule_validation, analysis))
        frozen, sheet = analysis.frozen, point_tables.holdout(analysis, intervals=False)
        self._frozen.setVisible(frozen is not None)
        if frozen and sheet:
            self.heading.setText(sheet.title)
            self.rates.request(partial(point_tables.holdout, analysis), sheet)  # a copy has the intervals too
            for name, matrix, side in zip(self.names, self.matrices, frozen, strict=True):
                name.setText(side.result.dataset.name)
                matrix.start_afresh()
                matrix.show_point(side.point)

    def show_point(self, analysis: Analysis) -> None:
        by_hand = analysis.choice_of(analysis.active.key) is None
        self.by_hand.setText(
            _("You set the threshold by hand. The table is about the rule, not about your threshold.")
            if by_hand
            else ""
        )
        self.by_hand.setVisible(by_hand)
        frozen = analysis.frozen
        self.refreeze.setEnabled(frozen is not None and frozen[0] != analysis.operating)

    def forget(self) -> None:
        self.resampled.suspend()
        self.rates.cancel()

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

    def _refreeze(self) -> None:
        if holdout := self.session.settings.holdout:
            self._apply(Holdout(holdout.file, holdout.second))

    def _apply(self, holdout: Holdout | None) -> None:
        self.session.edit(lambda settings: replace(settings, holdout=holdout))

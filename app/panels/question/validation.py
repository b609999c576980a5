"""The left panel's rows for the development rows and for cross-validation folds."""

from functools import partial

from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.question.rows import ConditionRows, QuestionRow, captioned
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.i18n import N_, _


class DevelopmentRow(ConditionRows):
    field = "develop_on"
    caption = N_("Develop on")
    title = N_("Develop on these rows, and validate on the others")


class FoldRow(QuestionRow):
    """A column that is named as a fold is offered by a link."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, index)
        self.column = widgets.Choice(_("Folds"))
        self.column.chosen.connect(self._choose)
        self.offer = widgets.button(_("Show each fold"), lambda: self._choose(self.dataset.fold_candidates[0]), "link")
        self._line = QWidget()
        self._line.setLayout(captioned(_("Folds"), self.column))
        self.setLayout(widgets.column(self._line, widgets.row(self.offer, None), spacing=0))

    def is_offered(self) -> bool:
        return self.column.count() > 1

    def start(self) -> None:
        self._show(chosen=True, offered=False)
        self.column.showPopup()

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self.index]
        fold, named = dataset.source.fold, dataset.fold_candidates
        columns = dict.fromkeys([*named, *dataset.group_candidates, *filter(None, [fold])])
        self.column.offer([(_("none"), None), *((name, name) for name in columns)], fold)
        self._show(chosen=bool(fold), offered=bool(named and not fold))

    def _show(self, *, chosen: bool, offered: bool) -> None:
        self._line.setVisible(chosen)
        self.offer.setVisible(offered)
        self.setVisible(chosen or offered)

    def _choose(self, column: str | None) -> None:
        self.session.edit(partial(edits.with_source, index=self.index, fold=column))

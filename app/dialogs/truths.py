"""Pairs each of several truths with its score."""

from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from app import widgets
from app.state.session import Session
from roccore.analysis import edits
from roccore.i18n import _


class TruthsDialog(QDialog):
    def __init__(self, session: Session, index: int, parent: QWidget) -> None:
        super().__init__(parent)
        assert session.analysis
        self._session, self._index = session, index
        dataset = session.analysis.datasets[index]
        source, truths = dataset.by_column, dataset.truth_candidates
        shown = {dataset.truth_of.get(score, source.label): score for score in reversed(source.scores)}
        pairs = shown if source.truths else shown | {truth: score for score, truth in dataset.truth_of.items()}
        columns = dict.fromkeys([*dataset.layout.roles.scores(truths), *pairs.values()])
        options = [(_("not used"), None), *((name, name) for name in columns)]
        self.scores = {truth: widgets.Choice(truth, options, pairs.get(truth)) for truth in truths}
        form = QWidget()
        layout = QFormLayout(form)
        for truth, choice in self.scores.items():
            layout.addRow(widgets.label(truth), choice)
            choice.chosen.connect(self._check)
        self.problem = widgets.label(role="small", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        self.setWindowTitle(_("Several truths"))
        heading = widgets.label(_("Choose the score of each truth."), wrap=True)
        whole = widgets.column(heading, widgets.scrolling(form), self.problem, self.buttons)
        whole.setContentsMargins(16, 16, 16, 16)
        self.setLayout(whole)
        self.resize(420, min(560, form.sizeHint().height() + 150))
        self._check()

    def _pairs(self) -> list[tuple[str, str]]:
        return [(truth, str(choice.value)) for truth, choice in self.scores.items() if choice.value]

    def _check(self) -> None:
        scores = [score for _truth, score in self._pairs()]
        repeats = len(set(scores)) < len(scores)
        self.problem.setText(_("Each truth needs a score of its own.") if repeats else "")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(scores) and not repeats)

    def _apply(self) -> None:
        truths, scores = zip(*self._pairs(), strict=True)
        source = edits.truths_changed(self._session.settings.sources[self._index], truths, scores)
        self._session.edit(partial(edits.with_source_replaced, index=self._index, source=source))
        self.accept()

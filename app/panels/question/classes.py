"""The left panel's rows for logits and for several truths."""

from functools import partial

from app import widgets
from app.panels.question.rows import QuestionRow, captioned
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.data.guess.class_scores import softmax_name
from roccore.i18n import _


class LogitsRow(QuestionRow):
    """Shows the guess that the scores are logits, and changes it."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, index)
        self.choice = widgets.Choice(_("Logits"), [(_("softmax"), True), (_("as they are"), False)])
        self.choice.chosen.connect(self._choose)
        self.setLayout(captioned(_("Logits"), self.choice))

    def is_offered(self) -> bool:
        return False  # it shows by itself

    def start(self) -> None:
        self.choice.showPopup()

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self.index]
        logits, scores = dataset.logits, set(dataset.by_column.scores)
        through = not scores.isdisjoint(map(softmax_name, logits))
        self.choice.select(through)
        self.setVisible(through or not scores.isdisjoint(logits))

    def _choose(self, through: bool) -> None:
        made = {name: softmax_name(name) for name in self.dataset.logits}
        swap = made if through else {score: name for name, score in made.items()}
        scores = tuple(dict.fromkeys(swap.get(score, score) for score in self.dataset.by_column.scores))
        self.session.edit(partial(edits.with_source, index=self.index, scores=scores))


class TruthsRow(QuestionRow):
    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, index)
        self.link = widgets.button("", self.start, "link")
        self.setLayout(widgets.row(self.link, None))

    def is_offered(self) -> bool:
        return len(self.dataset.truth_candidates) > 1

    def start(self) -> None:
        from app.dialogs.truths import TruthsDialog

        widgets.ask(TruthsDialog(self.session, self.index, self.window()))

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self.index]
        self.link.setText(_("Choose the truths…") if dataset.source.truths else _("Several truths…"))
        self.setVisible(len(set(dataset.truth_of.values())) > 1)

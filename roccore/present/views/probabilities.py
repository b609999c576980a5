"""The base of the views that read scores as probabilities."""

from abc import abstractmethod

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.plot.figure import Entry
from roccore.present.plot.label_placement import shortened
from roccore.present.views.scores import ScoreScene


class ProbabilityScene(ScoreScene):
    zooms_y = True

    @abstractmethod
    def set_up_probabilities(self) -> None: ...

    def set_up(self) -> None:
        if holds_probabilities(self.active):
            self.set_up_probabilities()
            return
        self.message = _(
            "This view needs probabilities, and “{score}” does not hold them: its values must lie from 0 to 1, "
            "with higher meaning positive. Choose another score or another view."
        ).format(score=shortened(self.active.name, 400))

    @property
    def curves(self) -> tuple[Result, ...]:
        return tuple(filter(holds_probabilities, self.analysis.curves))

    def not_drawn(self) -> list[Entry]:
        """Rows for the legend, so that no score goes missing without a word."""
        others = (result for result in self.analysis.curves if not holds_probabilities(result))
        return [self.remark(self.name(result), _("not drawn: not probabilities")) for result in others]


def holds_probabilities(result: Result) -> bool:
    return result.curve.is_probability and not result.sample.levels

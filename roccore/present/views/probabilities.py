"""The base of the views that read scores as probabilities."""

from abc import abstractmethod

from roccore.analysis import Result
from roccore.i18n import _
from roccore.present.lettering import shortened
from roccore.present.views.scores import ScoreScene


class ProbabilityScene(ScoreScene):
    zooms_y = True

    @abstractmethod
    def set_up_probabilities(self) -> None: ...

    def set_up(self) -> None:
        if self.active.curve.is_probability and not self.active.sample.levels:
            self.set_up_probabilities()
            return
        self.message = _(
            "This view needs probabilities, and “{score}” does not hold them: its values must lie from 0 to 1, "
            "with higher meaning positive. Choose another score or another view."
        ).format(score=shortened(self.active.name, 400))

    @property
    def curves(self) -> tuple[Result, ...]:
        return tuple(each for each in self.analysis.curves if each.curve.is_probability and not each.sample.levels)

"""The base of the views that read scores as probabilities."""

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.plot.figure import Entry
from roccore.present.plot.label_placement import shortened
from roccore.present.views.scores import ScoreScene


class ProbabilityScene(ScoreScene):
    zooms_y = True

    @staticmethod
    def why_not(analysis: Analysis) -> str:
        if holds_probabilities(analysis.active):
            return ""
        return _(
            "This view needs probabilities, and “{score}” does not hold them: its values must lie from 0 to 1, "
            "with higher meaning positive. Choose another score or another view."
        ).format(score=shortened(analysis.active.name, 400))

    @property
    def curves(self) -> tuple[Result, ...]:
        return tuple(filter(holds_probabilities, self.analysis.curves))

    def not_drawn(self) -> list[Entry]:
        """Legend notes that name the scores which this view leaves out."""
        others = (result for result in self.analysis.curves if not holds_probabilities(result))
        return [self.legend_note(self.name(result), _("not drawn: not probabilities")) for result in others]


def holds_probabilities(result: Result) -> bool:
    return result.curve.is_probability and not result.sample.levels

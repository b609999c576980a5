"""The threshold that the cut-off rule would choose within each group, from that group's rows alone."""

from dataclasses import dataclass

from roccore.analysis import point_intervals
from roccore.analysis.results import Analysis, OperatingPoint, Result
from roccore.errors import InputError
from roccore.stats.inference.intervals import Interval
from roccore.stats.inference.optimism import chosen_interval
from roccore.stats.operating.cutoffs import Choice, choose
from roccore.tasks import checkpoint

MEASURED = ("sensitivity", "specificity")


@dataclass(frozen=True)
class OwnThreshold:
    at: OperatingPoint
    choice: Choice
    intervals: dict[str, Interval]  # of `MEASURED`


def own_threshold(analysis: Analysis, group: Result) -> OwnThreshold | None:
    """None where the group has one class, or cannot meet the rule's limit. Slow the first time."""
    settings = analysis.settings

    def compute() -> OwnThreshold | None:
        checkpoint()
        try:
            choice = choose(group.curve, settings.cutoff, costs=settings.costs, guarantee=settings.guarantee)
        except InputError:
            return None
        at = OperatingPoint(group, choice.point, (group.curve,))
        intervals = {
            key: chosen_interval(choice, key, settings.methods)
            if point_intervals.allows_for(analysis, choice)
            else point_intervals.classic(analysis, at, key)
            for key in MEASURED
        }
        return OwnThreshold(at, choice, intervals)

    return analysis.remember(("own threshold", group), compute)

"""The STARD flow diagram of the active score: from the rows that were read to the true classes in each result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from roccore.analysis import Analysis, OperatingPoint, Result
from roccore.data.guess.follow_up import time_text
from roccore.data.samples.account import Reason
from roccore.i18n import N_, _
from roccore.present.text import numbers
from roccore.present.text.zones import short_of, zone_names, zone_ranges
from roccore.stats.core.censoring import CENSORED, COMPETING, EVENT, FOLLOWED

_STATES = {
    EVENT: N_("Event by {horizon}"),
    COMPETING: N_("Competing event by {horizon}"),
    FOLLOWED: N_("Event-free at {horizon}"),
    CENSORED: N_("Censored by {horizon}"),
}
_SPLITS = ("validation", "development")


@dataclass(frozen=True)
class Box:
    title: str
    count: float
    parts: tuple[tuple[str, float], ...] = ()  # they add up to `count`
    excluded: "Box | None" = None  # beside the line that leaves this box
    children: "tuple[Box, ...]" = ()  # with `excluded`, they add up to `count`

    @property
    def lines(self) -> list[str]:
        text = _("{name} (n = {count})")
        parts = (text.format(name=name, count=numbers.count(count)) for name, count in self.parts)
        return [*self.title.splitlines(), f"n = {numbers.count(self.count)}", *parts]

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1


def flow_diagrams(analysis: Analysis) -> Iterator[tuple[Result, Box]]:
    """One for the score's own file, and one for a second file that validates it."""
    active = analysis.active
    validation = {each.validation: each for each in analysis.validation_of(active.key)}
    if "rows" in validation:
        yield active, _split(analysis, active, validation["rows"])
    else:
        yield active, _arm(analysis, active, _("Assessed"), active.sample.account.reasons)
    if other := validation.get("file"):
        yield other, _arm(analysis, other, _("Assessed"), other.sample.account.reasons)


def _split(analysis: Analysis, development: Result, validation: Result) -> Box:
    """Rows that were left out ahead of the split are in both accounts."""

    def is_in(result: Result, reason: Reason) -> bool:
        return any(np.array_equal(reason.rows, each.rows) for each in _reasons(result))

    shared = [each for each in _reasons(development) if is_in(validation, each)]
    arms = tuple(
        _arm(analysis, result, title, [each for each in _reasons(result) if not is_in(other, each)])
        for title, result, other in (
            (_("Development"), development, validation),
            (_("Validation"), validation, development),
        )
    )
    return Box(_("Assessed"), development.sample.account.read, (), _excluded(shared), arms)


def _reasons(result: Result) -> list[Reason]:
    return [each for each in result.sample.account.reasons if each.key not in _SPLITS]


def _arm(analysis: Analysis, result: Result, title: str, reasons: Sequence[Reason]) -> Box:
    """Censored rows take part in the weights, so they count as analysed."""
    used = result.sample.account.used + sum(each.count for each in reasons if each.key == "censored")
    excluded = _excluded([each for each in reasons if each.key != "censored"])
    analysed = Box(_("Analysed"), used, children=tuple(_outcomes(analysis, result)))
    return Box(title, used + (excluded.count if excluded else 0), (), excluded, (analysed,))


def _excluded(reasons: Sequence[Reason]) -> Box | None:
    parts = tuple((reason.text, reason.count) for reason in reasons)
    return Box(_("Excluded"), sum(reason.count for reason in reasons), parts) if reasons else None


def _outcomes(analysis: Analysis, result: Result) -> Iterator[Box]:
    """Weighted counts are no numbers of people, so with weights the boxes hold what was observed."""
    sample, present, absent = result.sample, _("Condition present"), _("Condition absent")
    if (censoring := sample.censoring) and (horizon := sample.horizon):
        at_time = time_text(horizon.follow_up.column, horizon.time)
        counts = ((_(name).format(horizon=at_time), censoring.count(state)) for state, name in _STATES.items())
        yield from (Box(name, count) for name, count in counts if count)
    elif result.dataset.source.weight:
        yield from (Box(present, sample.positives), Box(absent, sample.negatives))
    else:
        at = analysis.frozen_point(result) if result.validation else analysis.operating_of(result)
        cuts = analysis.zones_of(result) or (at,)
        called = [(sample.positives, sample.negatives), *((cut.point.tp, cut.point.fp) for cut in cuts), (0, 0)]
        for title, (wider, stricter) in zip(_titles(analysis, at), pairwise(called), strict=True):
            positives, negatives = wider[0] - stricter[0], wider[1] - stricter[1]
            yield Box(title, positives + negatives, ((present, positives), (absent, negatives)))


def _titles(analysis: Analysis, at: OperatingPoint) -> list[str]:
    """Each result of the test, and on a second line its range of scores."""
    result = at.result
    if edges := analysis.zones_of(result):
        names, ranges = [*map(str, zone_names(len(edges) + 1))], zone_ranges(analysis, result)
    else:
        names = [_("Test negative"), _("Test positive")]
        ranges = [f"{operator} {at.threshold_with_unit}" for operator in (short_of(result), result.operator)]
    return [f"{name}\n{scores}" for name, scores in zip(names, ranges, strict=True)]

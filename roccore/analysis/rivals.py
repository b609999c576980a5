"""Two models' decisions about the same cases, whether they are in two columns, a long table or two files."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from roccore.analysis.paired_scores import MOST_SCORES
from roccore.analysis.partners import partners, share_rows
from roccore.analysis.results import Analysis, OperatingPoint, Result
from roccore.data.samples.account import Rows
from roccore.labels import same_label
from roccore.settings import ScoreKey
from roccore.stats.core.thresholds import calls
from roccore.tasks import checkpoint


@dataclass(frozen=True)
class Disagreement:
    """The rows where the active score and another one decide differently; or those where just one of them is right."""

    rival: ScoreKey
    right: Literal["active", "rival"] | None = None


@dataclass(frozen=True)
class PartnerPoint(OperatingPoint):
    """Of a curve that has the active one's cases on rows of its own."""

    own_rows: Rows = field(kw_only=True, compare=False)  # for each row of the active table; -1 for no partner


Rivals = dict[Result, Rows | None]  # with `PartnerPoint.own_rows`, or None where the rows are the same


def rivals_on_same_rows(analysis: Analysis) -> Rivals:
    """Quick."""
    return {other: None for other in _others(analysis) if share_rows(analysis.active, other)}


def may_have_partners(analysis: Analysis) -> bool:
    return any(not share_rows(analysis.active, other) for other in _others(analysis))


def rivals(analysis: Analysis) -> Rivals:
    """The other scores on show that decide about the active score's cases. Slow."""
    active, found = analysis.active, rivals_on_same_rows(analysis)
    for other in [each for each in _others(analysis) if each not in found][:MOST_SCORES]:
        checkpoint()
        if (paired := partners(analysis, active, other)).verdict == "same":
            own_rows = found[other] = np.full(len(active.sample.all_scores), -1, np.int64)
            own_rows[paired.rows[0]] = paired.rows[1]
    return found


def _others(analysis: Analysis) -> list[Result]:
    active = analysis.active
    return [
        other
        for other in analysis.results
        if other is not active
        and other.sample.design_key == active.sample.design_key
        and not (
            (active.dataset.is_multiclass or other.dataset.is_multiclass)
            and not same_label(active.sample.positive, other.sample.positive)
        )
    ]


def rival_point(analysis: Analysis, rival: Result, own_rows: Rows | None) -> OperatingPoint:
    at = analysis.operating_of(rival)
    return at if own_rows is None else PartnerPoint(at.result, at.point, at.rounded_on, own_rows=own_rows)


def disagreements(active: OperatingPoint, rival: OperatingPoint, right: str | None = None) -> Rows:
    """Rows of the active table that have both scores, in the file's order. `right` is as in `Disagreement`."""
    ours, theirs = active.result.sample, rival.result.sample
    called, other = (
        calls(at.result.sample.all_scores, at.point.threshold, at.result.direction) for at in (active, rival)
    )
    checkpoint()
    if isinstance(rival, PartnerPoint):
        wanted = (rival.own_rows >= 0) & (called != other[rival.own_rows])
    else:
        wanted = ours.used_mask() & theirs.used_mask() & (called != other)
    if right:
        wanted &= (called == (ours.counter.codes == ours.positive_code)) == (right == "active")
    return np.flatnonzero(wanted)

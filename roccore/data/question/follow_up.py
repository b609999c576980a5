"""Follow-up: the truth is the event by a horizon. With several horizons, each score has a curve for each."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from roccore.data.guess.follow_up import CENSORING, number_text, proposed_horizons, time_text
from roccore.data.question.cohort import Cohort
from roccore.data.question.row_costs import costs_by_class
from roccore.data.question.truth import Labels
from roccore.data.samples.account import ClassCounter, exclude_where, separate
from roccore.data.samples.follow_up import FollowUp, Horizon
from roccore.data.samples.sample import Sample
from roccore.data.table.column_names import line_of, listed
from roccore.errors import ChoiceNeeded, InputError, WayOut
from roccore.i18n import _
from roccore.settings import Source
from roccore.stats.core.censoring import CENSORED, COMPETING, EVENT, check_horizon, states_at

T = TypeVar("T")

MAX_HORIZONS = 12
_CURVE = re.compile(r"(.+) @ (\d+(?:\.\d+)?(?:e[+-]\d+)?)", re.DOTALL)
_BY_SCORE = ("directions", "thresholds", "zones")


def divided(name: str) -> tuple[str, float | None]:
    """The score and the horizon in a curve's name, such as "enzyme @ 36"."""
    match = _CURVE.fullmatch(name)
    return (match[1], float(match[2])) if match else (name, None)


def with_horizons(source: Source, horizons: Iterable[float]) -> Source:
    """Every score gets a curve at each horizon, and keeps what was said of its old curves."""
    kept = tuple(dict.fromkeys(horizons))
    if len(source.horizons) < 2:
        return replace(source, horizons=kept)

    def renamed(name: str) -> str:
        score, horizon = divided(name)
        return name if horizon in kept else score

    by_score: dict[str, Any] = {
        field: {renamed(name): value for name, value in getattr(source, field).items()} for field in _BY_SCORE
    }
    scores = tuple(dict.fromkeys(divided(name)[0] for name in source.scores))
    return replace(source, horizons=kept, scores=scores, **by_score)


@dataclass(frozen=True, eq=False)
class Horizons:
    """Names the curves, and turns a sample of the status into a sample of the event by a horizon."""

    cohort: Cohort
    follow_up: FollowUp
    times: tuple[float, ...]

    @staticmethod
    def read(cohort: Cohort) -> "Horizons":
        source = cohort.source
        key = "follow-up", cohort.key, source.positive
        follow_up = cohort.cache.get(key, lambda: cohort.shared.get(key, lambda: _read(cohort, key)))
        if not source.horizons:
            message = _("By what time in “{column}” should the event be predicted?").format(column=follow_up.column)
            raise _other_horizon(follow_up, message)
        if not all(0 < time < math.inf for time in source.horizons):
            raise _other_horizon(follow_up, _("A horizon must be a number above 0."))
        if len(source.horizons) > MAX_HORIZONS:
            raise InputError(_("There can be at most {limit} horizons.").format(limit=MAX_HORIZONS))
        return Horizons(cohort, follow_up, source.horizons)

    def curves(self, name: str) -> list[str]:
        """The curves that a name stands for. Projects store these names, so they are not translated."""
        score, horizon = self.divided(name)
        if len(self.times) == 1:
            return [score]
        return [f"{score} @ {number_text(time)}" for time in ([horizon] if horizon in self.times else self.times)]

    def divided(self, name: str) -> tuple[str, float | None]:
        return (name, None) if name in self.cohort.layout.table.head else divided(name)

    def by_curve(self, wanted: Mapping[str, T], named: Callable[[dict[str, T]], dict[str, T]]) -> dict[str, T]:
        """What is said of one curve comes ahead of what is said of its score. `named` gives scores their own names."""
        found: dict[str, T] = {}
        for name in sorted(wanted, key=lambda name: self.divided(name)[1] is not None):
            plain = self.divided(name)[0]
            for score, value in named({plain: wanted[name]}).items():
                found |= dict.fromkeys(self.curves(score + name[len(plain) :]) if score else [""], value)
        return found

    def sample(self, whole: Sample, name: str, *, is_group: bool = False) -> Sample:
        """A group may lack events or follow-up, as it may lack a class."""
        horizon = self.divided(name)[1]
        time = horizon if horizon in self.times else self.times[0]
        return self.cohort.cache.get(("horizon", whole, time), lambda: self._sample(whole, time, is_group))

    def _sample(self, whole: Sample, time: float, is_group: bool) -> Sample:
        follow_up = self.follow_up
        states, codes = self.cohort.cache.get(("states", time), lambda: _states(follow_up, time))
        used, untimed = whole.used_mask(), np.isnan(follow_up.times)
        lost = exclude_where(used & untimed, "no-time")
        lost += exclude_where(used & ~untimed & (codes < 0), "censored", time_text(follow_up.column, time))
        used &= ~untimed & (codes >= 0)
        cohort, costs = self.cohort, None
        if cohort.source.cost_fp or cohort.source.cost_fn:
            classes = (~untimed & (codes == 1), ~untimed & (codes == 0))
            costs = cohort.cache.get(("costs", time), lambda: costs_by_class(cohort, cohort.truth, *classes))
            for each in costs.exclusions:
                blank = np.zeros(len(used), np.bool_)
                blank[each.rows] = True
                lost += exclude_where(used & blank, each.key)
                used &= ~blank
        no_event = _("no event by {time}").format(time=time_text(follow_up.column, time))
        sample = replace(
            whole,
            counter=ClassCounter((no_event, whole.positive), codes, whole.counter.frequencies),
            selection=np.flatnonzero(used) if is_group else used,
            exclusions=whole.exclusions + lost,
            rows_key=(whole.rows_key, follow_up.key, time),
            design_key=(whole.design_key, "horizon", time),
            horizon=Horizon(follow_up, time, states, whole.rows_key),
            all_costs=costs.numbers if costs else None,
        )
        if not is_group:
            assert sample.censoring
            try:
                check_horizon(sample.censoring, time, float(follow_up.times[sample.followed_rows].max(initial=0)))
            except InputError as error:
                raise _other_horizon(follow_up, str(error), offer=False) from error
        return sample


def _states(follow_up: FollowUp, time: float) -> tuple[Any, Any]:
    """Each row's state, and its class: 1 for a case, 0 for a control and -1 where it is not known."""
    states = states_at(follow_up.times, follow_up.endings, time, follow_up.last)
    return states, (states == EVENT).view(np.int8) - (states == CENSORED).view(np.int8)


def _other_horizon(follow_up: FollowUp, message: str, *, offer: bool = True) -> ChoiceNeeded:
    """Only an `offer` has answers, for which the window opens its import dialog."""
    times = [number_text(time) for time in sorted(proposed_horizons(follow_up.column, follow_up.times))]
    return ChoiceNeeded(
        message,
        field="horizons",
        candidates=times if offer else (),
        column=follow_up.column,
        ways_out=[WayOut("horizon", *times)],
    )


def _read(cohort: Cohort, key: Any) -> FollowUp:
    table, name = cohort.layout.table, cohort.source.time or ""
    [column] = table.fetch([name])
    times = np.full(len(column), np.nan) if column.numbers is None else column.numbers.astype(np.float64, copy=False)
    missing = column.missing()
    usable = separate(cohort.filtered + cohort.truth.exclusions, len(column))[0]
    used = ~missing if usable is None else usable & ~missing
    if (bad := used & ~((times >= 0) & (times < np.inf))).any():
        row = int(bad.argmax())
        message = _("“{column}” has “{text}” on line {line}. A follow-up time must be a number, zero or more.")
        raise ChoiceNeeded(
            message.format(column=name, text=listed([column.text(row)]), line=line_of(table, row)),
            field="time",
            column=name,
        )
    last = float(times.max(initial=0, where=used))
    if times.min(initial=last, where=used) == last:
        message = _("“{column}” is constant or empty, so it cannot be the follow-up time.")
        raise ChoiceNeeded(message.format(column=name), field="time", column=name)
    return FollowUp(name, times, _endings(cohort), last, key)


def _endings(cohort: Cohort) -> Any:
    source, labels, truth = cohort.source, cohort.labels, cohort.truth
    if source.positive is None:
        raise InputError(
            _("Follow-up needs one class as the event."), ways_out=[WayOut("positive", placeholder="VALUE")]
        )
    is_event = truth.codes == truth.classes.index(source.positive)
    if source.censored is None:
        if len(truth.classes) > 2:
            raise _censored_needed(labels, [each for each in truth.classes if each != source.positive])
        return np.where(is_event, np.int8(EVENT), np.int8(CENSORED))
    if not source.label:
        message = _("Competing events need the truth as a column, with one value for censored rows.")
        raise InputError(message, ways_out=[WayOut("label", placeholder="COL")])
    is_censored = labels.found.codes == _censored_code(labels, source.censored)
    if (is_censored & is_event).any():
        message = _("“{value}” cannot mean both the event and censoring.").format(value=source.censored)
        raise ChoiceNeeded(message, field="censored", ways_out=[WayOut("censored", placeholder="VALUE")])
    return np.select([is_event, is_censored], [np.int8(EVENT), np.int8(CENSORED)], np.int8(COMPETING))


def _censored_code(labels: Labels, value: str) -> int:
    if (code := labels.found.find(value)) is None:
        message = _("“{column}” has no class “{value}”. Its classes are: {classes}.")
        raise ChoiceNeeded(
            message.format(column=labels.name, value=value, classes=listed(labels.found.values)),
            field="censored",
            candidates=labels.found.values,
            ways_out=[WayOut("censored", placeholder="VALUE")],
        )
    return code


def _censored_needed(labels: Labels, values: list[str]) -> ChoiceNeeded:
    message = _("Which value of “{column}” means censored, with no event seen? Any other is a competing event.")
    return ChoiceNeeded(
        message.format(column=labels.name),
        field="censored",
        candidates=values,
        column=labels.name,
        ways_out=[WayOut("censored", *values[:4])],
    )


def event_of(source: Source, labels: Labels) -> str | None:
    """The positive class as far as it was given: of two values, the one that is not the censored."""
    values = labels.found.values
    if source.positive or not source.time or not source.label or len(values) != 2:
        return source.positive
    if source.censored is not None:
        return values[1 - _censored_code(labels, source.censored)]
    if labels.name in CENSORING:  # such a column has 1 for the event about as often as 0
        raise _censored_needed(labels, list(values))
    return None

"""The intervals at an operating point: which kind applies, and their values."""

from collections.abc import Hashable, Iterable
from functools import partial

from roccore.analysis.results import Analysis, OperatingPoint
from roccore.errors import InputError
from roccore.settings import ScoreKey
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.group_intervals import group_interval
from roccore.stats.inference.intervals import Interval, fixed_interval
from roccore.stats.inference.optimism import chosen_interval
from roccore.stats.operating.cutoffs import Choice, choose


def kept_choice(analysis: Analysis, at: OperatingPoint) -> Choice | None:
    """The rule's choice, if a pin or a frozen threshold has its counts and the user has not typed it in. Slow."""
    settings, result = analysis.settings, at.result
    counts = (at.point.tp, at.point.fp)
    if result.validation:
        return None
    if (typed := analysis.typed_threshold(result.key)) is not None:
        by_hand = result.at(typed)
        if (by_hand.tp, by_hand.fp) == counts:
            return None
    try:
        choice = choose(result.curve, settings.cutoff, costs=settings.costs, guarantee=settings.guarantee)
    except InputError:  # the rule has no threshold on this curve
        return None
    return choice if (choice.point.tp, choice.point.fp) == counts else None


def allows_for(analysis: Analysis, choice: Choice | None) -> bool:
    """Whether the intervals at this choice allow for it; otherwise they are the classic ones."""
    return choice is not None and not analysis.settings.classic_intervals


def classic(analysis: Analysis, at: OperatingPoint, key: str) -> Interval:
    return fixed_interval(key, at.result.curve, at.point, analysis.settings.methods, analysis.settings.costs)


def interval(analysis: Analysis, at: OperatingPoint, key: str, choice: Choice | None) -> Interval:
    """`choice` is what gave the point its threshold, if a rule did. Slow the first time where it is allowed for."""
    return intervals(analysis, at, [key], choice)[key]


def intervals(
    analysis: Analysis, at: OperatingPoint, keys: Iterable[str], choice: Choice | None
) -> dict[str, Interval]:
    if choice is None or not allows_for(analysis, choice):
        return {key: classic(analysis, at, key) for key in keys}
    methods = analysis.settings.methods
    chosen = analysis.remember(
        _cache_key(at.result.key, choice), lambda: {key: chosen_interval(choice, key, methods) for key in MEASURES}
    )
    if at.result.group is None:
        return {key: chosen[key] for key in keys}
    fixed = partial(fixed_interval, curve=choice.curve, point=choice.point, methods=methods, costs=choice.costs)
    return {key: group_interval(key, classic(analysis, at, key), fixed(key), chosen[key]) for key in keys}


def ready(analysis: Analysis, key: ScoreKey | None = None) -> bool:
    """Whether the intervals at the marker, or at another score's threshold, can be had at once."""
    key = key or analysis.active.key
    choice = analysis.choice_of(key)
    return choice is None or not allows_for(analysis, choice) or analysis.remembers(_cache_key(key, choice))


def _cache_key(key: ScoreKey, choice: Choice) -> Hashable:
    return "chosen intervals", key, choice.rule, choice.guarantee

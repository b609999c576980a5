"""A curve's AUC at every horizon. It is kept with the follow-up, so that moving the horizon does not repeat it."""

from collections.abc import Hashable

from roccore.analysis.results import Analysis, Result
from roccore.data.guess.follow_up import horizon_steps
from roccore.stats.models.follow_up import AucOverTime, auc_over_time


def subject(result: Result) -> Hashable:
    """Equal for the curves of one score and group at different horizons."""
    assert result.sample.horizon
    return result.key.source, result.sample.values_key, result.sample.horizon.rows_key, result.direction


def known(analysis: Analysis, result: Result) -> AucOverTime | None:
    """None until `over_time` has been called."""
    assert result.sample.horizon
    found: AucOverTime | None = result.sample.horizon.follow_up.cache.peek(_key(analysis, result))
    return found


def over_time(analysis: Analysis, result: Result) -> AucOverTime:
    """Slow the first time."""
    sample = result.sample
    assert sample.horizon
    follow_up = sample.horizon.follow_up

    def compute() -> AucOverTime:
        rows = sample.followed_rows
        columns = follow_up.times[rows], follow_up.endings[rows], sample.all_scores[rows]
        steps = horizon_steps(follow_up.column, follow_up.last)
        methods = analysis.settings.methods
        return auc_over_time(*columns, result.direction, steps, follow_up.last, methods, **sample.design_of(rows))

    return follow_up.cache.get(_key(analysis, result), compute)


def distinct_curves(results: tuple[Result, ...]) -> tuple[Result, ...]:
    """The first curve of each score and group that has follow-up."""
    firsts: dict[Hashable, Result] = {}
    for result in results:
        if result.sample.horizon:
            firsts.setdefault(subject(result), result)
    return tuple(firsts.values())


def _key(analysis: Analysis, result: Result) -> Hashable:
    return subject(result), analysis.settings.methods.level

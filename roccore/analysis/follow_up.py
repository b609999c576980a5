"""The changes that a user makes to follow-up, and what they should know about it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roccore.analysis import edits
from roccore.analysis.combining import without_combination
from roccore.analysis.results import Analysis, Notice
from roccore.data.dataset import Dataset
from roccore.data.guess.follow_up import proposed_horizons, time_beside, time_text
from roccore.data.question.follow_up import divided, with_horizons
from roccore.errors import WayOut, together
from roccore.i18n import _
from roccore.settings import ScoreKey, Settings
from roccore.stats.core.censoring import EVENT, FOLLOWED

FEW = 10  # events, or rows followed past the horizon


def with_time(settings: Settings, index: int, dataset: Dataset, column: str) -> Settings:
    """Follow-up in this column, at a round time near its median; "" for none. The time is no longer a score."""
    horizons = proposed_horizons(column, dataset.table.head[column].numbers)[:1] if column else ()
    source = with_horizons(settings.sources[index], horizons)
    scores = tuple(score for score in source.scores if score != column)
    source = replace(source, time=column, scores=scores, censored=source.censored if column else None)
    return edits.with_source_replaced(settings, index, source)


def _in_place_of_combinations(settings: Settings, index: int, dataset: Dataset, column: str) -> Settings:
    """A combination cannot go with follow-up. Its first column is drawn if nothing else would be."""
    for name, columns in settings.sources[index].combinations.items():
        settings = without_combination(settings, ScoreKey(index, name), leaving=columns[:1])
    return with_time(settings, index, dataset, column)


def with_horizon_at(settings: Settings, index: int, place: int, time: float | None) -> Settings:
    """Change the horizon at this place, add one past the last, or with None remove it. The marker keeps its curve."""
    source, active = settings.sources[index], settings.active
    horizons = [*source.horizons[:place], *([] if time is None else [time]), *source.horizons[place + 1 :]]
    settings = edits.with_source_replaced(settings, index, with_horizons(source, horizons))
    if active and active.source == index and time and divided(active.score)[1] in source.horizons[place : place + 1]:
        return replace(settings, active=replace(active, score=f"{divided(active.score)[0]} @ {time!r}"))
    return settings


def follow_up_notices(analysis: Analysis) -> Iterator[Notice]:
    for index, dataset in enumerate(analysis.datasets):
        source = dataset.source
        if source.time is None and (time := time_beside(dataset.layout.roles, source.label)):
            text = _(
                "“{time}” looks like follow-up for “{label}”. This curve ignores it, and counts rows that were "
                "censored early as negative."
            )
            button = _("Use it, and drop the combined score") if source.combinations else _("Use the follow-up")
            yield Notice(
                text.format(time=time, label=source.label),
                offer=(button, partial(_in_place_of_combinations, index=index, dataset=dataset, column=time)),
                ways_out=(together(WayOut("time", time), WayOut("horizon", placeholder="T")), WayOut("time", "")),
            )
    texts = []
    for result in analysis.with_groups:
        censoring, horizon = result.sample.censoring, result.sample.horizon
        if not (censoring and horizon and result.has_both_classes):
            continue
        events, followed = censoring.count(EVENT), censoring.count(FOLLOWED)
        if not censoring.is_estimable:
            texts.append(
                _("No row of “{curve}” was followed to the horizon, so its curve cannot be trusted.").format(
                    curve=result.name
                )
            )
        elif min(events, followed) < FEW and result.group is None:
            text = _("At {time} the curve rests on few rows. Events: {events}; followed further: {followed}.")
            time = time_text(horizon.follow_up.column, horizon.time)
            texts.append(text.format(time=time, events=events, followed=followed))
    yield from map(Notice, dict.fromkeys(texts))

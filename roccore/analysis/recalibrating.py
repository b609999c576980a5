"""The edits that add and remove a recalibrated score."""

from dataclasses import replace

from roccore.analysis.combining import without_combination
from roccore.analysis.edits import activated, with_source
from roccore.analysis.results import Result
from roccore.data.question.recalibrated_scores import recalibrated_name, why_not_recalibrate
from roccore.settings import ScoreKey, Settings


def can_recalibrate(result: Result) -> bool:
    dataset = result.dataset
    is_column = not (result.sample.fitted or dataset.table.is_derived(result.sample.score))
    return is_column and dataset.source.positive is not None and not why_not_recalibrate(dataset.source)


def recalibrated(settings: Settings, key: ScoreKey, method: str) -> Settings:
    """The new score is drawn beside the column, and is active."""
    name, known = recalibrated_name(key.score, method), settings.sources[key.source].recalibrations
    changed = with_source(settings, key.source, recalibrations={**known, name: (key.score, method)})
    return activated(changed, replace(key, score=name))


def without_recalibration(settings: Settings, key: ScoreKey) -> Settings:
    known = dict(settings.sources[key.source].recalibrations)
    column = known.pop(key.score)[0]
    return with_source(without_combination(settings, key, leaving=(column,)), key.source, recalibrations=known)

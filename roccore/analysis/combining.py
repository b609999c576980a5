"""The edits that add, change and remove a combined score."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from roccore.analysis.edits import with_source
from roccore.settings import ScoreKey, Settings


def combined(
    settings: Settings,
    key: ScoreKey,
    columns: Sequence[str],
    categorical: Collection[str],
    replacing: str | None = None,
) -> Settings:
    """The combination is drawn and active. `categorical` has those of its columns whose numbers are categories."""
    if replacing is not None:
        settings = without_combination(settings, replace(key, score=replacing), leaving=())
    source = settings.sources[key.source]
    others = (name for name in source.categorical if name not in columns)
    changed = with_source(
        settings,
        key.source,
        combinations={**source.combinations, key.score: tuple(columns)},
        categorical=(*others, *categorical),
        scores=tuple(dict.fromkeys((key.score, *source.scores))),
    )
    return replace(changed, active=key)


def without_combination(settings: Settings, key: ScoreKey, leaving: tuple[str, ...]) -> Settings:
    """Its thresholds and pins go with it. `leaving` is drawn if nothing else would be."""
    source = settings.sources[key.source]
    kept = {
        field: {name: value for name, value in getattr(source, field).items() if name != key.score}
        for field in ("combinations", "thresholds", "zones")
    }
    in_use = {column for columns in kept["combinations"].values() for column in columns}
    changed = with_source(
        settings,
        key.source,
        scores=tuple(name for name in source.scores if name != key.score) or leaving,
        categorical=tuple(name for name in source.categorical if name in in_use),
        **kept,
    )
    holdout = None if settings.holdout and settings.holdout.key == key else settings.holdout
    return replace(changed, pins=tuple(pin for pin in settings.pins if pin.key != key), holdout=holdout)

"""The scores that pins, the marker and a frozen threshold belong to, by their columns' own names."""

from collections.abc import Sequence
from dataclasses import replace

from roccore.data.columns import match_column
from roccore.data.dataset import Dataset
from roccore.settings import ScoreKey, Settings


def with_named_keys(settings: Settings, datasets: Sequence[Dataset]) -> Settings:
    """A key may give its column by number, or in another letter case. One that matches none stays as it is."""

    def named(key: ScoreKey) -> ScoreKey:
        columns = datasets[key.source].table.names if key.source < len(datasets) else ()
        return replace(key, score=match_column(columns, key.score) or key.score)

    holdout = settings.holdout
    return replace(
        settings,
        active=settings.active and named(settings.active),
        pins=tuple(replace(pin, key=named(pin.key)) for pin in settings.pins),
        holdout=replace(holdout, key=named(holdout.key)) if holdout and holdout.key else holdout,
    )

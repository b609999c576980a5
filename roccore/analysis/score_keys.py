"""The scores that pins, the marker and a frozen threshold belong to, by their columns' own names."""

from collections.abc import Sequence
from dataclasses import replace

from roccore.data.dataset import Dataset
from roccore.settings import ScoreKey, Settings


def with_named_keys(settings: Settings, datasets: Sequence[Dataset]) -> Settings:
    """A key may give its column by number, or in another letter case. One that matches none stays as it is."""

    def named(key: ScoreKey) -> ScoreKey:
        return replace(key, score=datasets[key.source].score_named(key.score)) if key.source < len(datasets) else key

    holdout = settings.holdout
    return replace(
        settings,
        active=settings.active and named(settings.active),
        reference=settings.reference and named(settings.reference),
        pins=tuple(replace(pin, key=named(pin.key)) for pin in settings.pins),
        holdout=replace(holdout, key=named(holdout.key)) if holdout and holdout.key else holdout,
    )

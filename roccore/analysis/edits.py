"""The changes a user can make, each from one `Settings` to the next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from roccore.analysis.results import OperatingPoint
from roccore.condition import Condition
from roccore.data.dataset import Dataset
from roccore.data.guess import names
from roccore.i18n import _
from roccore.settings import Direction, Pin, ScoreKey, Settings, Source


def with_source(settings: Settings, index: int, **changes: Any) -> Settings:
    return with_source_replaced(settings, index, replace(settings.sources[index], **changes))


def with_source_replaced(settings: Settings, index: int, source: Source) -> Settings:
    return replace(settings, sources=(*settings.sources[:index], source, *settings.sources[index + 1 :]))


def with_display(settings: Settings, **changes: Any) -> Settings:
    """Axis names that were typed for one view do not go on to another."""
    display, figure = replace(settings.display, **changes), settings.figure
    if display.view != settings.display.view:
        figure = replace(figure, x_label="", y_label="")
    return replace(settings, display=display, figure=figure)


def with_methods(settings: Settings, **changes: Any) -> Settings:
    return replace(settings, methods=replace(settings.methods, **changes))


def with_threshold(settings: Settings, key: ScoreKey, text: str) -> Settings:
    return with_source(settings, key.source, thresholds={**settings.sources[key.source].thresholds, key.score: text})


def with_rule(settings: Settings, cutoff: str, guarantee: float | None = None) -> Settings:
    """The rule takes over from every threshold that the user had set."""
    sources = tuple(replace(source, threshold=None, thresholds={}) for source in settings.sources)
    return replace(settings, sources=sources, cutoff=cutoff, guarantee=guarantee)


def with_truth(settings: Settings, index: int, label: str) -> Settings:
    return with_source_replaced(settings, index, truth_changed(settings.sources[index], label))


def truth_changed(source: Source, label: str) -> Source:
    """Drops the positive class and label rules of the old truth column, and any scores named after it."""
    subject = set(names.subject(source.label or ""))
    follow = source.truths or (subject and all(subject <= set(names.subject(score)) for score in source.scores))
    return replace(
        source,
        label=label,
        truths=(),
        censored=None,
        positive_if=None,
        positive=None,
        label_rules={},
        scores=() if follow else tuple(score for score in source.scores if score != label),
    ).grouped_by(name for name in source.group_columns if name != label)


def truths_changed(source: Source, truths: Sequence[str], scores: Sequence[str]) -> Source:
    """Without `scores`, each truth takes the score that is named after it."""
    if truths[0] != source.label:
        source = truth_changed(source, truths[0])
    return replace(source, truths=tuple(truths), scores=tuple(scores))


def truth_from_condition(source: Source, condition: str) -> Source:
    if condition == source.positive_if:
        return source
    return replace(truth_changed(source, Condition.parse(condition).column), label=None, positive_if=condition)


def with_positive(settings: Settings, index: int, dataset: Dataset, positive: str | None) -> Settings:
    """Where each class has a score column of its own, the scores follow the class."""
    return with_source(settings, index, positive=positive, scores=dataset.with_positive(positive).scores)


def flipped(settings: Settings, key: ScoreKey) -> Settings:
    source = settings.sources[key.source]
    other: Direction = "lower" if source.direction_of(key.score) == "higher" else "higher"
    return with_source(settings, key.source, directions={**source.directions, key.score: other})


def shown(settings: Settings, key: ScoreKey, show: bool) -> Settings:
    """Show or hide a score. A source's last score stays."""
    scores = settings.sources[key.source].scores
    others = tuple(score for score in scores if score != key.score)
    if show == (key.score in scores) or not (show or others):
        return settings
    truths = settings.sources[key.source].truths
    if not show and len(truths) == len(scores):  # its truth goes with it
        truths = tuple(truth for truth, score in zip(truths, scores, strict=True) if score != key.score)
    return with_source(settings, key.source, scores=(*scores, key.score) if show else others, truths=truths)


def activated(settings: Settings, key: ScoreKey) -> Settings:
    return replace(shown(settings, key, True), active=key)


def without_source(settings: Settings, index: int) -> Settings:
    def renumbered(key: ScoreKey | None) -> ScoreKey | None:
        if key is None or key.source == index:
            return None
        return replace(key, source=key.source - (key.source > index))

    holdout_key = renumbered(settings.holdout.key if settings.holdout else None)
    return replace(
        settings,
        sources=settings.sources[:index] + settings.sources[index + 1 :],
        active=renumbered(settings.active),
        reference=renumbered(settings.reference),
        pins=tuple(replace(pin, key=key) for pin in settings.pins if (key := renumbered(pin.key))),
        holdout=replace(settings.holdout, key=holdout_key) if settings.holdout and holdout_key else None,
    )


def pinned(settings: Settings, operating: OperatingPoint) -> Settings:
    taken = {pin.name for pin in settings.pins}
    name = next(name for number in count(1) if (name := _("Pin {number}").format(number=number)) not in taken)
    return replace(settings, pins=(*settings.pins, Pin(name, operating.result.key, operating.threshold_setting)))


def with_pin_named(settings: Settings, index: int, name: str) -> Settings:
    pins = settings.pins
    return replace(settings, pins=(*pins[:index], replace(pins[index], name=name), *pins[index + 1 :]))


def without_pin(settings: Settings, index: int) -> Settings:
    return replace(settings, pins=settings.pins[:index] + settings.pins[index + 1 :])


def at_pin(settings: Settings, pin: Pin) -> Settings:
    return with_threshold(activated(settings, pin.key), pin.key, pin.threshold)


def with_rows_left_out(settings: Settings, index: int, rows: Iterable[int]) -> Settings:
    return with_source(settings, index, left_out=tuple(sorted({*settings.sources[index].left_out, *rows})))

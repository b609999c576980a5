"""The option that turns a score into a calibrated probability."""

from dataclasses import replace

from roccore.data.question.recalibrated_scores import METHODS, recalibrated_name
from roccore.options.kinds import Option
from roccore.options.values import one_of
from roccore.settings import Source


def _read(source: Source, texts: list[str]) -> Source:
    """The new scores are drawn after any that are named, unless they are named themselves."""
    found: dict[str, tuple[str, ...]] = {}
    for column, _equals, given in (text.rpartition("=") for text in texts):
        method = one_of(*METHODS).parse(given)
        if not (column or source.scores):
            raise ValueError(f"name the score, as in COL={method}")
        found |= {recalibrated_name(each, method): (each, method) for each in ([column] if column else source.scores)}
    scores = (*source.scores, *found) if found.keys().isdisjoint(source.scores) else source.scores
    return replace(source, recalibrations={**source.recalibrations, **found}, scores=scores)


def _write(source: Source) -> list[str]:
    """None if all are hidden, since the option would draw them."""
    is_hidden = source.scores and source.recalibrations.keys().isdisjoint(source.scores)
    return [] if is_hidden else ["=".join(parts) for parts in source.recalibrations.values()]


RECALIBRATE = Option(
    "recalibrate",
    "[COL=]platt|isotonic",
    dict,
    "a new score, such as COL_platt: a probability, fitted out of fold; repeatable",
    _read,
    _write,
    repeats=True,
)

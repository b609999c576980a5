"""The option that cuts a score into zones."""

from dataclasses import replace

from roccore.options.kinds import Option
from roccore.options.values import check_keys, joined, named, number, split
from roccore.settings import Source
from roccore.stats.operating.cutoffs import RULES


def _threshold(text: str) -> str:
    rule, _equals, limit = text.partition("=")
    return f"{rule}={number(limit)}" if rule in RULES and limit.endswith("%") else text


def _divided(source: Source, text: str) -> tuple[str, tuple[str, ...]]:
    """What stands before the first "=" is a score, unless it ends in the name of a rule."""
    column, rest = named(text, source.scores)
    if column is None or (column not in source.scores and column.rpartition(",")[2].strip().lower() in RULES):
        column, rest = "", text
    return column, tuple(map(_threshold, split(rest)))


def _read(source: Source, texts: list[str]) -> Source:
    """On top of a project, thresholds for every score replace those that were saved for single ones."""
    given = [_divided(source, text) for text in texts]
    check_keys(given)
    return replace(source, zones={**({} if "" in dict(given) else source.zones), **dict(given)})


ZONES = Option(
    "zones",
    "[COL=]X,Y,...",
    dict,
    "two or more thresholds or rules: rule out, grey zone, rule in; repeatable",
    _read,
    lambda source: [(f"{score}=" if score else "") + joined(texts) for score, texts in source.zones.items()],
    repeats=True,
)

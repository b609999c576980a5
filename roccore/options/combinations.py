"""Options that combine columns into one score."""

from dataclasses import replace

from roccore.options.kinds import Need, Option, repeated
from roccore.options.values import COLUMN, check_keys, joined, split
from roccore.settings import Source


def _read(source: Source, texts: list[str]) -> Source:
    """Beside named scores, a combination is drawn too, and first. With none named it is drawn alone."""
    given = [(name.strip(), split(columns)) for name, _equals, columns in (text.partition("=") for text in texts)]
    if not all(name and columns and all(columns) for name, columns in given):
        raise ValueError("write it as NAME=COL,COL,...")
    check_keys(given)
    names = dict(given)
    is_listed = not source.scores or not names.keys().isdisjoint(source.scores)
    scores = source.scores if is_listed else (*names, *source.scores)
    return replace(source, combinations={**source.combinations, **names}, scores=scores)


def _write(source: Source) -> list[str]:
    shown = {name: columns for name, columns in source.combinations.items() if name in (source.scores or [name])}
    return [f"{name}={joined(columns)}" for name, columns in (source.combinations if shown else {}).items()]


_COMBINING = Need(lambda settings, _output: any(each.combinations for each in settings.sources), "{flag} needs --combine.")

COMBINATION_OPTIONS = (
    Option(
        "combine",
        "NAME=COL,COL,...",
        dict,
        "a new score from logistic regression, cross-validated; repeatable",
        _read,
        _write,
        repeats=True,
    ),
    replace(
        repeated("categorical", COLUMN, "in --combine, this column's numbers are categories; repeatable", "categorical"),
        needs=(_COMBINING,),
    ),
)

"""Options that combine columns into one score."""

from dataclasses import replace

from roccore.options.kinds import Option, repeated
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
    """None if all are hidden, since the option would draw them."""
    is_hidden = source.scores and source.combinations.keys().isdisjoint(source.scores)
    return [] if is_hidden else [f"{name}={joined(columns)}" for name, columns in source.combinations.items()]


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
    repeated("categorical", COLUMN, "in --combine, this column's numbers are categories; repeatable", "categorical"),
)

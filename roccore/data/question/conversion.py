"""How a cell of the file became its score. It is recorded as the scores are made, and the rule is written from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from roccore.data.table.categories import number_text
from roccore.data.table.column import Column
from roccore.labels import as_number

Cell = str | int | float
_BOOLEANS = {"false": 0, "true": 1}  # as they reach Python and SQLite


@dataclass(frozen=True)
class Conversion:
    words: Mapping[Cell, float | None] = field(default_factory=dict)  # cells that stand for a number, or for no score
    numeric: bool = True  # any other cell is the number that it spells
    replacements: Mapping[str, str] = field(default_factory=dict)  # in turn, these make a number of text such as "10%"
    predicted: str = ""  # the column whose class the score is the confidence in
    predictions: Mapping[Cell, bool] = field(default_factory=dict)  # True for the positive class
    certain: int = 0  # against the other class, the score is this minus the confidence


AS_IT_IS = Conversion()


def spellings(column: Column, values: Iterable[str]) -> Iterator[tuple[Cell, str]]:
    """These values and the column's words, each with the cell that other programs see there."""
    labels = column.value_labels
    stored = {label: code if isinstance(code, str) else number_text(code) for code, label in labels.items()}
    for value in dict.fromkeys((*values, *(labels.get(word, word) for word in column.words))):
        text = stored.get(value, value)
        if column.codes is not None or text in _BOOLEANS:
            yield text, value
        elif (number := as_number(text)) is not None:
            yield int(number) if number.is_integer() else number, value
        if text in _BOOLEANS:
            yield _BOOLEANS[text], value

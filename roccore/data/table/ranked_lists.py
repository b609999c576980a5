"""Lists of classes sorted by score, as classifiers' pipelines give them. A place in such a list is not a class."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.profiles import FEW, Profile
from roccore.data.table.categories import categories
from roccore.data.table.column_names import line_of
from roccore.data.table.table import Column, Table
from roccore.errors import ChoiceNeeded
from roccore.i18n import _

_PLACE = re.compile(r"(?:(.*)\.)?(\d+)(?:\.([^.]+))?")  # "output.0.label" or "labels.0"


@dataclass(frozen=True)
class Ranking:
    """For each place in the list, the column that names a class and the column with that class's score."""

    name: str
    classes: tuple[str, ...]
    scores: tuple[str, ...]


def find_rankings(profiles: Mapping[str, Profile]) -> list[Ranking]:
    lists: dict[tuple[str, str], list[str]] = {}
    for name in profiles:
        if "." in name and (place := _PLACE.fullmatch(name)):
            lists.setdefault((place[1] or "", place[3] or ""), []).append(name)
    found = []
    for (owner, key), scores in lists.items():
        if len(scores) < 2 or not all(profiles[name].fractional for name in scores):
            continue
        for (other_owner, other_key), classes in lists.items():
            # A list of records, or two lists side by side.
            beside = other_owner == owner if key else not other_key
            if beside and len(classes) == len(scores) and _name_classes([profiles[name] for name in classes], key):
                found.append(Ranking(".".join(filter(None, (owner, key))), tuple(classes), tuple(scores)))
                break
    return found


def _name_classes(places: Sequence[Profile], key: str) -> bool:
    if any(place.values is None for place in places):
        return False
    if not any(place.numeric for place in places):
        return True
    # Numbers may as well be several truths of 0 and 1, unless they sit in a record or are called predictions.
    return bool(key and (places[0].name in names.LABEL or places[0].name in names.IDENTIFIER)) or (
        places[0].name in names.TOP_CLASSES
    )


def by_class(table: Table, ranking: Ranking) -> list[Column]:
    """A score column for each class that the lists name."""
    columns = table.fetch([*ranking.classes, *ranking.scores])
    rows, places = len(columns[0]), len(ranking.classes)
    scores: dict[str, np.ndarray] = {}
    listed = np.zeros(rows, bool)
    for classes, score in zip(columns[:places], columns[places:], strict=True):
        found = categories(classes, FEW)
        if found is None or score.numbers is None:
            continue
        listed |= found.codes >= 0
        for code, value in enumerate(found.values):
            own = scores.setdefault(value, np.full(rows, np.nan, np.result_type(score.numbers, np.float32)))
            np.copyto(own, score.numbers, where=found.codes == code)
    for value, own in scores.items():
        if (absent := listed & np.isnan(own)).any():  # leaving these out would drop just the low scores
            message = _("On line {line}, the list “{column}” has no score for “{value}”. Save every class's score.")
            line = line_of(table, np.argmax(absent))
            raise ChoiceNeeded(message.format(line=line, column=ranking.name, value=value), field="scores")
    return [Column(f"{ranking.name}[{value}]", scores[value]) for value in sorted(scores)]

"""How two files that are opened together may be related: two classes, scores and labels, or separate curves."""

from collections.abc import Mapping
from typing import Literal

from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.data.store import DataStore
from roccore.data.table.table import Table
from roccore.labels import polarity
from roccore.settings import File, Source

Pairing = Literal["negatives", "labels", "separate"]


def in_order(first: File, second: File) -> dict[Pairing, tuple[Source, ...]]:
    """The sources for each pairing, with the files as they come."""
    return {
        "separate": (Source(first), Source(second)),
        "negatives": (Source(first, negatives=second),),
        "labels": (Source(first, labels=second),),
    }


def pairings(store: DataStore, first: File, second: File) -> Mapping[Pairing, tuple[Source, ...]]:
    """The sources for each pairing, likeliest first, each with the two files the likelier way round."""
    tables = [store.table(file) for file in (first, second)]
    roles = [store.layout(Source(file)).roles for file in (first, second)]
    has_truth = [_has_truth(table, role) for table, role in zip(tables, roles, strict=True)]
    has_score = [bool(role.scores(())) for role in roles]

    positives, negatives = (second, first) if _leaning(tables[1]) > _leaning(tables[0]) else (first, second)
    truth_first = (has_truth[0], not has_score[0]) > (has_truth[1], not has_score[1])
    scores, labels = (second, first) if truth_first else (first, second)
    found = in_order(first, second)
    found["negatives"] = in_order(positives, negatives)["negatives"]
    found["labels"] = in_order(scores, labels)["labels"]
    likeliest: Pairing = "separate" if all(has_truth + has_score) else "labels" if any(has_truth) else "negatives"
    return {likeliest: found[likeliest]} | found


def _has_truth(table: Table, roles: Roles) -> bool:
    ranks = roles.label_ranks(table.names, final=table.head_is_all)
    # A file of one class often repeats that class in a column.
    return any(rank >= 0 and (roles.profiles[name].count > 1 or not table.head_is_all) for name, rank in ranks.items())


def _leaning(table: Table) -> int:
    """Above zero when the file's name suggests positives, below for negatives."""
    parts = names.words(table.name.partition(".")[0])
    if "non" in parts or "not" in parts:
        return -1
    sides = [polarity(names.singular(word)) for word in parts if len(word) > 1]
    return sides.count(True) - sides.count(False)

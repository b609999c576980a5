"""Sets of score columns with one for each class: probabilities, or the logits that they come from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.data.table.table import Column
from roccore.labels import as_number, fold, positive_class
from roccore.tasks import checkpoint

SOFTMAX = "softmax"  # as a score: the softmax of the class columns; projects store it, so not translated

Stem = tuple[str, ...]


@dataclass(frozen=True)
class ClassScores:
    class_of: Mapping[str, str]  # by column, in the order of the classes; empty where that is not known
    members: tuple[str, ...]  # also the columns of classes that no row has
    kind: Literal["scores", "logits", "unsure"]  # "unsure": logits, or else separate scores
    without_rows: Mapping[str, str] = field(default_factory=dict)  # the class of each of those other members

    @property
    def all_classes(self) -> dict[str, str]:
        """By column. A class with no rows keeps its place, where the columns are in the order of the classes."""
        found = {**self.class_of, **self.without_rows}
        numbers = {name: as_number(value) for name, value in found.items()}
        return found if None in numbers.values() else dict(sorted(found.items(), key=lambda one: float(one[1])))


def class_sets(roles: Roles, classes: Sequence[str], scores: Sequence[str]) -> list[ClassScores]:
    """Every set among `scores`, those that need no softmax first."""
    scores = scores[: 1000 + 20 * len(classes)]  # the likeliest come first, and the rest are markers
    found = (
        list(_by_name(roles, classes, scores))
        or list(_by_side(roles, classes, scores))
        or list(_in_order(roles, classes, scores))
        or list(_by_name(roles, classes, scores, partly=True))
        or list(_of_unknown_classes(roles, scores))
    )
    return sorted(found, key=lambda one: one.kind != "scores")


def softmax_name(column: str) -> str:
    return f"{SOFTMAX}({column})"


def softmax(logits: Sequence[Column]) -> list[Column]:
    values = np.array([np.full(len(one), np.nan) if one.numbers is None else one.numbers for one in logits], float)
    checkpoint()
    with np.errstate(invalid="ignore"):
        values -= values.max(axis=0)
    np.exp(values, out=values)
    values /= values.sum(axis=0)
    return [Column(softmax_name(one.name), own) for one, own in zip(logits, values, strict=True)]


def shares_of_one(roles: Roles, score: str, scores: Sequence[str]) -> list[str]:
    """The columns named like `score` that add up to one with it, and so are the probabilities of some classes."""
    own = names.words(score)
    fractions = [name for name in scores if roles.profiles[name].fractional and roles.profiles[name].low >= 0]
    alike = (
        [name for name in fractions if names.words(name)[:1] == own[:1]],
        [name for name in fractions if names.words(name)[-1:] == own[-1:]],
        [name for name in fractions if not roles.profiles[name].named_score and roles.profiles[name].high <= 1],
    )
    return next((one for one in alike if score in one and len(one) > 1 and _sum_to_one(roles, one)), [])


def order_is_unsure(class_scores: Mapping[str, str], classes: Sequence[str]) -> bool:
    """For "case" and "control", "p0" is the cases' column in sorted order, but the controls' where a case is 1."""
    columns = list(class_scores)
    by_order = all(names.without(name, value) is None for name, value in class_scores.items())
    by_side = positive_class(columns) is not None and as_number(columns[0]) is None
    return len(columns) == 2 and by_order and not by_side and positive_class(classes) == class_scores[columns[0]]


def _by_name(
    roles: Roles, classes: Sequence[str], scores: Sequence[str], *, partly: bool = False
) -> Iterator[ClassScores]:
    """With `partly`, some classes may have no column."""
    families: dict[Stem, dict[str, str]] = {}
    by_word: dict[str, list[str]] = {}  # so that a name is not tried against each of a thousand classes
    for value in classes:
        by_word.setdefault("".join(names.words(value)[:1]) if value.isascii() else "", []).append(value)
    exact = {fold(value): value for value in classes}
    for name in (name for name in scores if roles.profiles[name].name):
        possible = [value for word in ("", *names.words(name)) for value in by_word.get(word, ())]
        longest_first = sorted(possible, key=lambda value: -len(value))  # so that "p_not_spam" is not taken for spam's
        for value in [exact[fold(name)]] if fold(name) in exact else longest_first:
            if (stem := names.without(name, value)) is not None:
                families.setdefault(stem, {}).setdefault(value, name)
                break
    numbered = all(as_number(value) is not None for value in classes)
    for stem, family in families.items():
        if len(family) < (max(3, len(classes) // 2 + 1) if partly else len(classes)):
            continue
        class_of = {family[value]: value for value in classes if value in family}
        own = list(class_of)
        absent = [name for name in scores if name not in class_of and _is_sibling(name, own[0], stem, numbered)]
        members = [*own, *absent]
        if absent and _sum_to_one(roles, own) and not (len(own) > 2 and _sum_to_one(roles, members)):
            members = own
        kind = _kind(roles, members, stem)
        # "score1" to "score3" may be three models, and the labels may count from 1 where the columns count from 0.
        if partly and numbered and "0" not in family and (absent or not _sum_to_one(roles, members)):
            continue
        if numbered:
            if _is_listed(own[0]) and classes[0] != "0":  # the places count from 0, and the classes may not
                continue
            # "marker1" and "marker2" have nothing to do with the classes 1 and 2.
            named = " ".join(stem)
            from_model = not stem or named in names.SCORE or named in names.LABEL
            by_name = (from_model or (kind != "scores" and _may_be_output(own[0], stem))) and (
                len(classes) > 2 or classes[0] == "0"
            )
            if not (by_name or kind == "logits" or _sum_to_one(roles, members)):
                continue
        if kind == "unsure" and len(classes) > 2 and not numbered:  # decision values, one class against the rest
            kind = "scores"
        others = {
            name: " ".join(word for word in names.words(name) if word not in stem) for name in members[len(own) :]
        }
        yield ClassScores(class_of, tuple(members), kind, others)


def _by_side(roles: Roles, classes: Sequence[str], scores: Sequence[str]) -> Iterator[ClassScores]:
    """Such as "prob_neg" and "prob_pos" for the classes 0 and 1."""
    positive = positive_class(classes)
    worded = [name for name in scores[:12] if roles.profiles[name].name and as_number(name) is None]
    for pair in combinations(worded if positive else (), 2):
        if own := positive_class(pair):
            kind = _kind(roles, pair, tuple(word for word in names.words(pair[0]) if word in names.words(pair[1])))
            if kind != "scores" or _sum_to_one(roles, pair):
                sides = {name: value for value in classes for name in pair if (name == own) == (value == positive)}
                yield ClassScores(sides, pair, kind)


def _in_order(roles: Roles, classes: Sequence[str], scores: Sequence[str]) -> Iterator[ClassScores]:
    """Nameless or numbered columns as `predict_proba` gives them: one for each class, in sorted order."""
    families: dict[Stem, dict[int, str]] = {}
    for name in (name for name in scores if roles.profiles[name].numeric):
        parts = names.words(name)
        if places := [place for place, word in enumerate(parts) if word.isdecimal()]:
            stem = parts[: places[-1]] + parts[places[-1] + 1 :]
            families.setdefault(stem, {})[int(parts[places[-1]])] = name
    numbered = all(as_number(value) is not None for value in classes)
    for stem, family in families.items():
        columns = [family[number] for number in sorted(family)]
        nameless = not roles.profiles[columns[0]].name
        if len(columns) == len(classes):
            class_of = dict(zip(columns, classes if numbered else sorted(classes), strict=True))
        elif nameless and classes[0] == "0" and all(one.isdecimal() and int(one) < len(columns) for one in classes):
            class_of = {columns[int(value)]: value for value in classes}
        else:
            continue
        kind = _kind(roles, columns, stem)
        if kind == "logits" and 0 not in family:  # "logit1" and "logit2" may be two models
            kind = "unsure"
        from_model = " ".join(stem) in names.LOGIT or (0 in family and _may_be_output(columns[0], stem))
        if (kind != "scores" and (nameless or from_model)) or _sum_to_one(roles, columns):
            others = {name: str(place) for place, name in enumerate(columns) if name not in class_of}
            yield ClassScores(class_of, tuple(columns), kind, others)


def _of_unknown_classes(roles: Roles, scores: Sequence[str]) -> Iterator[ClassScores]:
    """Logits that name none of the classes: "logit_cat" and "logit_dog" beside 0 and 1, or those of two models."""
    logits = [
        name
        for name in scores
        if roles.profiles[name].fractional
        and (
            name in names.LOGIT or (_is_listed(name) and name in names.NETWORK_OUTPUT and roles.profiles[name].low < 0)
        )
    ]
    if len(logits) > 1 and not _sum_to_one(roles, logits):
        yield ClassScores({}, tuple(logits), "unsure")


def _is_sibling(name: str, member: str, stem: Stem, numbered: bool) -> bool:
    """Whether a column is named like a member of a set, but for another class."""
    parts = names.words(name)
    rest = [word for word in parts if word not in stem]
    if numbered:
        return len(parts) == len(stem) + 1 and any(
            word.isdecimal() and parts[:place] + parts[place + 1 :] == stem for place, word in enumerate(parts)
        )
    same_end = parts[: len(stem)] == names.words(member)[: len(stem)] == stem or parts[-len(stem) :] == stem
    return bool(stem) and bool(rest) and same_end and not any(word in names.SUMMARY for word in rest)


def _is_listed(name: str) -> bool:
    """Whether the column is one element of a list or an array."""
    return re.search(r"\.\d+$", name) is not None


def _may_be_output(name: str, stem: Stem) -> bool:
    named = " ".join(stem)
    return not stem or _is_listed(name) or named in names.SCORE or named in names.RAW_OUTPUT or named in names.LABEL


def _kind(roles: Roles, columns: Sequence[str], stem: Stem) -> Literal["scores", "logits", "unsure"]:
    profiles, named = [roles.profiles[name] for name in columns], " ".join(stem)
    if not all(profile.numeric for profile in profiles) or _sum_to_one(roles, columns):
        return "scores"
    if named in names.LOGIT:
        return "logits"
    listed = _is_listed(columns[0])
    if not any(one.low < 0 or (listed and one.fractional and one.high > 1) for one in profiles):
        return "scores"
    return "logits" if listed and named in names.NETWORK_OUTPUT else "unsure"


def _sum_to_one(roles: Roles, columns: Sequence[str]) -> bool:
    """As probabilities, as percentages or as the logarithms of probabilities."""
    rows = min(len(roles.head[name]) for name in columns)
    parts = [numbers[:rows].astype(float) for name in columns if (numbers := roles.head[name].numbers) is not None]
    if all(roles.profiles[name].high <= 0 for name in columns):
        parts = [np.exp(part) for part in parts]
    with np.errstate(all="ignore"):
        total = sum(parts, np.zeros(rows))
    total = total[~np.isnan(total)]
    return len(total) > 0 and any(bool(np.all(np.abs(total - one) <= 0.03 * one)) for one in (1, 100))

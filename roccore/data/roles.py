"""Which column could be the truth, a score or a group, from names and values. No guess looks at an AUC."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from roccore.data import names
from roccore.data.categories import categories, distinct
from roccore.data.levels import is_scale
from roccore.data.table import Column
from roccore.labels import as_number, fold, label_key, polarity, positive_class
from roccore.work import checkpoint

FEW = 100  # more values than this in the first rows are not classes or groups
_PLAIN_ANSWERS = frozenset({"true", "yes", "y", "t", "ja", "oui", "是", "有"})


@dataclass(frozen=True)
class Profile:
    """What a column's name and values look like."""

    name: str  # empty where the file gives none
    values: tuple[str, ...] | None  # `None` for more than a few, and for fractions
    filled: int
    numeric: bool
    whole: bool
    low: float
    high: float
    counts_rows: bool
    rising: bool
    ordered: bool

    @classmethod
    def of(cls, column: Column, named: bool) -> "Profile":
        filled = len(column) - int(np.count_nonzero(column.missing()))
        numbers = np.empty(0) if column.numbers is None else column.numbers[:: len(column) // 10_000 + 1].astype(float)
        numbers = numbers[~np.isnan(numbers)]
        finite = numbers[np.isfinite(numbers)]
        whole = bool(np.all(finite == np.floor(finite)))
        steps = np.diff(finite.clip(-1e300, 1e300))
        numeric = len(numbers) > 0 and (not column.words or len(distinct(numbers)) * 2 >= len(column.words))
        found = None if numeric and not whole else categories(column, FEW)
        return cls(
            name=column.name if named and not names.is_generated(column.name) else "",
            values=None if found is None else found.values,
            filled=filled,
            numeric=numeric,
            whole=whole,
            low=float(finite.min(initial=np.inf)),
            high=float(finite.max(initial=-np.inf)),
            counts_rows=whole and len(finite) > 2 and finite[0] in (0, 1) and bool(np.all(steps == 1)),
            rising=whole and len(finite) > 2 and bool(np.all(steps > 0)),
            ordered=bool(column.ordered),
        )

    @property
    def count(self) -> int:
        return FEW + 1 if self.values is None else len(self.values)

    @property
    def fractional(self) -> bool:
        return self.numeric and not self.whole

    @property
    def is_identifier(self) -> bool:
        named_score = self.name in names.SCORE or self.name in names.MEASURE
        if self.name in names.IDENTIFIER or self.name in names.FOLD:
            # A "risk index", a "Charlson index" and a "fold change" are measurements.
            *subject, last = names.words(self.name)
            is_scale_index = last == "index" and bool(subject) and " ".join(subject) not in names.BOOKKEEPING
            return not (self.fractional or (named_score and last != "id") or (is_scale_index and not self.rising))
        return self.counts_rows and not named_score and (not self.name or self.filled >= 20)

    @property
    def is_prediction(self) -> bool:
        return self.name in names.PREDICTED and self.name not in names.TRUE and not self.fractional


class Roles:
    """The candidates for each role among a table's columns, likeliest first."""

    def __init__(self, head: Mapping[str, Column], named: bool) -> None:
        self.head = head
        self.named = named
        self.profiles: dict[str, Profile] = {}
        for name, column in head.items():
            checkpoint()
            self.profiles[name] = Profile.of(column, named)
        for name, first in list(self.profiles.items())[:1]:
            if named and not first.name and first.whole and first.count > 2:  # row names, as R and pandas save them
                self.profiles[name] = replace(first, counts_rows=True)

    def closer(self, columns: Sequence[Column]) -> "Roles":
        """With these columns judged by all their rows, since the first ones said too little."""
        roles = copy(self)
        roles.profiles = self.profiles | {column.name: Profile.of(column, self.named) for column in columns}
        return roles

    def label_ranks(self, among: Collection[str], *, final: bool) -> dict[str, int]:
        """Until the ranks are `final`, a column with one value so far may be the truth of a sorted file."""
        ranks = {name: rank for name in among if (rank := _label_rank(self.profiles[name], final)) is not None}
        return dict(sorted(ranks.items(), key=lambda item: -item[1]))

    def safest_label(self, ranks: Mapping[str, int]) -> str | None:
        best = max(ranks.values(), default=-1)
        for name, rank in list(ranks.items())[:10]:  # a score column for each of many classes outweighs a better name
            values = self.profiles[name].values or ()
            if rank >= 3 and best < 6 and len(values) > 2 and self.class_scores(values, self.scores([name])):
                return name
        tied = [name for name, rank in ranks.items() if rank == best]
        if len(tied) > 1 and self.named:
            # "cancer_probability" says which of several outcomes was predicted.
            scores = [fold(name) for name in self.scores(ranks) if name in names.SCORE or name in names.MEASURE]
            tied = [name for name in tied if len(name) > 2 and any(fold(name) in score for score in scores)]
        return tied[0] if len(tied) == 1 and best >= 0 and not self.may_be_predicted(tied[0], ranks) else None

    def may_be_predicted(self, name: str, ranks: Mapping[str, int]) -> bool:
        """Some tools call their prediction "Label", and put it beside a truth that has the user's own name."""
        profile, column = self.profiles[name], self.head[name]
        rivals = [other for other, rank in ranks.items() if rank >= 0 and self.profiles[other].values == profile.values]
        if (
            name not in names.LABEL
            or name in names.TRUE
            or profile.count != 2
            or profile.filled < 20
            or len(rivals) < 2
        ):
            return False
        classes = categories(column, FEW)
        for score in self.scores(ranks)[:2]:
            scale, numbers = self.profiles[score], self.head[score].numbers
            if classes and numbers is not None and score in names.SCORE and 0 <= scale.low < scale.high <= 1:
                # The confidence of a winner, or a probability that was cut at a half.
                cut = (
                    len(numbers) == len(column)
                    and len(distinct((classes.codes ^ (numbers > 0.5))[numbers != 0.5])) == 1
                )
                if scale.low >= 0.5 or cut:
                    return True
        return False

    def scores(self, taken: Collection[str], classes: Sequence[str] = ()) -> list[str]:
        ranks = {
            name: rank - (2 if place == 0 and profile.rising else 0)
            for place, (name, profile) in enumerate(self.profiles.items())
            if name not in taken and (rank := _score_rank(profile, classes)) is not None
        }
        return sorted(ranks, key=lambda name: -ranks[name])

    def groups(self, taken: Collection[str]) -> list[str]:
        found = [
            name
            for name, profile in self.profiles.items()
            if name not in taken
            and 0 < profile.count <= FEW
            and not (profile.fractional or profile.is_prediction or profile.counts_rows)
            and (profile.count <= 3 or profile.count * 3 <= profile.filled)
            and (profile.count <= 12 or not profile.numeric or name in names.FOLD)
        ]
        return sorted(
            found, key=lambda name: (self.profiles[name].numeric and name not in names.FOLD, name not in names.TRAIT)
        )

    def predictions(self, taken: Collection[str]) -> list[str]:
        """Columns that may hold a predicted class. Beside another truth, a plain "label" is one."""
        beside_truth = any(name in names.TRUE for name in taken)
        return [
            name
            for name, profile in self.profiles.items()
            if name not in taken
            and profile.count <= FEW
            and not profile.fractional
            and (
                profile.is_prediction
                or fold(name) == "label"
                or (beside_truth and profile.name in names.LABEL and name not in names.TRUE)
            )
        ]

    def class_scores(self, classes: Sequence[str], scores: Sequence[str]) -> dict[str, str]:
        """The class that each column is the probability of, for every full set of such columns."""
        families: dict[tuple[str, ...], dict[str, str]] = {}
        for name in (name for name in scores if self.profiles[name].name):
            # The longest class name first, so that "p_not_spam" is not taken for spam's.
            for value in sorted(classes, key=lambda value: (fold(value) != fold(name), -len(value))):
                if (stem := names.without(name, value)) is not None:
                    families.setdefault(stem, {}).setdefault(value, name)
                    break
        numbered = all(as_number(value) is not None for value in classes)
        found = {
            family[value]: value
            for stem, family in families.items()
            if len(family) == len(classes)
            # "marker1" and "marker2" have nothing to do with the classes 1 and 2.
            and (not numbered or self._is_class_family(stem, classes, list(family.values())))
            for value in classes
        }
        return found or self._class_scores_by_side(classes, scores) or self._class_scores_in_order(classes, scores)

    def _class_scores_by_side(self, classes: Sequence[str], scores: Sequence[str]) -> dict[str, str]:
        """Such as "prob_neg" and "prob_pos" for the classes 0 and 1."""
        positive = positive_class(classes)
        worded = [name for name in scores[:12] if self.profiles[name].name and as_number(name) is None]
        for pair in combinations(worded if positive else (), 2):
            if (own := positive_class(pair)) and self._sum_to_one(pair):
                return {name: value for value in classes for name in pair if (name == own) == (value == positive)}
        return {}

    def _is_class_family(self, stem: Sequence[str], classes: Sequence[str], columns: Sequence[str]) -> bool:
        named = " ".join(stem)
        by_name = not stem or named in names.SCORE or named in names.LABEL
        return self._sum_to_one(columns) or (by_name and (len(classes) > 2 or classes[0] == "0"))

    def _class_scores_in_order(self, classes: Sequence[str], scores: Sequence[str]) -> dict[str, str]:
        """Nameless or numbered columns as `predict_proba` gives them: one for each class, in sorted order."""
        columns = [name for name, profile in self.profiles.items() if profile.numeric and name in scores]
        numbered = all(any(word.isdigit() for word in names.words(name)) for name in columns)
        if not (numbered and len(columns) == len(classes) and self._sum_to_one(columns)):
            return {}
        in_order = classes if all(as_number(value) is not None for value in classes) else sorted(classes)
        return dict(zip(columns, in_order, strict=True))

    def _sum_to_one(self, columns: Sequence[str]) -> bool:
        rows = min(len(self.head[name]) for name in columns)
        numbers = [self.head[name].take(slice(rows)).numbers for name in columns]
        with np.errstate(all="ignore"):
            total = sum((part.astype(float) for part in numbers if part is not None), np.zeros(rows))
        total = total[~np.isnan(total)]
        return len(total) > 0 and any(bool(np.all(np.abs(total - one) <= 0.03 * one)) for one in (1, 100))

    def is_finished_curve(self) -> bool:
        rates = [name for name, profile in self.profiles.items() if profile.numeric and profile.name]
        return any(
            any(name in one for name in rates) and any(name in other for name in rates)
            for one, other in names.CURVE_AXES
        )

    def class_pair(self) -> tuple[str, str] | None:
        """Two number columns that are named after a positive class and a negative one."""
        numeric = [name for name, profile in self.profiles.items() if profile.numeric and profile.name][:20]
        for pair in combinations(numeric, 2):
            plain = [
                " ".join(names.singular(word) for word in names.words(name) if word not in names.COUNT) for name in pair
            ]
            if all(as_number(name) is None for name in plain) and (positive := positive_class(plain)):
                return pair if positive == plain[0] else (pair[1], pair[0])
        return None

    def identity_pair(self) -> tuple[str, str] | None:
        """Two columns of identifiers that are equal in some rows."""
        keys = [
            name
            for name, profile in self.profiles.items()
            if not (profile.fractional or profile.is_prediction or name in names.FOLD or name in names.TRAIT)
            and (profile.name or not profile.counts_rows)
        ][:12]
        for first, second in combinations(keys, 2):
            one, other = self.head[first], self.head[second]
            rows = range(0, min(len(one), len(other)), len(one) // 500 + 1)
            ours, theirs = ({column.text(row) for row in rows} for column in (one, other))
            alike = len(ours & theirs) * 4 >= max(len(ours), len(theirs)) or not self.profiles[first].numeric
            if alike and any(one.text(row) and one.text(row) == other.text(row) for row in rows):
                return first, second
        return None


def _label_rank(profile: Profile, final: bool) -> int | None:
    name = profile.name
    by_name = 8 if name in names.TRUE else 6 if name in names.LABEL else 4 if name in names.CONDITION else 0
    if profile.is_prediction or profile.fractional or name in names.FOLD or name in names.WEIGHT or name in names.COUNT:
        return None
    if profile.values is None or (name in names.IDENTIFIER and (by_name < 6 and (not by_name or profile.count > 2))):
        return None
    if profile.count > 2 and (name in names.SCORE or profile.counts_rows):
        return None
    if profile.count < 2 and final:
        return by_name - 1 if by_name > 4 else None
    known = [value for value in profile.values if polarity(value) is not None]
    if profile.count <= 2 or (len(known) >= 2 and profile.count <= 5):
        telling = any(polarity(value) and fold(value) not in _PLAIN_ANSWERS for value in known)
        if not by_name and (name in names.TRAIT or name in names.SCORE):
            return -1
        return max(by_name, 4 if telling else 2)
    if by_name:
        return by_name - 3
    return (
        None if profile.count > 20 or profile.count * 2 > profile.filled or name in names.MEASURE else -1 if name else 0
    )


def _score_rank(profile: Profile, classes: Sequence[str]) -> int | None:
    name = profile.name
    by_name = 8 if name in names.SCORE else 5 if name in names.MEASURE else 0
    if profile.is_identifier or name in names.WEIGHT:
        return None
    are_classes = profile.count <= len(classes) and set(map(label_key, profile.values or ())) <= set(
        map(label_key, classes)
    )
    if profile.is_prediction and (are_classes or profile.count <= 2) and not {"score", "prob"} & set(names.words(name)):
        return None
    if not profile.numeric:
        if profile.ordered or (profile.values and is_scale(profile.values)):
            return -4
        return -5 if by_name and not are_classes else None
    if profile.whole and profile.count <= 2 and not by_name:
        return None
    if not by_name and (name in names.TRAIT or name in names.COUNT or name in names.TRUE or name in names.LABEL):
        return -3 + profile.fractional
    like_probability = profile.fractional and profile.low >= 0 and profile.high <= 1 and bool(by_name or not name)
    return by_name + profile.fractional + like_probability

"""The candidates for each role among a table's columns, by the evidence for them."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import combinations

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.evidence import CALLED_CLASS, COUNT, RATE, Role, strengths
from roccore.data.guess.levels import is_scale
from roccore.data.guess.profiles import FEW, Profile
from roccore.data.table.ranked_lists import find_rankings
from roccore.data.table.table import Column
from roccore.labels import as_number, fold, label_key, positive_class


class Roles:
    """Candidates come likeliest first."""

    def __init__(self, head: Mapping[str, Column], named: bool) -> None:
        self.head = head
        self.named = named
        self.profiles = Profile.of_each(head.values(), named)
        self._strengths: dict[Role, dict[str, int]] = {}
        for name, first in list(self.profiles.items())[:1]:
            if named and not first.name and first.whole and first.count > 2:  # row names, as R and pandas save them
                self.profiles[name] = replace(first, counts_rows=True)
        self.rankings = find_rankings(self.profiles)
        self._mark_relations()

    def _mark_relations(self) -> None:
        """Record the evidence about each column that depends on the other columns."""
        ranked = {name for ranking in self.rankings for name in (*ranking.classes, *ranking.scores)}
        modelled = {
            names.subject(one.name)
            for one in self.profiles.values()
            if one.fractional and one.name in names.PROBABILITY
        }
        for name, profile in self.profiles.items():
            subject = names.subject(profile.name) if profile.values else ()
            is_modelled = subject in modelled and any(not word.isdigit() for word in subject)
            if is_modelled or name in ranked:
                self.profiles[name] = replace(profile, in_ranking=name in ranked, is_modelled=is_modelled)

    def closer(self, columns: Sequence[Column]) -> "Roles":
        """With these columns judged by all their rows, since the first rows gave too little evidence."""
        if not columns:
            return self
        roles = copy(self)
        roles.profiles = self.profiles | {column.name: Profile.of(column, self.named) for column in columns}
        roles._strengths = {}
        roles._mark_relations()
        return roles

    def strengths(self, role: Role) -> Mapping[str, int]:
        """The columns that can have this role, in the file's order."""
        if role not in self._strengths:
            found = zip(self.profiles, strengths(self.profiles.values(), role), strict=True)
            self._strengths[role] = {name: value for name, value in found if value is not None}
        return self._strengths[role]

    def label_ranks(self, among: Collection[str], *, final: bool) -> dict[str, int]:
        """Until the ranks are `final`, a column with one value so far may be the truth of a sorted file."""
        strengths, ranks = self.strengths("truth"), {}
        for name in (name for name in among if name in strengths):
            if not final or self.profiles[name].count > 1:
                ranks[name] = strengths[name]
            elif strengths[name] >= CALLED_CLASS:  # a truth with one class is refused, not passed over
                ranks[name] = strengths[name] - 5
        return dict(sorted(ranks.items(), key=lambda item: -item[1]))

    def scores(self, taken: Collection[str], classes: Sequence[str] = ()) -> list[str]:
        first = next(iter(self.profiles), None)
        ranks = {
            name: rank - (2 if name == first and self.profiles[name].rising else 0)
            for name, rank in self.strengths("score").items()
            if name not in taken and not _holds_classes(self.profiles[name], classes)
        }
        return sorted(ranks, key=lambda name: -ranks[name])

    def groups(self, taken: Collection[str]) -> list[str]:
        ranks = self.strengths("group")
        return sorted((name for name in ranks if name not in taken), key=lambda name: -ranks[name])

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

    def is_finished_curve(self) -> bool:
        rates = [name for name, profile in self.profiles.items() if profile.numeric and profile.name]
        return any(
            any(name in one for name in rates) and any(name in other for name in rates)
            for one, other in names.CURVE_AXES
        )

    def looks_like_curve(self) -> bool:
        """By the values alone: two rates that move together, or the counts of two classes at each threshold."""
        axes = dict(list(self.strengths("axis").items())[:12])
        rates, counts = ([name for name in axes if axes[name] == kind] for kind in (RATE, COUNT))

        def is_complement(one: str, other: str) -> bool:
            first, second = self.head[one].numbers, self.head[other].numbers
            if first is None or second is None or len(first) != len(second):
                return False
            total = first.astype(float) + second
            return bool(np.allclose(total, total[0], rtol=1e-6 if one in counts else 0.02))

        from_zero = [name for name in counts if self.profiles[name].low == 0 and not self.profiles[name].rising]
        return (
            any(not is_complement(*pair) for pair in combinations(rates, 2))
            or sum(is_complement(*pair) for pair in combinations(counts, 2)) > 1
            or sum(self.profiles[name].count > 2 for name in from_zero) > 1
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


def _holds_classes(profile: Profile, classes: Sequence[str]) -> bool:
    """Whether a column that is named like a score holds predicted classes."""
    if profile.values is None or (profile.numeric and not profile.is_prediction):
        return False
    are_classes = set(map(label_key, profile.values)) <= set(map(label_key, classes))
    if profile.is_prediction and not {"score", "prob"} & set(names.words(profile.name)):
        return are_classes or profile.count <= 2
    return are_classes and not (profile.numeric or profile.ordered or is_scale(profile.values))

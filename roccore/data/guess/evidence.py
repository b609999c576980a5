"""The table of roles: what speaks for and against a column as the truth, a score, a group or a curve's axis.

For each role, the first row that holds for a column gives its strength. No row looks at an AUC.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Literal

from roccore.data.guess import names
from roccore.data.guess.levels import is_scale
from roccore.data.guess.profiles import FEW, Profile
from roccore.labels import fold, polarity

Role = Literal["truth", "score", "group", "axis"]
Sign = tuple[int | None, Callable[[Profile], object]]  # a strength, and when it applies

NEVER = None
ASK = -1  # offered to the user, but never chosen automatically
MARGIN = 10  # a truth this close to the strongest is its rival

# Strengths of a truth.
CALLED_TRUE = 90  # y_true, ground_truth
CALLED_LABEL = 70  # label, target, outcome
CALLED_CLASS = 60  # class, status, diagnosis: words that other columns have too
CALLED_CONDITION = 50  # died, cancer
TWO_VALUES = 34

# Strengths of an axis of a finished curve.
RATE = 2
COUNT = 1

_PLAIN_ANSWERS = frozenset({"true", "yes", "y", "t", "ja", "oui", "是", "有"})
_TEST_ANSWERS = frozenset({"positive", "negative", "pos", "neg", "+", "-", "阳性", "阴性"})
_TRIAL_KEYS = frozenset({"bonafide", "bona-fide", "bona fide", "spoof"})  # either may be the positive class
_FORM_STATES = frozenset({"0", "1", "2", "incomplete", "unverified", "complete"})


def _is_form_status(column: Profile) -> bool:
    has_form = len(names.words(column.name)) > 1 or not column.numeric  # "Complete?" heads the states in words
    return column.name in names.FORM_STATUS and has_form and set(map(fold, column.values or ())) <= _FORM_STATES


def _is_code(column: Profile) -> bool:
    return column.whole and column.name in names.CODE and not column.named_score


def _has_telling_values(column: Profile) -> bool:
    return any(polarity(value) and fold(value) not in _PLAIN_ANSWERS for value in column.values or ())


def _has_test_answers(column: Profile) -> bool:
    return any(fold(value) in _TEST_ANSWERS for value in column.values or ())


def _is_serial(column: Profile) -> bool:
    """Long whole numbers that are called a number, or that have one width and only ever rise."""
    if column.name in names.NUMBERING:
        return column.low >= 100
    return column.rising and column.filled >= 10 and column.low >= 1000 and column.high < 10 * column.low


def _is_probability(column: Profile) -> bool:
    return column.fractional and column.low >= 0 and column.high <= 1


def _called(kind: names.Kind) -> Callable[[Profile], bool]:
    return lambda column: column.name in kind and names.only_names_truth(column.name)


_TRUTH: tuple[Sign, ...] = (
    (NEVER, lambda c: c.values is None or c.is_prediction or c.in_ranking or _is_form_status(c)),
    (NEVER, lambda c: any(c.name in kind for kind in (names.FOLD, names.WEIGHT, names.COUNT))),
    (NEVER, lambda c: c.name in names.CLUSTER or c.name in names.FORM_FIELD),
    (NEVER, lambda c: c.count > 2 and (c.name in names.SCORE or c.counts_rows)),
    (CALLED_TRUE, _called(names.TRUE)),
    (CALLED_LABEL, _called(names.TARGET)),
    (39, lambda c: not c.two_sided and _called(names.STATUS)(c)),  # how follow-up ended, beside the event itself
    (CALLED_CONDITION, _called(names.TEST_RESULT)),
    (CALLED_CLASS, _called(names.LABEL)),
    (
        NEVER,
        lambda c: (
            c.name in names.IDENTIFIER and (c.count > 2 or not (polarity(c.name) or names.only_names_truth(c.name)))
        ),
    ),
    (CALLED_CLASS, lambda c: c.is_modelled and c.two_sided),
    (CALLED_CONDITION, _called(names.CONDITION)),
    (CALLED_CLASS - 3, lambda c: c.count == 2 and _TRIAL_KEYS.issuperset(map(fold, c.values or ()))),
    # From here on, the name only contains a keyword, among other words.
    (CALLED_CLASS, lambda c: c.name in names.TRUE_OF and c.name not in names.TRAIT),  # true_species
    (CALLED_CONDITION, lambda c: c.name in names.OUTCOME_OF),  # treatment_outcome
    (NEVER, lambda c: not c.two_sided and (c.count > 20 or c.count * 2 > c.filled or c.name in names.MEASURE)),
    (ASK, lambda c: c.name in names.HISTORY),  # prior_cancer
    (42, lambda c: c.two_sided and c.name in names.RESPONSE),  # treatment_response
    (ASK, lambda c: (c.name in names.TRAIT or c.name in names.SCORE) and c.name not in names.CONDITION),
    (44, lambda c: c.two_sided and _has_test_answers(c)),  # any test is positive or negative: hiv_status
    (46, lambda c: c.two_sided and _has_telling_values(c)),  # case and control
    (42, lambda c: c.two_sided and (c.name in names.CONDITION or c.name in names.ILLNESS)),  # heart_disease
    (42, lambda c: c.two_sided and (c.name in names.TARGET or c.name in names.TRUE)),  # weak_label
    (42, lambda c: c.two_sided and (c.name in names.EVENT or c.name in names.REFERENCE_TEST)),  # purchased, biopsy
    (36, lambda c: c.two_sided and (c.name in names.LABEL or c.name in names.FLAG)),  # er_status, is_weekend
    (TWO_VALUES, lambda c: c.two_sided),
    (10, lambda c: c.name in names.LABEL or c.name in names.TRUE),
    (0, lambda c: not c.name),
    (ASK, lambda c: True),
)

_SCORE: tuple[Sign, ...] = (
    (NEVER, lambda c: c.is_identifier or c.in_ranking or c.name in names.WEIGHT),
    (1, lambda c: not c.numeric and (c.ordered or (c.values and is_scale(c.values))) and not _is_form_status(c)),
    (0, lambda c: not c.numeric and c.named_score),
    (NEVER, lambda c: not c.numeric or _is_code(c) or (c.whole and _is_form_status(c))),
    (15, lambda c: c.name in names.SCORE and _is_probability(c)),
    (14, lambda c: c.name in names.SCORE and c.fractional),
    (13, lambda c: c.name in names.SCORE),
    (12, lambda c: c.named_score and _is_probability(c)),
    (11, lambda c: c.named_score and c.fractional),
    (10, lambda c: c.named_score),
    (NEVER, lambda c: c.whole and c.count <= 2),
    (5, lambda c: c.whole and c.name in names.GRADING),  # nyha_class
    (ASK, lambda c: c.whole and (c.name in names.TRUE or c.name in names.LABEL or _is_serial(c))),
    (3, lambda c: c.fractional and any(c.name in kind for kind in (names.TRAIT, names.COUNT, names.TRUE, names.LABEL))),
    (2, lambda c: c.name in names.TRAIT or c.name in names.COUNT),
    (7, lambda c: not c.name and _is_probability(c)),
    (6, lambda c: c.fractional),
    (5, lambda c: True),
)

_GROUP: tuple[Sign, ...] = (
    (NEVER, lambda c: not 0 < c.count <= FEW or c.fractional or c.is_prediction or c.counts_rows or c.in_ranking),
    (NEVER, lambda c: c.count > 3 and c.count * 3 > c.filled),
    (3, lambda c: (not c.numeric or c.name in names.FOLD) and c.name in names.TRAIT),
    (2, lambda c: not c.numeric or c.name in names.FOLD),
    (NEVER, lambda c: c.count > 12),
    (1, lambda c: c.name in names.TRAIT),
    (0, lambda c: True),
)

_AXIS: tuple[Sign, ...] = (
    (NEVER, lambda c: not c.numeric or not c.monotone or c.low < 0),
    (RATE, lambda c: c.fractional and (c.high in (1, 100) or (c.low == 0 and c.high < 100))),
    (COUNT, lambda c: c.whole and not c.counts_rows),
    (NEVER, lambda c: True),
)

EVIDENCE: Mapping[Role, tuple[Sign, ...]] = {"truth": _TRUTH, "score": _SCORE, "group": _GROUP, "axis": _AXIS}


def strength(column: Profile, role: Role) -> int | None:
    found = next(value for value, holds in EVIDENCE[role] if holds(column))
    if role == "truth" and found is not None and found >= CALLED_CONDITION and not column.two_sided:
        return found - (10 if column.count <= 5 else 25)  # a truth usually has two values
    return found


def strengths(columns: Iterable[Profile], role: Role) -> Iterator[int | None]:
    """Each column's `strength`. Among thousands of markers, the score's table is gone through once for like ones."""
    known: dict[Hashable, int | None] = {}
    for column in columns:
        if role != "score" or not column.fractional or not column.name:
            yield strength(column, role)
            continue
        key = names.outline(column.name), _is_probability(column), column.in_ranking  # all that it asks of fractions
        if key not in known:
            known[key] = strength(column, role)
        yield known[key]

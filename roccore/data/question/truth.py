"""The true class of every row, and which class is positive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from roccore.data.guess import names
from roccore.data.samples.account import Exclusion, Rows, exclude_where
from roccore.data.table.categories import Categories, categories, recode, word_counts
from roccore.data.table.column_names import listed
from roccore.data.table.numbers import MISSING_CODES
from roccore.data.table.table import Column
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.labels import as_number, class_members, class_name, label_key, polarity, positive_class
from roccore.settings import LabelRule

MAX_CLASSES = 1000
_MOST_ANSWERS = 4


@dataclass(frozen=True, eq=False)
class Labels:
    """The truth as the file has it, before the user's rules."""

    name: str
    found: Categories
    exclusions: tuple[Exclusion, ...]
    usual_positive: str | None
    means_yes: str | None = None  # of the codes 1 and 2, where the user had to say

    @classmethod
    def of(cls, name: str, found: Categories, positive: str | None = None) -> "Labels":
        exclusions = exclude_where(found.codes < 0, "no-label") if found.codes.min(initial=0) < 0 else ()
        return cls(name, found, exclusions, positive or _evident_positive(name, found, found.values))

    def answered(self, positive: str | None, classes: Sequence[str]) -> "Labels":
        asked = _is_one_and_two(classes) and _evident_positive(self.name, self.found, classes) is None
        return replace(self, means_yes=positive) if asked else self


@dataclass(frozen=True, eq=False)
class Truth:
    classes: tuple[str, ...]
    codes: Rows
    exclusions: tuple[Exclusion, ...]
    class_of: tuple[int, ...]  # the code of each value of the labels
    full_names: Mapping[str, str]  # of the classes that have several values

    def name_of(self, value: str) -> str:
        return self.full_names.get(value, value)

    def named(self) -> "Truth":
        """With each merged class named by all its values. Before this it has the name of one, to match columns by."""
        return replace(self, classes=tuple(map(self.name_of, self.classes))) if self.full_names else self


def classes_in(column: Column) -> Categories | None:
    return categories(replace(column, value_labels=column.value_labels or names.legend(column.name)), MAX_CLASSES)


def read_labels(column: Column) -> Labels:
    found = classes_in(column)
    if found is None:
        message = _("“{column}” has more than {limit:,} different values, so it cannot be the true class.")
        raise ChoiceNeeded(
            message.format(column=column.name, limit=MAX_CLASSES),
            field="label",
            ways_out=[WayOut("label", placeholder="COL")],
        )
    return Labels.of(column.name, found)


def usual_positive(found: Categories, values: Sequence[str]) -> str | None:
    """`values` may name merged classes, which count as their first value."""
    name_of = {(members_of(found, name) or [name])[0]: name for name in values}
    # Behind value labels only 0 and 1 say anything: 1 = sepsis, 2 = control is as common as its reverse.
    by_number = {found.stored.get(value, value): value for value in name_of}
    first = positive_class(list(name_of)) or (by_number["1"] if set(by_number) == {"0", "1"} else None)
    return first and name_of[first]


def _evident_positive(column: str, found: Categories, values: Sequence[str]) -> str | None:
    """Surveys code yes as 1 and no as 2, and R the other way round. So under the name of a condition, neither wins."""
    if len(values) != 2:
        return None
    is_plain = all(word in names.PLAIN_CLASS or word.isdigit() for word in names.words(column))
    return None if _is_one_and_two(values) and not is_plain else usual_positive(found, values)


def _is_one_and_two(values: Sequence[str]) -> bool:
    return [as_number(value) for value in values] == [1, 2]


def members_of(found: Categories, name: str) -> list[str]:
    """The values that a class's name stands for, as far as they occur."""
    code = found.find(name)
    codes = [found.find(member) for member in class_members(name)] if code is None else [code]
    return [found.values[code] for code in dict.fromkeys(codes) if code is not None]


@dataclass(frozen=True)
class _Marks:
    """The values that are kept, by what the user said of them."""

    kept: tuple[str, ...]
    free: list[str]
    positives: list[str]
    negatives: list[str]


def apply_rules(
    labels: Labels, rules: Mapping[str, LabelRule], wanted: str | None
) -> tuple[dict[str, str], str | None]:
    """For each value that is kept, the value that stands for its class; and the positive one, where it is known."""
    found = labels.found
    ruled = {found.values[code]: rule for text, rule in rules.items() if (code := found.find(text)) is not None}
    kept = tuple(value for value in found.values if ruled.get(value) != "omit")
    if len(kept) < 2:
        raise one_class(labels.name, kept)
    marks = _Marks(kept, *([v for v in kept if ruled.get(v) == side] for side in (None, "positive", "negative")))
    positives, negatives = marks.positives, marks.negatives

    if wanted is None:
        chosen = _unasked(labels, marks)
        if chosen is None:
            return {value: value for value in kept}, None
    else:
        chosen = [value for value in members_of(found, wanted) if value in kept]
        if not chosen:
            raise no_such_class(labels.name, wanted, kept)
        if _turns_round(marks, chosen, wanted, rules):
            positives, negatives = negatives, positives

    members = list(dict.fromkeys([*chosen, *positives]))
    positive = next((value for value in members if value in marks.free), members[0])
    negatives = [value for value in negatives if value not in members]
    rest = [value for value in marks.free if value not in members] or negatives[:1]
    if not rest:
        raise one_class(labels.name, (class_name(members),))
    classes = {value: value for value in kept}
    classes.update(dict.fromkeys(negatives, rest[0]) if len(rest) == 1 else {})
    classes.update(dict.fromkeys(members, positive))
    return classes, positive


def _turns_round(marks: _Marks, chosen: list[str], wanted: str, rules: Mapping[str, LabelRule]) -> bool:
    """Whether the class that the user chose is the one that the rules had made negative."""
    others = [value for value in marks.free if value not in chosen]
    if not (others or marks.negatives):
        return set(chosen).isdisjoint(marks.positives)
    # By name too: new data may lack the very value that was marked.
    marked = {*marks.negatives, *(value for value, rule in rules.items() if rule == "negative")}
    named = chosen if label_key(wanted) == label_key(chosen[0]) else [*chosen, *class_members(wanted)]
    return len(others) < 2 and not set(map(label_key, marked)).isdisjoint(map(label_key, named))


def _unasked(labels: Labels, marks: _Marks) -> list[str] | None:
    """The unmarked values that are positive, where only one reading fits. `None`: each value is a class."""
    found, free, positives, negatives = labels.found, marks.free, marks.positives, marks.negatives
    usual = labels.usual_positive if len(free) == len(found.values) else _evident_positive(labels.name, found, free)
    numbers = [as_number(value) for value in free]
    if not (positives or negatives):
        if usual or len(free) > 2:
            return [usual] if usual else None
        raise positive_needed(labels, marks.kept, [[value] for value in free])

    if len(free) < 2:
        if free and (not positives or (negatives and polarity(free[0]))):
            return free
        is_grade = None not in map(as_number, [*free, *positives])
        if free and negatives and polarity(free[0]) is None and not is_grade:
            raise positive_needed(labels, marks.kept, [positives, [*free, *positives]])
        if not positives:
            raise one_class(labels.name, (class_name(negatives),))
        return []

    if None not in numbers and any(as_number(value) is not None for value in positives):  # grades
        if numbers == [0, 1]:
            raise positive_needed(labels, marks.kept, [[free[1], *positives], positives])
        return []
    # The unmarked values are a pair like yes and no only if the marked ones are words or codes, not further grades.
    extra = extra_values(marks.kept)
    is_pair = positive_class(free) is not None and (numbers == [0, 1] or set(free).isdisjoint(extra))
    if usual and (is_pair or (not positives and {found.stored.get(value) for value in free} == {"0", "1"})):
        return [usual]
    if is_pair:
        raise positive_needed(labels, marks.kept, [[value, *positives] for value in free])
    if len(free) > 2 and len(extra_values(tuple(free))) < len(free):
        raise too_many_classes(labels.name, tuple(free))
    if len(free) > 2 and positives:
        return []
    answers = [[value, *positives] for value in free]
    raise positive_needed(labels, marks.kept, [positives or free, *answers])


def make_truth(labels: Labels, classes: Mapping[str, str]) -> Truth:
    found = labels.found
    kept = tuple(value for value in found.values if classes.get(value) == value)
    new_codes = tuple(kept.index(classes[value]) if value in classes else -1 for value in found.values)
    exclusions = labels.exclusions
    members = {value: [value] for value in kept}
    for code, value in enumerate(found.values):
        if value not in classes:
            exclusions += exclude_where(found.codes == code, "label-rule", value)
        elif classes[value] != value:
            members[classes[value]].append(value)
    full_names = {first: _name(values, found) for first, values in members.items() if len(values) > 1}
    return Truth(kept, recode(found.codes, new_codes), exclusions, new_codes, full_names)


def _name(members: Sequence[str], found: Categories) -> str:
    in_order = sorted(members, key=label_key) if None not in map(as_number, members) else members
    return class_name(in_order, found.values)


def _naming_positive(classes: tuple[str, ...]) -> WayOut:
    return WayOut("positive", *(classes if len(classes) <= _MOST_ANSWERS else ()), placeholder="VALUE")


def one_class(column: str, classes: tuple[str, ...]) -> ChoiceNeeded:
    if classes:
        message = _("“{column}” has only one class, “{value}”. A curve needs both positive and negative rows.")
    else:
        message = _("“{column}” has no class in any row. A curve needs both positive and negative rows.")
    return ChoiceNeeded(message.format(column=column, value="".join(classes)), field="label", column=column)


def no_such_class(column: str, wanted: str, classes: tuple[str, ...]) -> ChoiceNeeded:
    message = _("“{column}” has no class “{value}”. Its classes are: {classes}.")
    return ChoiceNeeded(
        message.format(column=column, value=wanted, classes=listed(classes)),
        field="positive",
        candidates=classes,
        column=column,
        ways_out=[_naming_positive(classes)],
    )


def positive_needed(labels: Labels, kept: Sequence[str], answers: Sequence[Sequence[str]]) -> ChoiceNeeded:
    """Each answer is the values that would be positive; the likeliest comes first."""
    found = labels.found
    rows = dict(zip(found.values, word_counts(found.codes, len(found.values)).tolist(), strict=True))
    total = sum(rows[value] for value in kept)
    counts = {_name(answer, found): sum(rows[value] for value in answer) for answer in answers}
    if len(answers) == 2 and len(answers[0]) == len(answers[1]):  # a condition is more often the rarer class
        counts = dict(sorted(counts.items(), key=lambda answer: answer[1]))
    candidates = tuple(counts)
    sentences = [_("Which class of “{column}” is positive?").format(column=labels.name)]
    if len(candidates) > _MOST_ANSWERS:
        sentences.append(_("Its classes are: {classes}.").format(classes=listed(kept)))
    else:
        text = _("“{value}” gives {positives:,} positive and {negatives:,} negative.")
        sentences += [
            text.format(value=listed([name]), positives=count, negatives=total - count)
            for name, count in counts.items()
        ]
    return ChoiceNeeded(
        " ".join(sentences),
        field="positive",
        candidates=candidates,
        column=labels.name,
        ways_out=[_naming_positive(candidates)],
    )


def extra_values(values: tuple[str, ...]) -> tuple[str, ...]:
    """Of more than two values, those beside a known pair such as yes and no; all of them if there is no such pair."""
    known = [value for value in values if polarity(value) is not None]
    numbers = [value for value in values if as_number(value) not in (None, 9, *MISSING_CODES)]
    if sorted(numbers) in (["0", "1"], ["-1", "1"], ["1", "2"]):
        known = numbers
    if len(values) <= 2:
        return ()
    return tuple(value for value in values if value not in known) if positive_class(known) else values


def too_many_classes(column: str, classes: tuple[str, ...]) -> ChoiceNeeded:
    """More than two classes, and no score column for each."""
    extra = extra_values(classes)
    known = [value for value in classes if value not in extra]
    if not known:
        message = _(
            "“{column}” has {count} classes ({classes}) and there is no score column for each. "
            "Choose the positive class to set against the rest, or leave some classes out."
        )
        return ChoiceNeeded(
            message.format(column=column, count=len(classes), classes=listed(classes)),
            field="positive",
            candidates=classes,
            column=column,
            ways_out=[_naming_positive(classes)],
        )
    message = _(
        "Besides “{one}” and “{other}”, “{column}” holds: {values}. Make each positive or negative, or leave it out."
    )
    return ChoiceNeeded(
        message.format(one=known[0], other=known[1], column=column, values=listed(extra)),
        field="label_rules",
        candidates=extra,
        column=column,
        ways_out=[WayOut("label_as", "positive", "negative", "omit", key=extra[0])],
    )

"""The true class of every row, and which class is positive."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from roccore.data import names
from roccore.data.account import Gap, Rows, gaps_where
from roccore.data.categories import Categories, categories, recode
from roccore.data.columns import argument, listed
from roccore.data.numbers import MISSING_CODES
from roccore.data.table import Column
from roccore.errors import ChoiceNeeded
from roccore.i18n import _
from roccore.labels import as_number, polarity, positive_class
from roccore.settings import LabelRule

MAX_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Labels:
    """The truth as the file has it, before the user's rules."""

    name: str
    found: Categories
    gaps: tuple[Gap, ...]
    usual_positive: str | None

    @classmethod
    def of(cls, name: str, found: Categories, positive: str | None = None) -> "Labels":
        gaps = gaps_where(found.codes < 0, "no-label") if found.codes.min(initial=0) < 0 else ()
        return cls(name, found, gaps, positive or usual_positive(found, found.values))


@dataclass(frozen=True, eq=False)
class Truth:
    classes: tuple[str, ...]
    codes: Rows
    gaps: tuple[Gap, ...]
    class_of: tuple[int, ...]  # the code of each value of the labels


def classes_in(column: Column) -> Categories | None:
    return categories(replace(column, value_labels=column.value_labels or names.legend(column.name)), MAX_CLASSES)


def read_labels(column: Column) -> Labels:
    found = classes_in(column)
    if found is None:
        message = _("“{column}” has more than {limit:,} different values, so it cannot be the true class.")
        raise ChoiceNeeded(message.format(column=column.name, limit=MAX_CLASSES), field="label", option="--label COL")
    return Labels.of(column.name, found)


def usual_positive(found: Categories, values: tuple[str, ...]) -> str | None:
    # Behind value labels only 0 and 1 say anything: 1 = sepsis, 2 = control is as common as its reverse.
    by_number = {found.stored.get(value, value): value for value in values}
    return positive_class(values) or (by_number["1"] if set(by_number) == {"0", "1"} else None)


def apply_rules(
    labels: Labels, rules: Mapping[str, LabelRule], wanted: str | None
) -> tuple[dict[str, str], str | None]:
    """The class of each value that is kept, and the positive class where it is known."""
    found = labels.found
    ruled = {found.values[code]: rule for text, rule in rules.items() if (code := found.find(text)) is not None}
    kept = tuple(value for value in found.values if ruled.get(value) != "omit")
    free = tuple(value for value in kept if value not in ruled)
    positives, negatives = ([value for value in kept if ruled.get(value) == side] for side in ("positive", "negative"))
    if len(kept) < 2:
        raise one_class(labels.name, kept)

    if wanted is not None:
        code = found.find(wanted)
        if code is None or found.values[code] not in kept:
            message = _("“{column}” has no class “{value}”. Its classes are: {classes}.")
            raise ChoiceNeeded(
                message.format(column=labels.name, value=wanted, classes=listed(kept)),
                field="positive",
                candidates=kept,
                column=labels.name,
                option=_positive_option(kept),
            )
        positive: str | None = found.values[code]
        if positive in negatives and len(free) < 2:  # the user swapped two classes that the rules had made
            positives, negatives = negatives, positives
    elif len(free) >= 2:
        positive = usual_positive(found, free) if ruled else labels.usual_positive
        if positive is None and len(free) > 2 and positives:
            positive = positives[0]
    elif free and (not positives or (negatives and polarity(free[0]))):
        positive = free[0]
    elif free and negatives and polarity(free[0]) is None:
        positive = None
    else:
        positive = positives[0] if positives else None
    if positive is None:
        if positives or negatives or len(kept) == 2:
            raise positive_needed(labels.name, free or kept)
        return {value: value for value in kept}, None

    rest = [value for value in free if value != positive] or [value for value in negatives if value != positive][:1]
    if not rest:
        raise one_class(labels.name, (positive,))
    classes = {value: value for value in kept}
    classes.update(dict.fromkeys(negatives, rest[0]) if len(rest) == 1 else {})
    classes.update(dict.fromkeys([*positives, positive], positive))
    return classes, positive


def make_truth(labels: Labels, classes: Mapping[str, str]) -> Truth:
    found = labels.found
    kept = tuple(value for value in found.values if classes.get(value) == value)
    new_codes = tuple(kept.index(classes[value]) if value in classes else -1 for value in found.values)
    gaps = labels.gaps
    for code, value in enumerate(found.values):
        if value not in classes:
            gaps += gaps_where(found.codes == code, "label-rule", value)
    return Truth(kept, recode(found.codes, new_codes), gaps, new_codes)


def _positive_option(classes: tuple[str, ...]) -> str:
    return "--positive " + ("|".join(map(argument, classes)) if len(classes) <= 4 else "VALUE")


def one_class(column: str, classes: tuple[str, ...]) -> ChoiceNeeded:
    if classes:
        message = _("“{column}” has only one class, “{value}”. A curve needs both positive and negative rows.")
    else:
        message = _("“{column}” has no class in any row. A curve needs both positive and negative rows.")
    return ChoiceNeeded(message.format(column=column, value="".join(classes)), field="label", column=column)


def positive_needed(column: str, classes: tuple[str, ...]) -> ChoiceNeeded:
    return ChoiceNeeded(
        _("Which class of “{column}” is positive? Its classes are: {classes}.").format(
            column=column, classes=listed(classes)
        ),
        field="positive",
        candidates=classes,
        column=column,
        option=_positive_option(classes),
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
            option=_positive_option(classes),
        )
    message = _(
        "Besides “{one}” and “{other}”, “{column}” holds: {values}. Make each positive or negative, or leave it out."
    )
    return ChoiceNeeded(
        message.format(one=known[0], other=known[1], column=column, values=listed(extra)),
        field="label_rules",
        candidates=extra,
        column=column,
        option=f"--label-as {argument(extra[0])}=positive|negative|omit",
    )

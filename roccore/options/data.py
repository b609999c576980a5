"""Options that say what the columns of a file mean. Each file has its own."""

from collections.abc import Sequence
from dataclasses import replace

from roccore.analysis import edits
from roccore.data.guess.follow_up import number_text
from roccore.data.question.follow_up import with_horizons
from roccore.errors import WayOut
from roccore.labels import fold, label_key, without_member
from roccore.options.combinations import COMBINATION_OPTIONS
from roccore.options.groups import GROUP_OPTIONS
from roccore.options.kinds import Need, Option, field, file, keyed, repeated, switch
from roccore.options.recalibrations import RECALIBRATE
from roccore.options.values import (
    COLUMN,
    CONDITION,
    TWO_COLUMNS,
    Value,
    check_keys,
    joined,
    named,
    number,
    one_of,
    only,
    split,
    whole,
)
from roccore.options.zones import ZONES
from roccore.settings import Source


def _read_levels(source: Source, texts: list[str]) -> Source:
    """Without COL, the order is for the one score, or else for any score that has words (the empty key)."""
    bare = source.scores[0] if len(source.scores) == 1 else ""
    divided = (named(text, source.scores) for text in texts)
    given = [(bare if column is None else column, split(words)) for column, words in divided]
    check_keys(given)
    return replace(source, levels={**source.levels, **dict(given)})


def _read_label(source: Source, texts: list[str]) -> Source:
    """On top of a project, the old truth's positive class must not pass to the new one."""
    if len(set(texts)) > 1:
        return source if tuple(texts) == source.truths else edits.truths_changed(source, texts, ())
    is_same = fold(texts[0]) == fold(source.label or "") and not source.truths
    return source if is_same else edits.truth_changed(source, texts[0])


_LABEL_AS = keyed(
    "label_as",
    "VALUE",
    one_of("positive", "negative", "omit"),
    "count a value of the truth as positive or negative, or leave it out; repeatable",
    "label_rules",
    identity=label_key,
)


def _read_label_rules(source: Source, texts: list[str]) -> Source:
    """On top of a project, a value that is given another side leaves the saved positive class."""
    ruled: Source = _LABEL_AS.read(source, texts)
    for value, rule in ruled.label_rules.items():
        if rule not in ("positive", source.label_rules.get(value)):
            ruled = replace(ruled, positive=without_member(ruled.positive, value))
    return ruled


def _rows(text: str) -> tuple[int, ...]:
    rows = sorted({whole(item) - 1 for item in split(text)})
    if rows and rows[0] < 0:
        raise ValueError("rows count from 1")
    return tuple(rows)


_ROWS = Value("ROW,...", tuple, _rows, lambda rows: joined(row + 1 for row in rows))

_LABEL = field("label", COLUMN, "the true class; COL is a name or a number from 1; repeat for several truths")

_POSITIVE_IF = field(
    "positive_if",
    CONDITION,
    "the truth from a condition, such as 'stage>=3' or stage=3,4",
    needs=[
        Need(
            lambda settings, _output: any(source.positive_if for source in settings.sources),
            "{flag} and --label both give the truth. Give one of them.",
        )
    ],
)

_NEEDS_TIME = Need(
    lambda settings, _output: any(source.time for source in settings.sources),
    "{flag} needs the column of follow-up times.",
    [WayOut("time", placeholder="COL")],
)
_HORIZON = replace(
    repeated("horizon", Value("T", float, number, number_text), "the truth is the event by T; repeatable", "horizons"),
    needs=[_NEEDS_TIME],
)

DATA_OPTIONS: Sequence[Option] = (
    replace(_POSITIVE_IF, read=lambda source, texts: edits.truth_from_condition(source, only(texts))),
    replace(
        _LABEL,
        read=_read_label,
        write=lambda source: [*source.truths] or _LABEL.write(source),
        repeats=True,
    ),
    repeated("score", COLUMN, "a score; repeatable", "scores"),
    RECALIBRATE,
    *COMBINATION_OPTIONS,
    replace(_LABEL_AS, read=_read_label_rules),  # ahead of --positive, which has the last word
    field("positive", Value("VALUE"), "the positive class"),
    keyed(
        "direction",
        "COL",
        one_of("higher", "lower"),
        "which scores are positive; repeatable",
        "directions",
        general="direction",
    ),
    keyed("threshold", "COL", Value("X"), "the operating point; repeatable", "thresholds", general="threshold"),
    ZONES,
    file("negatives", "FILE holds the positives' scores and FILE2 the negatives'"),
    file("labels", "the truth is in FILE2, paired by position or by --join"),
    field("join", COLUMN, "the key that pairs FILE with --labels"),
    field("same", TWO_COLUMNS, "a row is positive when the two columns are equal"),
    field("counts", TWO_COLUMNS, "the numbers of positives and negatives at each score"),
    field("class_columns", TWO_COLUMNS, "the positives' scores and the negatives'"),
    field("percent", one_of("ignore", "divide"), "ignore percent signs, or divide by 100"),
    field("predicted", COLUMN, 'the score is the confidence in this column\'s class; "" for no'),
    Option(
        "levels",
        "[COL=]LOW,...,HIGH",
        dict,
        "the order of a score's words",
        _read_levels,
        lambda source: [f"{score}={joined(words)}" for score, words in source.levels.items()],
        repeats=True,
    ),
    keyed(
        "text",
        "TEXT",
        one_of("lowest", "highest", "omit"),
        "how to rank text among the scores; * is any other text; repeatable",
        "text_rules",
    ),
    field("time", COLUMN, 'follow-up: the time to the event or to censoring; "" for none'),
    replace(_HORIZON, read=lambda source, texts: with_horizons(source, map(number, texts))),
    field("censored", Value("VALUE"), "the truth of censored rows; any third value competes", needs=[_NEEDS_TIME]),
    field("weight", COLUMN, "sampling weights: only their proportions matter"),
    field("frequency", COLUMN, "each row stands for this many observed rows"),
    *GROUP_OPTIONS,
    field("model", COLUMN, 'a long table: a curve for each value; "" for one curve of all rows'),
    field("id", COLUMN, 'what identifies a case across files, models and groups; or position; "" for none'),
    field("gather", COLUMN, 'make one record of the event rows that share this id; "" for no'),
    keyed("take", "COL", Value("first|last|highest|lowest|EVENT"), "which of a record's values counts", "take"),
    switch("common_rows", "use only the rows that have every score"),
    switch("screen", "rank every numeric column by its AUC; without --score, draw the first"),
    field("cluster", COLUMN, "rows that belong together, such as one patient's"),
    repeated("where", CONDITION, "only rows that meet this, such as 'age>=40'; repeatable", "where"),
    field("date_order", one_of("day-first", "month-first"), "how to read a date like 03/04/2024"),
    field("develop_on", CONDITION, "choose thresholds and fit on these rows, and validate on the others"),
    field("fold", COLUMN, "cross-validation folds: their curves, and the AUC as mean and SD"),
    field("leave_out_rows", _ROWS, "rows to leave out, counted from 1 below the header", "left_out"),
)

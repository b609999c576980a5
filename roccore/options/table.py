"""The options of both commands."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from roccore.analysis import edits
from roccore.labels import fold, label_key, without_member
from roccore.options.kinds import (
    Option,
    check_keys,
    field,
    file,
    joined,
    keyed,
    named,
    number,
    one_of,
    only,
    pair,
    split,
    switch,
    whole,
)
from roccore.settings import File, Holdout, PartialRange, Pin, ScoreKey, Settings, Source
from roccore.stats.core.measures import MEASURES


def _read_levels(source: Source, texts: list[str]) -> Source:
    """Without COL, the order is for the one score, or else for any score that has words (the empty key)."""
    bare = source.scores[0] if len(source.scores) == 1 else ""
    divided = (named(text, source.scores) for text in texts)
    given = [(bare if column is None else column, split(words)) for column, words in divided]
    check_keys(given)
    return replace(source, levels={**source.levels, **dict(given)})


def _read_label(source: Source, texts: list[str]) -> Source:
    """On top of a project, the old truth's positive class must not pass to the new one."""
    label = only(texts)
    return source if fold(label) == fold(source.label or "") else edits.truth_changed(source, label)


_LABEL_AS = keyed(
    "--label-as",
    "VALUE=positive|negative|omit",
    "count a value of the truth as positive or negative, or leave it out; repeatable",
    "label_rules",
    one_of("positive", "negative", "omit"),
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


_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def _reading(prefix: str, path: str, whose: str) -> list[Option]:
    return [
        field(f"--{prefix}sheet", "NAME", f"the sheet of {whose}", f"{path}.sheet"),
        field(f"--{prefix}encoding", "NAME", f"the text encoding of {whose}, such as gbk", f"{path}.encoding"),
        field(
            f"--{prefix}separator",
            "CHAR",
            f"what separates the cells of {whose}: a character, tab or space",
            f"{path}.separator",
            lambda text: _SEPARATORS.get(text, text),
            lambda mark: {"\t": "tab", " ": "space"}.get(mark, mark),
        ),
        field(f"--{prefix}decimal", ".|,", f"the decimal mark of {whose}", f"{path}.decimal", one_of(".", ",")),
        field(f"--{prefix}header", "LINE", f"the line of names in {whose}; 0 for none", f"{path}.header", whole),
    ]


DATA_OPTIONS: Sequence[Option] = (
    replace(field("--label", "COL", "the true class; COL is a name or a number from 1", "label"), read=_read_label),
    Option(
        "--score",
        "COL",
        "a score; repeatable",
        lambda source, texts: replace(source, scores=tuple(dict.fromkeys(texts))),
        lambda source: list(source.scores),
    ),
    replace(_LABEL_AS, read=_read_label_rules),  # ahead of --positive, which has the last word
    field("--positive", "VALUE", "the positive class", "positive"),
    keyed(
        "--direction",
        "[COL=]higher|lower",
        "which scores are positive; repeatable",
        "directions",
        one_of("higher", "lower"),
        general="direction",
    ),
    keyed("--threshold", "[COL=]X", "the operating point; repeatable", "thresholds", general="threshold"),
    file("--negatives", "FILE holds the positives' scores and FILE2 the negatives'", "negatives"),
    file("--labels", "the truth is in FILE2, paired by position or by --join", "labels"),
    field("--join", "COL", "the key that pairs FILE with --labels", "join"),
    field("--same", "COL,COL", "a row is positive when the two columns are equal", "same", pair, joined),
    field("--counts", "COL,COL", "the numbers of positives and negatives at each score", "counts", pair, joined),
    field("--class-columns", "COL,COL", "the positives' scores and the negatives'", "class_columns", pair, joined),
    field(
        "--percent", "ignore|divide", "ignore percent signs, or divide by 100", "percent", one_of("ignore", "divide")
    ),
    field("--predicted", "COL", 'the score is the confidence in this column\'s class; "" for no', "predicted"),
    Option(
        "--levels",
        "[COL=]LOW,...,HIGH",
        "the order of a score's words",
        _read_levels,
        lambda source: [f"{score}={joined(words)}" for score, words in source.levels.items()],
    ),
    keyed(
        "--text",
        "TEXT=lowest|highest|omit",
        "how to rank text among the scores; * is any other text; repeatable",
        "text_rules",
        one_of("lowest", "highest", "omit"),
    ),
    field("--weight", "COL", "sampling weights: only their proportions matter", "weight"),
    field("--frequency", "COL", "each row stands for this many observed rows", "frequency"),
    field("--group", "COL", "a curve for each group", "group"),
    field("--model", "COL", 'a long table: a curve for each value; "" for one curve of all rows', "model"),
    field("--id", "COL", 'what identifies a case across files, models and groups; or position; "" for none', "id"),
    field("--cluster", "COL", "rows that belong together, such as one patient's", "cluster"),
    field(
        "--leave-out-rows",
        "ROW,...",
        "rows to leave out, counted from 1 below the header",
        "left_out",
        _rows,
        lambda rows: joined(row + 1 for row in rows),
    ),
    *_reading("", "file", "FILE"),
)

# Rarely needed, so the help leaves them to the manual.
SECOND_FILE_OPTIONS: Sequence[Option] = (
    *_reading("negatives-", "negatives", "the --negatives file"),
    *_reading("labels-", "labels", "the --labels file"),
)
APPLIED_FILE_OPTIONS: Sequence[Option] = (
    *_reading("apply-", "holdout.file", "the --apply file"),
    *_reading("apply-second-", "holdout.second", "the --apply-second file"),
)


def _rule(text: str) -> str:
    key, _equals, limit = text.partition("=")
    return f"{key}={number(limit)}" if limit.endswith("%") else text


def _partial(text: str) -> PartialRange:
    focus, _equals, limits = text.partition("=")
    chosen: Any = one_of("specificity", "sensitivity")(focus)
    return PartialRange(chosen, *sorted(map(number, pair(limits))))


def _key(text: str) -> ScoreKey:
    """COL, or N:COL for a score of the Nth file."""
    place, colon, score = text.partition(":")
    return ScoreKey(int(place) - 1, score) if colon and place.isdecimal() and int(place) else ScoreKey(0, text)


def _key_text(key: ScoreKey) -> str:
    return f"{key.source + 1}:{key.score}" if key.source or ":" in key.score else key.score


def _read_pins(settings: Settings, texts: list[str]) -> Settings:
    if any(len(split(text)) != 3 for text in texts):
        raise ValueError("write it as NAME,COL,X")
    pins = (Pin(name, _key(score), threshold) for name, score, threshold in map(split, texts))
    return replace(settings, pins=(*settings.pins, *pins))


def _write_active(settings: Settings) -> list[str]:
    first = ScoreKey(0, settings.sources[0].scores[0])
    return [_key_text(settings.active)] if settings.active not in (None, first) and settings.active else []


ANALYSIS_OPTIONS: Sequence[Option] = (
    replace(
        field("--cutoff", "RULE", "the rule that chooses the threshold; see below", "cutoff"),
        read=lambda settings, texts: edits.with_rule(settings, only([_rule(text) for text in texts])),
    ),
    field("--guarantee", "0.95", "the rule's limit holds on new data with this confidence", "guarantee", number),
    field("--cost-fp", "X", "the cost of a false positive", "costs.false_positive", number),
    field("--cost-fn", "X", "the cost of a false negative", "costs.false_negative", number),
    field("--prevalence", "P", "the share of positives where the test will be used", "costs.prevalence", number),
    field("--level", "0.95", "the confidence level", "methods.level", number),
    field(
        "--auc-interval",
        "default|delong|bootstrap",
        "the AUC's interval",
        "methods.auc_interval",
        one_of("default", "delong", "bootstrap"),
    ),
    field(
        "--proportions",
        "wilson|clopper-pearson",
        "the intervals of rates",
        "methods.proportions",
        one_of("wilson", "clopper-pearson"),
    ),
    switch("--classic-intervals", "intervals that treat a chosen threshold as fixed", "classic_intervals"),
    field("--resamples", "2000", "the number of bootstrap resamples", "methods.resamples", whole),
    field("--seed", "0", "the bootstrap's seed", "methods.seed", whole),
    field(
        "--partial",
        "specificity|sensitivity=LOW,HIGH",
        "the range of a partial AUC",
        "partial",
        _partial,
        lambda limits: f"{limits.focus}={limits.low},{limits.high}",
    ),
    file(
        "--apply", "freeze the threshold and try it on FILE2", "holdout", lambda path: Holdout(File(path)), "file.path"
    ),
    file("--apply-second", "the negatives or labels that go with --apply", "holdout.second"),
    field("--apply-score", "[N:]COL", "the score to freeze; the active one by default", "holdout.key", _key, _key_text),
    field("--apply-threshold", "X", "the threshold to freeze; that score's own by default", "holdout.threshold"),
    replace(
        field("--active", "[N:]COL", "the score with the marker; N is the file", "active", _key), write=_write_active
    ),
    Option(
        "--pin",
        "NAME,[N:]COL,X",
        "a named threshold; repeatable",
        _read_pins,
        lambda settings: [joined((pin.name, _key_text(pin.key), pin.threshold)) for pin in settings.pins],
    ),
)


def _view(text: str) -> str:
    from roccore.present.views import VIEWS

    return one_of(*VIEWS)(text)


def _measures(text: str) -> tuple[str, ...]:
    return tuple(map(one_of(*MEASURES), split(text)))


FIGURE_OPTIONS: Sequence[Option] = (
    field("--view", "NAME", "the figure; see below", "display.view", _view),
    switch("--log-fpr", "a logarithmic FPR axis in the ROC view", "display.log_fpr"),
    field("--measures", "KEY,...", "the measures of the threshold view", "display.measures", _measures, joined),
    switch("--no-band", "leave out the confidence band", "display.band", False),
    switch("--no-marker", "leave out the marker", "figure.marker", False),
    switch("--no-pins", "leave out the pins", "figure.pins", False),
    switch("--no-auc", "leave the AUC out of the legend", "figure.auc_in_legend", False),
    switch("--with-matrix", "put the confusion matrix beside the figure", "figure.matrix_beside"),
    switch("--greyscale", "tell curves apart by line style", "figure.greyscale"),
    field("--width", "MM", "the figure's width", "figure.width_mm", number),
    field("--height", "MM", "the figure's height", "figure.height_mm", number),
    field("--dpi", "N", "dots per inch of a PNG or TIFF", "figure.dpi", whole),
    field("--font-size", "PT", "the size of the figure's text", "figure.font_size", number),
    field("--title", "TEXT", "the figure's title", "figure.title"),
    field("--x-label", "TEXT", "the name of the horizontal axis", "figure.x_label"),
    field("--y-label", "TEXT", "the name of the vertical axis", "figure.y_label"),
    keyed("--name", "CURVE=NAME", "a curve's name in the legend; repeatable", "figure.curve_names"),
)

# In the order in which they are applied and written.
SOURCE_OPTIONS = (*DATA_OPTIONS, *SECOND_FILE_OPTIONS)
SETTINGS_OPTIONS = (*ANALYSIS_OPTIONS, *APPLIED_FILE_OPTIONS, *FIGURE_OPTIONS)

"""Options for the threshold, the intervals and the other statistics."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from roccore.analysis import edits
from roccore.analysis.requirements import Requirement
from roccore.errors import InputError, WayOut
from roccore.options.costs import COST_OPTIONS
from roccore.options.kinds import Need, Option, field, file, repeated, switch
from roccore.options.values import Value, joined, number, one_of, only, pair, split, whole
from roccore.settings import File, Holdout, PartialRange, Pin, ScoreKey, Settings


def _rule(text: str) -> str:
    key, _equals, limit = text.partition("=")
    return f"{key}={number(limit)}" if limit.endswith("%") and number(limit) < 1 else text


def _partial(text: str) -> PartialRange:
    focus, _equals, limits = text.partition("=")
    chosen: Any = one_of("specificity", "sensitivity").parse(focus)
    return PartialRange(chosen, *sorted(map(number, pair(limits))))


def _columns(text: str) -> tuple[str, ...]:
    from roccore.present.sections.paper_table import COLUMNS

    return tuple(map(one_of(*COLUMNS).parse, split(text)))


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


def _requirement(text: str) -> str:
    try:
        return str(Requirement.parse(text))
    except InputError as error:
        raise ValueError(str(error).removeprefix(f"“{text}” ").removesuffix(".")) from None


def _lacks_a_threshold(settings: Settings, _output: object) -> bool:
    return any(source.threshold_of(score) is None for source in settings.sources for score in source.scores or [""])


_NO_THRESHOLD = Need(_lacks_a_threshold, "Give either --threshold or {flag}: each of them sets the operating point.")
_REFERENCE = Need(
    lambda settings, _output: (
        settings.reference or not any(Requirement.parse(text).difference for text in settings.requirements)
    ),
    "{flag} names a difference, which needs a reference score.",
    [WayOut("reference", placeholder="COL")],
)
_SCORE = Value("[N:]COL", str, _key, _key_text)
_RANGE = Value(
    "specificity|sensitivity=LOW,HIGH", str, _partial, lambda limits: f"{limits.focus}={limits.low},{limits.high}"
)

ANALYSIS_OPTIONS: Sequence[Option] = (
    replace(
        field("cutoff", Value("RULE"), "the rule that chooses the threshold; see below", needs=[_NO_THRESHOLD]),
        read=lambda settings, texts: edits.with_rule(settings, only([_rule(text) for text in texts])),
    ),
    field(
        "guarantee",
        Value("0.95", float, number),
        "the rule's limit holds on new data with this confidence",
        needs=[_NO_THRESHOLD],
    ),
    *COST_OPTIONS,
    switch("llr", "the scores are natural log likelihood ratios"),
    field(
        "prevalence",
        Value("P", float, number),
        "the share of positives where the test will be used",
        "costs.prevalence",
    ),
    field("level", Value("0.95", float, number), "the confidence level", "methods.level"),
    field("auc_interval", one_of("default", "delong", "bootstrap"), "the AUC's interval", "methods.auc_interval"),
    field("proportions", one_of("wilson", "clopper-pearson"), "the intervals of rates", "methods.proportions"),
    switch("classic_intervals", "intervals that treat a chosen threshold as fixed"),
    field("resamples", Value("2000", int, whole), "the number of bootstrap resamples", "methods.resamples"),
    field("seed", Value("0", int, whole), "the bootstrap's seed", "methods.seed"),
    field("partial", _RANGE, "the range of a partial AUC"),
    field("reference", _SCORE, "compare the other scores with this one only"),
    replace(
        repeated(
            "require",
            Value("REQUIREMENT", str, _requirement),
            "such as 'auc>=0.8', 'ppv.low>=0.9' or 'difference.auc>=0'; repeatable; exit code 1 if unmet",
            "requirements",
        ),
        needs=[_REFERENCE],
    ),
    switch("all_pairs", "compare every pair, even of more than 50 scores"),
    switch("slices", "search the other columns for where the score fails"),
    field("columns", Value("KEY,...", tuple, _columns, joined), "the columns of the table paper", "display.columns"),
    file("apply", "freeze the threshold and try it on FILE2", "holdout", lambda path: Holdout(File(path)), "file.path"),
    file("apply_second", "the negatives or labels that go with --apply", "holdout.second"),
    field("apply_score", _SCORE, "the score to freeze; the active one by default", "holdout.key"),
    field("apply_threshold", Value("X"), "the threshold to freeze; that score's own by default", "holdout.threshold"),
    replace(field("active", _SCORE, "the score with the marker; N is the file"), write=_write_active),
    Option(
        "pin",
        "NAME,[N:]COL,X",
        tuple,
        "a named threshold; repeatable",
        _read_pins,
        lambda settings: [joined((pin.name, _key_text(pin.key), pin.threshold)) for pin in settings.pins],
        repeats=True,
    ),
)

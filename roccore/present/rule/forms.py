"""The chosen threshold as a rule to use elsewhere: a sentence, a Python function or an SQL condition."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from roccore.analysis import Analysis, OperatingPoint, Result
from roccore.data.guess.class_scores import softmax_name
from roccore.data.guess.follow_up import time_text
from roccore.i18n import N_, _
from roccore.present.rule import code
from roccore.present.rule.fitted import least_z, python_z, sql_bound, sql_value
from roccore.present.rule.sql import DIALECTS, STANDARD, Dialect
from roccore.present.text import joining
from roccore.present.text.formula import formula_text
from roccore.present.text.zones import zone_names, zone_ranges
from roccore.stats.core.curve import Threshold
from roccore.stats.operating.rounding import roundings


@dataclass(frozen=True)
class RuleForm:
    name: str
    write: Callable[[Analysis], str]


def sentence(analysis: Analysis) -> str:
    return joining.sentences(_sentences(analysis, analysis.operating))


def _zone_sentences(analysis: Analysis) -> list[str]:
    result = analysis.active
    ranges = zone_ranges(analysis, result)
    parts = [
        _("Zones of {score}, for the positive class “{positive}”.").format(
            score=result.sample.score, positive=result.sample.positive
        )
    ]
    named = zip(zone_names(len(ranges)), ranges, strict=True)
    return parts + [_("{zone}: {scores}.").format(zone=name, scores=scores) for name, scores in named]


def _sentences(analysis: Analysis, at: OperatingPoint) -> list[str]:
    result, conversion = analysis.active, analysis.active.sample.conversion
    names = {"score": result.sample.score, "positive": result.sample.positive, "condition": at.column_condition}
    if analysis.zones_of(result):
        parts = _zone_sentences(analysis)
    elif _bound(at) is None:
        parts = [_("Call no row positive (“{positive}”), whatever its {score}.").format(**names)]
    elif levels := result.sample.levels:
        rank = int(analysis.point.threshold) if math.isfinite(analysis.point.threshold) else None
        called = levels[rank:] if result.direction == "higher" else levels[: None if rank is None else rank + 1]
        text = _("Call a row positive (“{positive}”) when {condition}, that is, when it is one of: {words}.")
        parts = [text.format(words=joining.items(called), **names)]
    else:
        parts = [_("Call a row positive (“{positive}”) when {condition}.").format(**names), same_counts(at)]
    if horizon := result.sample.horizon:
        text = _("Positive means that the event happens by {horizon}.")
        parts.append(text.format(horizon=time_text(horizon.follow_up.column, horizon.time)))
    parts += _derivation(result)
    if fitted := result.sample.fitted:
        parts += [formula_text(result.sample.score, fitted.formula), _("A row without these values gets no decision.")]
        if fitted.cross_validated:
            parts.append(
                _("The counts are cross-validated, so on the same rows the formula gives slightly other ones.")
            )
    if "%" in conversion.replacements:
        parts.append(
            _("A cell such as 10% counts as {number}.").format(number=0.1 if conversion.replacements["%"] else 10)
        )
    for end, text in (
        (-math.inf, _("{texts} ranks below every number.")),
        (math.inf, _("{texts} ranks above every number.")),
    ):
        if texts := [f"“{cell}”" for cell, value in conversion.words.items() if value == end]:
            parts.append(text.format(texts=joining.items(texts)))
    if conversion.predicted:
        text = (
            _("Where {predicted} is not the positive class, first replace {score} by {one} minus its value.")
            if conversion.certain
            else _("Where {predicted} is not the positive class, first change the sign of {score}.")
        )
        parts.append(text.format(predicted=conversion.predicted, one=conversion.certain, **names))
    if any(gap.key in ("no-score", "text-rule") for gap in result.sample.exclusions):
        parts.append(_("A row without a score gets no decision."))
    return [part for part in parts if part]


def _logits(result: Result) -> tuple[str, ...]:
    """The columns whose softmax the score is, its own first; none for any other score."""
    for key, added in result.dataset.table.derived_from.items():
        if isinstance(key, tuple) and result.sample.score in added:
            return tuple(sorted(key, key=lambda name: softmax_name(name) != result.sample.score))
    return ()


def _derivation(result: Result) -> list[str]:
    """What the rule needs that the file has no column for."""
    logits, score = _logits(result), result.sample.score
    text = _("{score} is the softmax of {columns}, taken for the first of them.")
    parts = [text.format(score=score, columns=joining.items(logits))] if logits else []
    for key, added in result.dataset.table.derived_from.items():
        if isinstance(key, str) and (items := [name for name in logits or [score] if name in added]):
            text = _("First take {items} out of the lists in {column}.")
            parts.append(text.format(items=joining.items(items), column=key))
    return parts


def same_counts(at: OperatingPoint) -> str:
    """The thresholds that split this data as the present one does."""
    result, shown = at.result, at.shown_threshold
    low, high = result.curve.same_counts(at.point.threshold)
    if at.rounded_on:  # inwards, so that the range stays true and holds the threshold on show
        higher = result.direction == "higher"
        low, high = _towards(low, shown, reach=not higher), _towards(high, shown, reach=higher)
    below, above = ("<", "≤") if result.direction == "higher" else ("≤", "<")
    is_out_of_fold = result.sample.fitted and result.sample.fitted.cross_validated
    if result.sample.levels or is_out_of_fold or (low is None and high is None):
        return ""
    start = "" if low is None else f"{result.threshold_text(low)} {below} "
    end = "" if high is None else f" {above} {result.threshold_text(high)}"
    return _("On this data, every threshold t with {range} gives the same counts.").format(range=f"{start}t{end}")


def _towards(end: Threshold | None, shown: Threshold, *, reach: bool) -> Threshold | None:
    if end is None:
        return None
    low, high = sorted((end, shown))
    return next((each for each in roundings(end) if low <= each <= high and (reach or each != shown)), end)


def python(analysis: Analysis) -> str:
    sample = analysis.active.sample
    if sample.fitted:
        at, arguments = analysis.operating, "row"
        lines = python_z(analysis.active.dataset.table, sample.fitted.formula)
        value = "z"
    else:
        at = OperatingPoint(analysis.active, analysis.point)
        arguments = "score, predicted" if sample.conversion.predicted else "score"
        value, lines = "score", code.python_score(sample.conversion)

    def reaches(edge: OperatingPoint) -> str:
        bound = _bound(edge)
        if bound is None:
            return "False"
        bound = least_z(sample.fitted.formula, edge.shown_threshold) if sample.fitted else bound
        return f"{value} {_operator(analysis)} {code.python(bound)}"

    if edges := analysis.zones_of(analysis.active):
        lowest, *above = (code.python(name.key) for name in zone_names(len(edges) + 1))
        for edge, name in zip(edges[::-1], above[::-1], strict=True):
            lines += [f"if {reaches(edge)}:", f"    return {name}"]
        lines += [f"return {lowest}"]
    else:
        lines += [f"return {reaches(analysis.operating)}"]
    comment = (f"# {line}" for line in _comment(analysis, at))
    return "\n    ".join((f"def {'zone' if edges else 'is_positive'}({arguments}):", *comment, *lines)) + "\n"


def sql(analysis: Analysis, dialect: Dialect = STANDARD) -> str:
    """True or false, or the zone's name; NULL for a row that gets no decision."""
    result, conversion = analysis.active, analysis.active.sample.conversion
    table, fitted = result.dataset.table, result.sample.fitted
    at = OperatingPoint(result, analysis.point)
    has_gaps = bool(conversion.words) or any(gap.key == "no-score" for gap in result.sample.exclusions)
    logits = [dialect.column(table.heading(name)) for name in _logits(result)]
    if fitted or logits:  # a database's last digit can differ, so the bound must not sit on a score
        at = analysis.operating
    if fitted:
        value = sql_value(dialect, table, fitted.formula)
    elif logits:
        own, *others = map(dialect.number if has_gaps else dialect.cast, logits)
        value = f"1 / (1 + {' + '.join(f'EXP({other} - {own})' for other in others)})"
    else:
        value = code.sql_score(dialect, table, result.sample.score, conversion, has_gaps=has_gaps)

    def reaches(edge: OperatingPoint) -> str:
        bound = _bound(edge)
        if bound is None:
            return f"{value} <> {value}"
        if fitted or logits:
            bound = sql_bound(fitted.formula, edge.shown_threshold) if fitted else bound and edge.shown_threshold
        if bound == (-math.inf if result.direction == "higher" else math.inf):
            return f"{value} = {value}"
        return f"{value} {_operator(analysis)} {dialect.literal(bound)}"

    if edges := analysis.zones_of(result):
        tests = [f"NOT ({reaches(edges[0])})", *map(reaches, edges)]
        named = zip(tests[::-1], zone_names(len(tests))[::-1], strict=True)
        branches = (f"  WHEN {test} THEN {dialect.literal(name.key)}" for test, name in named)
        condition = "\n".join(("CASE", *branches, "END"))
    else:
        condition = reaches(analysis.operating)
    return "".join(f"-- {line}\n" for line in _comment(analysis, at)) + condition + "\n"


SQL_FORMS = {
    "sql": RuleForm(N_("Standard SQL"), sql),
    **{key: RuleForm(dialect.name, partial(sql, dialect=dialect)) for key, dialect in DIALECTS.items()},
}
RULE_FORMS = {
    "sentence": RuleForm(N_("As a sentence"), sentence),
    "python": RuleForm(N_("As Python"), python),
    **SQL_FORMS,
}


def _operator(analysis: Analysis) -> str:
    return ">=" if analysis.active.direction == "higher" else "<="


def _bound(at: OperatingPoint) -> Threshold | None:
    """The number to compare with, in any language; `None` at the end state."""
    curve, threshold = at.result.curve, at.point.threshold
    if math.isnan(threshold) or threshold == curve.strictest.threshold:
        return None
    higher = curve.direction == "higher"
    if curve.dtype.kind != "f":
        whole = math.isfinite(threshold) and threshold == int(threshold)
        return int(threshold) if whole else threshold
    with np.errstate(over="ignore"):
        stored = curve.dtype.type(threshold)
    # A float32 reaches other programs either widened (0.10000000149…) or as its digits (0.1). This cuts both alike.
    return (min if higher else max)(float(stored), float(str(stored)))


def _comment(analysis: Analysis, at: OperatingPoint) -> list[str]:
    """`at` has the threshold that the code has. A line break in a name must not end the comment."""
    lines = _sentences(analysis, at)
    return ["".join(letter if letter.isprintable() else " " for letter in line) for line in lines]

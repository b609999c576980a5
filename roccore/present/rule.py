"""The chosen threshold as a rule to use elsewhere: a sentence, a Python function or an SQL condition."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from roccore.analysis import Analysis, Operating
from roccore.i18n import N_, _
from roccore.present import joining
from roccore.present.recipe import Cell, recipe_of
from roccore.present.sql import DIALECTS, STANDARD, Dialect
from roccore.stats.curve import Threshold
from roccore.stats.rounding import roundings


@dataclass(frozen=True)
class RuleForm:
    name: str
    write: Callable[[Analysis], str]


def sentence(analysis: Analysis) -> str:
    return joining.sentences(_sentences(analysis, analysis.operating))


def _sentences(analysis: Analysis, at: Operating) -> list[str]:
    result, recipe = analysis.active, recipe_of(analysis)
    names = {"score": result.sample.score, "positive": result.sample.positive, "condition": at.condition}
    if _bound(analysis) is None:
        parts = [_("Call no row positive (“{positive}”), whatever its {score}.").format(**names)]
    elif levels := result.sample.levels:
        rank = int(analysis.point.threshold) if math.isfinite(analysis.point.threshold) else None
        called = levels[rank:] if result.direction == "higher" else levels[: None if rank is None else rank + 1]
        text = _("Call a row positive (“{positive}”) when {condition}, that is, when it is one of: {words}.")
        parts = [text.format(words=joining.items(called), **names)]
    else:
        parts = [_("Call a row positive (“{positive}”) when {condition}.").format(**names), same_counts(at)]
    for end, text in (
        (-math.inf, _("{texts} ranks below every number.")),
        (math.inf, _("{texts} ranks above every number.")),
    ):
        if texts := [f"“{cell}”" for cell, value in recipe.words.items() if value == end]:
            parts.append(text.format(texts=joining.items(texts)))
    if recipe.predicted:
        text = (
            _("Where {predicted} is not the positive class, first replace {score} by {one} minus its value.")
            if recipe.certain
            else _("Where {predicted} is not the positive class, first change the sign of {score}.")
        )
        parts.append(text.format(predicted=recipe.predicted, one=recipe.certain, **names))
    if any(gap.key in ("no-score", "text-rule") for gap in result.sample.gaps):
        parts.append(_("A row without a score gets no decision."))
    return [part for part in parts if part]


def same_counts(at: Operating) -> str:
    """The thresholds that split this data as the present one does."""
    result, shown = at.result, at.shown_threshold
    low, high = result.curve.same_counts(at.point.threshold)
    if at.rounded_on:  # inwards, so that the range stays true and holds the threshold on show
        higher = result.direction == "higher"
        low, high = _towards(low, shown, reach=not higher), _towards(high, shown, reach=higher)
    below, above = ("<", "≤") if result.direction == "higher" else ("≤", "<")
    if result.sample.levels or (low is None and high is None):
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
    recipe, bound = recipe_of(analysis), _bound(analysis)
    lines = [f"# {line}" for line in _comment(analysis)]
    if recipe.words or not recipe.numeric:
        words = ", ".join(f"{_python(cell)}: {_python(value)}" for cell, value in recipe.words.items())
        lines += [f"words = {{{words}}}", "score = score.strip() if isinstance(score, str) else score"]
        lines += ["score = words.get(score, score)" if recipe.numeric else "score = words.get(score)"]
    lines += ["if score is None or score != score:  # missing", "    return None"]
    if recipe.words and recipe.numeric:
        lines += ["score = float(score)"]
    if recipe.predicted:
        sides = ", ".join(f"{_python(cell)}: {side}" for cell, side in recipe.predictions.items())
        lines += [f"agrees = {{{sides}}}.get(predicted.strip() if isinstance(predicted, str) else predicted)"]
        lines += ["if agrees is None:", "    return None", f"score = score if agrees else {recipe.certain} - score"]
    lines += ["return False" if bound is None else f"return score {_operator(analysis)} {_python(bound)}"]
    head = "def is_positive(score, predicted):" if recipe.predicted else "def is_positive(score):"
    return "\n    ".join((head, *lines)) + "\n"


def sql(analysis: Analysis, dialect: Dialect = STANDARD) -> str:
    """True, false, or NULL for a row that gets no decision."""
    result, recipe, bound = analysis.active, recipe_of(analysis), _bound(analysis)
    table = result.dataset.table
    column = dialect.column(table.heading(result.sample.score))
    value = dialect.number(column) if recipe.words or recipe.may_be_nan else column
    if recipe.words or not recipe.numeric:
        results = {cell: dialect.literal(number) for cell, number in recipe.words.items()}
        value = dialect.lookup(column, results, value if recipe.numeric else "")
    if recipe.predicted:
        signs = {cell: value if side else f"{recipe.certain} - {value}" for cell, side in recipe.predictions.items()}
        value = dialect.lookup(dialect.column(table.heading(recipe.predicted)), signs)
    if bound is None:
        condition = f"{value} <> {value}"
    elif bound == (-math.inf if result.direction == "higher" else math.inf):
        condition = f"{value} = {value}"
    else:
        condition = f"{value} {_operator(analysis)} {dialect.literal(bound)}"
    return "".join(f"-- {line}\n" for line in _comment(analysis)) + condition + "\n"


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


def _bound(analysis: Analysis) -> Threshold | None:
    """The number to compare with, in any language; `None` at the end state."""
    curve, threshold = analysis.active.curve, analysis.point.threshold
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


def _comment(analysis: Analysis) -> list[str]:
    """With the exact threshold, as in the code. A line break in a name must not end the comment."""
    lines = _sentences(analysis, Operating(analysis.active, analysis.point))
    return ["".join(letter if letter.isprintable() else " " for letter in line) for line in lines]


def _python(value: Cell | None) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    return f'float("{value}")' if isinstance(value, float) and math.isinf(value) else repr(value)

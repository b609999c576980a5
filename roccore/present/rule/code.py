"""The Python and the SQL that turn a row's cells into its score."""

import json
import math

from roccore.data.question.conversion import Cell, Conversion
from roccore.data.samples.fitted import Formula
from roccore.data.table.table import Table
from roccore.present.rule.sql import Dialect


def python(value: Cell | None) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False) if value.isprintable() else repr(value)
    return f'float("{value}")' if isinstance(value, float) and math.isinf(value) else repr(value)


def python_score(conversion: Conversion) -> list[str]:
    """Lines that make a number of the cell in `score`, or return None."""
    lines = []
    if conversion.words or not conversion.numeric:
        words = ", ".join(f"{python(cell)}: {python(value)}" for cell, value in conversion.words.items())
        lines += [f"words = {{{words}}}", "score = score.strip() if isinstance(score, str) else score"]
        lines += ["score = words.get(score, score)" if conversion.numeric else "score = words.get(score)"]
    lines += ["if score is None or score != score:  # missing", "    return None"]
    if conversion.replacements:
        steps = "".join(f".replace({python(old)}, {python(new)})" for old, new in conversion.replacements.items())
        lines += [f"score = float(str(score){steps})"]
    elif conversion.words and conversion.numeric:
        lines += ["score = float(score)"]
    if conversion.predicted:
        sides = ", ".join(f"{python(cell)}: {side}" for cell, side in conversion.predictions.items())
        lines += [f"agrees = {{{sides}}}.get(predicted.strip() if isinstance(predicted, str) else predicted)"]
        lines += ["if agrees is None:", "    return None", f"score = score if agrees else {conversion.certain} - score"]
    return lines


def sql_score(dialect: Dialect, table: Table, name: str, conversion: Conversion, *, has_gaps: bool) -> str:
    """A column's number, or NULL."""
    column = dialect.column(table.heading(name))
    value = dialect.number(column) if has_gaps else column
    if conversion.replacements:
        value = dialect.number(dialect.replaced(column, conversion.replacements))
    if conversion.words or not conversion.numeric:
        results = {cell: dialect.literal(number) for cell, number in conversion.words.items()}
        value = dialect.lookup(column, results, value if conversion.numeric else "")
    if conversion.predicted:
        signs = {
            cell: value if side else f"{conversion.certain} - {value}" for cell, side in conversion.predictions.items()
        }
        value = dialect.lookup(dialect.column(table.heading(conversion.predicted)), signs)
    return value


def sql_log_odds(dialect: Dialect, table: Table, formula: Formula) -> str:
    terms = [dialect.literal(formula.intercept)]
    for each in formula.inputs:
        value = sql_score(dialect, table, each.column, each.conversion, has_gaps=each.has_gaps)
        terms.append(value if each.categories else f"{dialect.literal(each.coefficient)} * {value}")
    return "(" + "\n + ".join(terms) + ")"

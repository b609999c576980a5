"""A fitted score's formula, for people."""

from typing import TYPE_CHECKING

from roccore.i18n import _

if TYPE_CHECKING:
    from roccore.data.samples.fitted import Formula


def formula_text(name: str, formula: "Formula") -> str:
    """To six significant digits; the Python and SQL rules have them all."""
    if formula.steps:
        [term] = formula.inputs
        operator, ((_end, lowest), *steps) = "≥" if term.coefficient > 0 else "≤", formula.steps
        parts = [
            f"{height:.6g} ({term.column} {operator} {edge * term.coefficient:.10g})" for edge, height in steps[::-1]
        ]
        text = _("{name} is the first of these whose condition holds: {steps}.")
        return text.format(name=name, steps="; ".join([*parts, f"{lowest:.6g}"]))
    terms = [
        (
            coefficient,
            f"[{each.column} = {category}]"
            if category
            else f"logit({each.column})"
            if formula.on_logit
            else each.column,
        )
        for each in formula.inputs
        for category, coefficient in each.categories or [("", each.coefficient)]
    ]
    total = f"{formula.intercept:.6g}".replace("-", "−", formula.intercept < 0)
    total += "".join(f" {'−' if value < 0 else '+'} {abs(value):.6g} × {term}" for value, term in terms if value)
    text = (
        _("{name} = 1 / (1 + exp(−z)), where z = {sum}. A bracket is 1 if it holds, and otherwise 0.")
        if any(each.categories for each in formula.inputs)
        else _("{name} = 1 / (1 + exp(−z)), where z = {sum}.")
    )
    return text.format(name=name, sum=total)

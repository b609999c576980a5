"""The names of zones, and their ranges of scores."""

from itertools import pairwise

from roccore.analysis import Analysis, Result
from roccore.i18n import _
from roccore.present.sheet import Term


def zone_names(count: int) -> list[Term]:
    """From the least to the most positive."""
    grey = [Term(f"grey zone {n}", _("Grey zone {number}").format(number=n)) for n in range(1, count - 1)]
    middle = [Term("grey zone", _("Grey zone"))] if count == 3 else grey
    return [Term("rule out", _("Rule out")), *middle, Term("rule in", _("Rule in"))]


def short_of(result: Result) -> str:
    """The operator for scores that do not reach a threshold."""
    return "<" if result.direction == "higher" else ">"


def zone_ranges(analysis: Analysis, result: Result) -> list[str]:
    """Such as "< 15", "15 to < 32" and "≥ 32"; or "> 32", "> 15 to 32" and "≤ 15". The smaller end comes first."""
    texts = [at.threshold_text for at in analysis.zones_of(result)]
    ends = (
        (wider, f"< {stricter}") if result.direction == "higher" else (f"> {stricter}", wider)
        for wider, stricter in pairwise(texts)
    )
    between = [_("{start} to {end}").format(start=start, end=end) for start, end in ends]
    return [f"{short_of(result)} {texts[0]}", *between, f"{result.operator} {texts[-1]}"]

"""How numbers read on screen, in the summary and in the report."""

import math

from roccore.i18n import _


def count(value: float) -> str:
    """Whole counts in full; weighted ones with the digits that matter."""
    if value == round(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"


def rate(value: float | None) -> str:
    """Three decimals, or as many as keep a rate from reading as exactly 0 or 1 when it is not."""
    if value is None or math.isnan(value):
        return _("undefined")
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 0 < abs(value) < 1e-5:
        return f"{value:.1e}".replace("e-0", "e-").replace("-", "−")
    gap = min(abs(value), abs(1 - abs(value)))
    decimals = 1 - math.floor(math.log10(gap)) if 1e-12 < gap < 0.001 else 3
    return f"{value:.{decimals}f}".replace("-", "−")


def number(value: float | None) -> str:
    """A ratio or a cost, which can have any size."""
    if value is None or not 10 <= abs(value) < math.inf:
        return rate(value)
    return f"{value:,.{1 if abs(value) < 1000 else 0}f}".replace("-", "−")


def coefficient(value: float) -> str:
    """Such as a calibration slope, where a hair's breadth from 0 or 1 means nothing."""
    return rate(round(value, 3) + 0.0)  # without a minus sign before zero


def percent(share: float | None) -> str:
    if share is None or math.isnan(share):
        return _("undefined")
    gap = 100 * min(share, 1 - share)
    decimals = 1 - math.floor(math.log10(gap)) if 1e-10 < gap < 0.1 else 1
    return f"{100 * share:.{decimals}f}%"


def level(share: float) -> str:
    """A confidence level or a limit that the user chose, such as "95%"."""
    return f"{100 * share:.10g}%"


def p_value(value: float | None) -> str:
    if value is None or math.isnan(value):
        return _("undefined")
    return "< 0.0001" if value < 0.0001 else f"{value:.4f}" if value < 0.1 else f"{value:.2f}"


def span(low: str, high: str) -> str:
    return f"{low} – {high}"

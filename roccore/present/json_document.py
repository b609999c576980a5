"""An analysis as strict JSON: an undefined value is null, and an infinite one the text "inf" or "-inf"."""

import math
from collections.abc import Collection
from typing import Any

from roccore.analysis import Analysis, Result
from roccore.present.json_values import Json, sample_json
from roccore.present.sections import SECTIONS
from roccore.version import VERSION

_PLAIN = frozenset({str, int})


def document(analysis: Analysis, *, requested: Collection[str] = ()) -> Any:
    """`requested` has the keys of the sections to include that are otherwise left out."""
    analysis = analysis.with_own_names()
    sections = [section for section in SECTIONS if section.is_wanted(analysis, requested)]

    def curve(result: Result) -> Json:
        found = {"name": result.name, **sample_json(result)}
        for section in sections:
            found |= section.curve_json(analysis, result)
        return found

    grouped = [result for result in analysis.results if result.key in analysis.groups]
    whole: Json = {
        "version": VERSION,
        "level": analysis.settings.methods.level,
        "curves": [curve(result) for result in analysis.with_groups if result not in grouped],
        "overall": [curve(result) for result in grouped],
    }
    for section in sections:
        whole |= section.json(analysis)
    return _strict(whole | {"notices": [{"text": notice.text} for notice in analysis.notices]})


def _strict(value: Any) -> Any:
    if type(value) in _PLAIN or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value.item() if hasattr(value, "item") else value

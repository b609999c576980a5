"""Words used as a score. An order is only ever suggested: the user confirms it."""

import re
from collections.abc import Sequence

from roccore.labels import fold

_SCALES = (
    "none|minimal|very low|low|low medium|medium|mid|middle|intermediate|moderate|medium high|high|very high|critical",
    "none|absent|normal|minimal|slight|mild|moderate|marked|severe|very severe|critical",
    "very poor|poor|fair|good|very good|excellent",
    "never|rarely|sometimes|often|usually|always",
    "strongly disagree|disagree|neutral|agree|strongly agree",
    "very unlikely|unlikely|possible|uncertain|probable|likely|very likely|definite|certain",
    "definitely normal|probably normal|questionable|equivocal|unsure|probably abnormal|definitely abnormal",
    "benign|probably benign|indeterminate|suspicious|probably malignant|malignant",
    "negative|neg|-|trace|±|weak|+|1+|moderate|++|2+|strong|+++|3+|++++|4+",
    "i|ii|iii|iv|v|vi",
    "极低|很低|低|低危|低风险|较低|中|中等|中危|中风险|较高|高|高危|高风险|很高|极高",
    "无|正常|轻|轻度|中|中度|重|重度|极重",
)


def _places(values: Sequence[str]) -> list[int] | None:
    plain = [re.sub(r"(?<=\w)[_-](?=\w)", " ", fold(value)).removesuffix(" risk") for value in values]
    for scale in _SCALES:
        steps = scale.split("|")
        if all(value in steps for value in plain):
            return [steps.index(value) for value in plain]
    return None


def is_scale(values: Sequence[str]) -> bool:
    return len(values) > 1 and _places(values) is not None


def suggested_order(values: Sequence[str]) -> tuple[str, ...]:
    """Lowest first where the words are a known scale, and otherwise as given."""
    return tuple(value for _place, value in sorted(zip(_places(values) or range(len(values)), values, strict=True)))

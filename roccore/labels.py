"""Which of two classes is the positive one. Never settled by alphabetical order or by the scores."""

import csv
import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

_NUMBERING = re.compile(r"^\d+ ?[:.=)-] ?(?=[^\W\d_])")  # "2:yes" from Weka, "1. Yes" from Stata
_WORDS = re.compile(r"[^\W_]+")

# Any word of the first set against any word of the second settles it.
_POSITIVE = frozenset(
    """true t yes y positive pos p + case cases target tgt genuine gen client mated mate match matched same present
    disease diseased ill sick affected abnormal malignant cancer tumor tumour patient dead died death deceased event
    fraud fraudulent spam anomaly anomalous outlier attack malicious malware active signal hit detected reactive poor
    pathogenic infected ja j oui si sí sim tak да positiv positif positivo krank wahr vrai verdadero
    是 阳性 陽性 阳 正 正例 正样本 真 有 患病 病例 恶性 异常 死亡 相同 同一人 匹配 はい 양성""".split()  # noqa: SIM905
)
_NEGATIVE = frozenset(
    """false f no n negative neg - control controls ctrl nontarget imp impostor imposter nonmated mismatch different
    diff absent healthy well normal benign alive survived censored legit legitimate ham inlier inactive decoy noise
    background good none nein non não nao nie нет negativ négatif negatif negativo gesund falsch faux falso
    否 阴性 陰性 阴 负 负例 负样本 假 无 健康 对照 良性 正常 存活 生存 不同 いいえ 음성""".split()  # noqa: SIM905
)
# Letters that mean something only against each other.
_PAIRS = frozenset({("m", "b"), ("fraud", "genuine"), ("fraudulent", "genuine")})
_NEGATIONS = ("not", "non", "no", "un", "without", "never", "nicht", "kein", "keine", "非", "不", "无", "未", "没有")


def fold(text: str) -> str:
    """The form in which labels that differ only in case, spaces or character width are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_number(text: str) -> float | None:
    """The finite number that a label spells, if it spells one."""
    return float(text) if re.fullmatch(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?\s*", text) else None


def same_label(a: str, b: str) -> bool:
    """Whether two spellings name one class: "Yes" and " yes", or "1" and "1.0"."""
    return label_key(a) == label_key(b)


@lru_cache(maxsize=4096)
def label_key(text: str) -> tuple[int, float, str]:
    """Equal for spellings of one class, and sorts numbers by value ahead of words."""
    if re.fullmatch(r"\s*[-+]?\d{1,40}\s*", text):
        return (0, int(text), "")  # long identifiers stay exact
    number = as_number(text)
    return (1, 0, fold(text)) if number is None else (0, number, "")


def natural_key(text: str) -> tuple[tuple[int, float, str], ...]:
    """Sorts "site2" before "site10", "0.25 mg" before "0.5 mg", and "<50" before "50-64" before ">64"."""
    if (whole := label_key(text))[0] == 0:
        return (whole, (0, 0, ""))
    start = re.match(r"([<≤>≥]?)=? ?(-?\d{1,40}(?:\.\d+)?)(?![\d.])", folded := whole[2])
    key = [label_key(start[2]), (0, {"<": -1, "≤": -1, "": 0}.get(start[1], 1), "")] if start else []
    parts = re.findall(r"\d{1,40}|\D+", folded[start.end() :] if start else folded)
    return (*key, *((0, int(part), "") if part.isdecimal() else (1, 0, part) for part in parts))


def polarity(text: str) -> bool | None:
    """True for a word that usually names the positive class, False for the negative, None for any other."""
    word = _compact(text)
    return True if word in _POSITIVE else False if word in _NEGATIVE else None


def positive_class(values: Sequence[str]) -> str | None:
    """The larger of two numbers, or the positive word of a known pair. `None` when the user must be asked."""
    if len(values) != 2 or same_label(*values):
        return None
    first, second = values
    if as_number(first) is not None and as_number(second) is not None:
        return max(values, key=label_key)
    for rule in (_is_listed_pair, _is_known_pair, _is_negated):
        for positive, negative in ((first, second), (second, first)):
            if rule(positive, negative):
                return positive
    return None


def class_name(members: Sequence[str], taken: Collection[str] = ()) -> str:
    """A merged class is named by all its values, as in "3, 4". Quotes keep that apart from the names in `taken`."""
    if len(members) == 1:
        return members[0]
    clash = any(same_label(", ".join(members), name) for name in taken)
    return ", ".join(
        '"' + member.replace('"', '""') + '"' if clash or "," in member or '"' in member else member
        for member in members
    )


def class_members(name: str) -> list[str]:
    """The reverse of `class_name`, for a name that is not itself a value."""
    return next(csv.reader([" ".join(name.split())[:100_000]], skipinitialspace=True), [])


def without_member(name: str | None, value: str) -> str | None:
    """A class's name once this value has left it; `None` if nothing remains."""
    if name is None or same_label(name, value):
        return None
    members = class_members(name)
    others = [member for member in members if not same_label(member, value)]
    return name if others == members else class_name(others) or None


@lru_cache(maxsize=4096)
def _compact(text: str) -> str:
    folded = _NUMBERING.sub("", fold(text).replace("−", "-")).removesuffix("组") or text  # 病例组: the group of cases
    return "".join(_WORDS.findall(folded)) or folded


def _is_listed_pair(positive: str, negative: str) -> bool:
    return (_compact(positive), _compact(negative)) in _PAIRS


def _is_known_pair(positive: str, negative: str) -> bool:
    if polarity(positive) is True and polarity(negative) is False:
        return True
    # "HIV positive" against "HIV negative", and "ER+" against "ER-".
    ours, theirs = (re.findall(r"[^\W_]+|[-+]$", _NUMBERING.sub("", fold(text))) for text in (positive, negative))
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    return len(ours) == len(theirs) and [tuple(map(polarity, pair)) for pair in differing] == [(True, False)]


def _is_negated(positive: str, negative: str) -> bool:
    word, other = _compact(positive), _compact(negative)
    # "Healthy" against "not healthy" could be meant either way.
    return polarity(positive) is not False and any(other == prefix + word for prefix in _NEGATIONS)

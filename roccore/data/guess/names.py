"""What a column's name says about its role. Each kind is a pattern over the name's words."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from roccore.labels import fold, polarity
from roccore.tasks import cached

_FIRST_LETTERS = r"^(?:\^|\\b|\\s)?(\w+)(?![?*{])"
_LONG_NUMBER = re.compile("[0-9]{2,}")


@lru_cache(maxsize=1 << 17)
def words(name: str) -> tuple[str, ...]:
    """Split at punctuation, at camel case and between letters and digits: "yTrue_2" is y, true, 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    unaccented = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", spaced))
    return tuple(re.findall(r"(?:(?<![^\W_])-)?\d+|[^\W\d_]+", fold(unaccented)))


@lru_cache(maxsize=1 << 17)
def outline(name: str) -> str:
    """A name's words as patterns see them. Numbers of several digits are all alike: "gene17" is as "gene18"."""
    return " ".join(words(_LONG_NUMBER.sub("11", name[:200])))


class Kind:
    """Names holding one of the whole `tokens`, or `anywhere` inside a word, or being just one of `alone`."""

    def __init__(self, tokens: str, anywhere: str = "", alone: str = "") -> None:
        self._parts = [
            *(rf"\b{one}\b" for one in tokens.split()),
            *anywhere.split(),
            *(f"^{one}$" for one in alone.split()),
        ]

    @cached
    def _search(self) -> Callable[[str], bool]:
        """Patterns are slow to compile, so each waits for a name that has its first letters."""
        starts = [("".join(re.findall(_FIRST_LETTERS, part)), part) for part in self._parts]

        @lru_cache(maxsize=256)
        def search(text: str) -> bool:
            return any(re.search(part, text) for start, part in starts if start in text)

        return search

    def __contains__(self, name: str) -> bool:
        return self._search(outline(name))


IDENTIFIER = Kind(
    "ids? idx index uuid guid unnamed rownames? rownum mrn accession filename",
    r"(?:patient|subject|sample|user|record|case|row|study|image|item)id\b 编号 序号 索引 住院号 病历号 姓名 "
    r"(?:patient|subject|sample|record|case|row|study|serial)\s(?:no|nr|num|number)$",
    "no nr row key name file path patient subject participant respondent customer user account 序 行号",
)
ROW_NUMBER = Kind("unnamed", alone="index idx row")  # each file numbers its own rows
FOLD = Kind("k?folds? split repeat repetition seed epoch iteration iter resample", "折", "cv run")
BOOKKEEPING = Kind("row sample fold split batch image item class label original orig test")
WEIGHT = Kind("ipw iptw", r"(?:sampl\w+|survey|case)\s?weights? 权重", "w wt weights")
COUNT = Kind(
    "freq frequency",
    "频数 例数 人数 计数",
    r"n cnt counts? count\s\w+ (?:n|num|row)\s(?:rows|obs|count) num total 数量",
)
CLUSTER = Kind("clusters? kmeans dbscan hdbscan leiden louvain", r"\bk\smeans\b 聚类")
NUMBERING = Kind("", r"\s(?:no|nr|num|number)$")
# Whole numbers under these names stand for things, and have no order.
CODE = Kind(
    "zip zipcode postcode postal phone telephone icd barcode",
    r"\b(?:clusters?|kmeans|dbscan|hdbscan|leiden|louvain)(?:\s(?:labels?|\d+))?$ "
    r"\b(?:assignments?|visit|segment|topic|codes?|batch|site|cent(?:re|er)|"
    r"hospital|clinic|ward|region|country|state|city|race|ethnicity|cohort|arm|trt|treatment|device|scanner|dataset|"
    r"subset|model|method|group|category|type|plate|lot|operator|rater|reader|annotator|speaker|session|camera|"
    r"department|occupation|date|timestamp)(?:\s(?:no|nr|num|number))?$ "
    r"^redcap\s 聚类 代码 编码 邮编 批次 分组 组别 医院 中心 地区",
    "year month",
)
# REDCap adds FORM_complete for each form, and columns such as redcap_event_name.
FORM_STATUS = Kind("", r"\bcomplete(?:\s\d+)?$")
FORM_FIELD = Kind("redcap")
GROUP_SIZE = Kind("size", alone=r"0 f\s0")  # what pandas and BigQuery call a count that was given no name

# Truth, from the strongest evidence to the weakest.
TRUE = Kind("true truth gold actual gt observed obs", "groundtruth ytrue 真实 金标准 实际 真值", r"real reference ref")
LABEL = Kind(
    "labels? class classes targets? outcome status diagnosis dx disease diseased klasse diagnose classe clase",
    "标签 类别 诊断 结局 患病 分类",
    r"y y\s(?:test|val|valid|train) d response result 结果 状态",
)
TARGET = Kind("labels? targets? outcome", "标签 结局", r"y y\s(?:test|val|valid|train)")  # the role's own names
# Words that say "the class" and nothing of what it is. Programs that write them number the classes upwards.
PLAIN_CLASS = Kind(
    "labels? class classes y targets? true truth ytrue ground groundtruth gt actual test val valid train column arr "
    "klasse classe clase 标签 类别 真实标签 真实类别"
)
STATUS = Kind("status", alone="状态")
TRUE_OF = Kind("true truth actual gt observed")
OUTCOME_OF = Kind("endpoint", r"\boutcome$")
RESPONSE = Kind("", r"\bresponse$")
TEST_RESULT = Kind("", alone="result 结果")  # may be the verdict of the very test that is under study
REFERENCE_TEST = Kind("biopsy histology histopathology culture pcr autopsy angiography", "活检 培养")
# Something that was established or came to pass, or a time within which it did: pe_confirmed, mace_30d.
EVENT = Kind(
    r"confirmed proven diagnosed verified purchased? bought converted conversion subscribed readmi\w+ responded "
    "responder recovered cured progressed progression mace",
    r"\b\d+\s(?:d|days?|months?|yrs?|years?)$ 确诊",
)
GRADING = Kind("nyha killip pugh mallampati asa ccs ecog functional severity")  # classes that have an order
ILLNESS = Kind(  # or how bad one is
    "diagnosis dx disease diseased advanced severe metasta(?:tic|sis|ses) invasive aggressive abnormal infected",
    "晚期 重症 转移",
)
FLAG = Kind("is has", "是否")
HISTORY = Kind("history hx prior previous prev past family fam baseline", "既往 家族 病史")
CONDITION = Kind(
    "cancer malignan(?:t|cy) tumou?r event dead death died mortality survived relapsed? recurrence sepsis fraud spam "
    "default churn(?:ed)? click(?:ed)? anomaly same match mated genuine actives cases? ill sick positive correct "
    "censor erkrankt condition pathology deceased alive defaulted fraudulent",
    r"^is\sactive$ 死亡 病理 复发 阳性",
)
CORRECT = Kind("correct right error wrong", "正确")
TRAIT = Kind(
    "sex gender male female race ethnicity site centre center hospital region country cohort arm trt treatment "
    "smoker smoking device dataset subset model method batch age time date year month days? timestamp weight "
    "alter edad idade geschlecht sexe sexo marital married employment insurance education social socioeconomic "
    "housing menopausal",
    "性别 年龄 地区 医院 中心 时间 日期 婚姻 职业 吸烟 民族 学历",
    "eye side laterality",
)
# Neutral words, which do not weaken a name for the truth: "final_diagnosis", "death_30_days".
_QUALIFIER = Kind(
    r"-?\d+ is has was y ids? idx index code name flag bin binary num encoded ground standard final primary confirmed "
    "test val valid validation train dev eval meta metadata data vital patient in at within by of the all cause "
    "hospital icu days? months? years? yrs? [dhm] value var variable present loan"
)
# Words that say which role a column has, not what it is about.
_ROLE_WORD = Kind(
    "y is has of for true truth gt gold ground actual observed labels? targets? class outcome status flag column "
    "p pr scores? probs? probas? probabilit(?:y|ies) preds? predicted predictions? logits? conf confidence risk hat "
    "outputs?"
)

PREDICTED = Kind("hat yhat guess decision output scored", r"pred(?!nis) 预测 判定 判断")
# Scores, from the strongest evidence to the weakest.
SCORE = Kind(
    "logits? conf fitted", r"score prob(?!e|lem|and) pred(?!nis) confidence 得分 分数 概率 评分 置信 预测", "p s yhat"
)
MEASURE = Kind(
    "risk rating rank grade value similarity sim cosine distance dist llr likelihood output margin level ratio "
    "concentration titre titer decision hat posterior wert (?:bi|pi|ti|li)?rads",
    "marker 风险 相似度 距离 浓度 指标 等级 值",
)
PROBABILITY = Kind("p pr conf logits?", r"prob(?!e|lem|and) pred(?!nis) confidence 概率 置信")
LOGIT = Kind("logits?")
TOP_CLASSES = Kind("top topk indices", r"pred\w*\s(?:labels|classes)")
SUMMARY = Kind("max min mean sum diff difference margin")
NETWORK_OUTPUT = Kind("logits? predictions? preds? outputs?")
RAW_OUTPUT = Kind("out outputs? raw activations? decision", alone="z")
CONFIDENCE = Kind("conf certainty", r"confidence max\s?prob top\s?prob 置信")

# Two of these side by side are the axes of a curve that was already worked out.
CURVE_AXES = (
    (Kind("tpr sensitivity sens tar frr fnr fnmr", r"true\spositive\srate 灵敏度 敏感度 敏感性 真阳性率"),
     Kind("fpr specificity spec far fmr tnr", r"false\spositive\srate 特异度 特异性 假阳性率")),
    (Kind("recall", "召回率"), Kind("precision", "精确率")),
)  # fmt: skip


def only_names_truth(name: str) -> bool:
    """Whether every word of a name speaks of a truth: "disease_status" does, and "marital_status" does not."""
    bare = re.sub(r"(?<=\S)\s*[(\[（].*", "", name)  # a remark in brackets
    own = [word for word in words(bare) if word in TRUE or word in LABEL or word in CONDITION]
    return bool(own) and all(
        word in _QUALIFIER or (word in own and word not in TRAIT and word not in HISTORY) for word in words(bare)
    )


@lru_cache(maxsize=1 << 15)
def subject(name: str) -> tuple[str, ...]:
    """What a truth or a score is about: "mass" for "mass_true" and for "prob_mass"."""
    about = re.sub("预测|概率|得分|分数|真实|标签|是否", " ", name)
    return tuple(word for word in words(about) if not _is_role_word(word))


@lru_cache(maxsize=1 << 10)
def _is_role_word(word: str) -> bool:
    return word in _ROLE_WORD


def singular(word: str) -> str:
    """Of a word for a class, such as "positives"."""
    return word[:-1] if word.endswith("s") and polarity(word) is None and polarity(word[:-1]) is not None else word


def is_generated(name: str) -> bool:
    """Whether a reader made the name up, for a column that had none."""
    return name.startswith("column ") and re.fullmatch(r"column \d+( \(labels\))?", name) is not None


def legend(name: str) -> dict[float | str, str]:
    """The codes that a name explains, as in "Disease (1 = yes, 2 = no)" or "status [case=1; control=2]"."""
    code, word = r"(?<![\w.])(?P<code>-?\d{1,3})", r"(?P<word>[^\W\d_]+(?:[ -][^\W\d_]+)*)"
    plain = unicodedata.normalize("NFKC", name[:200])
    for pattern in (f"{code} ?[=:] ?{word}", f"{word} ?[=:] ?{code}"):
        found: dict[float | str, str] = {float(entry["code"]): entry["word"] for entry in re.finditer(pattern, plain)}
        if 1 < len(found) == len(set(map(fold, found.values()))) >= plain.count("="):
            return found
    return {}


def without(name: str, value: str) -> tuple[str, ...] | None:
    """What is left of a name such as "prob_cat" without the class "cat"; `None` if it does not name that class."""
    if fold(name) == fold(value):
        return ()
    whole, part = words(re.sub(r"(?<=\d)\.0\b", "", name)), words(value)
    for start in range(len(whole) - len(part), -1, -1):
        if part and whole[start : start + len(part)] == part:
            return whole[:start] + whole[start + len(part) :]
    if not value.isascii() and fold(value) in fold(name):  # Chinese has no spaces to split at
        return words(fold(name).replace(fold(value), " "))
    return None

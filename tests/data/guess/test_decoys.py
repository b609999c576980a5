"""Tables with a known answer, renamed, reordered and padded with decoys, give that answer or a question."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded
from roccore.settings import File, Source

TRUTHS = [
    "y_true",
    "label",
    "target",
    "outcome",
    "class",
    "diagnosis",
    "died",
    "sepsis",
    "is_fraud",
    "stroke",
    "真实标签",
]
CLASSES = [("0", "1"), ("no", "yes"), ("False", "True"), ("-1", "1"), ("control", "case"), ("benign", "malignant")]
SPELLINGS = [str, str.upper, str.title, lambda name: name.replace("_", " "), lambda name: name.replace("_", "-")]

# The columns that hold a probability p, given a shift that a softmax takes away again.
SCORES = [
    *(lambda p, shift, classes, name=name: {name: p} for name in ("score", "y_prob", "risk", "crp", "预测概率")),
    lambda p, shift, classes: {"p0": 1 - p, "p1": p},
    lambda p, shift, classes: {f"prob_{classes[0]}": 1 - p, f"prob_{classes[1]}": p},
    lambda p, shift, classes: {"prob_neg": 1 - p, "prob_pos": p},
    lambda p, shift, classes: {"logit_0": shift, "logit_1": shift + np.log(p / (1 - p))},
    lambda p, shift, classes: {"output_0": shift, "output_1": shift + np.log(p / (1 - p))},
    lambda p, shift, classes: {"probs": [f"[{1 - one} {one}]" for one in p]},
]


def codes(*values):
    return lambda random, rows: random.permutation(np.resize(values, rows))


DECOYS = {
    "id": lambda random, rows: random.permutation(rows),
    "patient_no": lambda random, rows: random.permutation(rows) + 4000,
    "fold": codes(0, 1, 2, 3, 4),
    "cluster": codes(0, 1),
    "cluster_label": codes(0, 1, 2),
    "zip_code": codes(10115, 20095, 80331),
    "site": codes(1, 2, 3),
    "age": lambda random, rows: random.integers(20, 90, rows),
    "sex": codes(0, 1),
    "y_pred": codes(0, 1),
    "outcome_complete": codes(0, 2),
    "labs_complete": codes(0, 1, 2),
    "marital_status": codes(0, 1),
    "er_status": codes("negative", "positive"),
    "social_class": codes(1, 2, 3),
    "heart_disease": codes(0, 1),
    "prior_cancer": codes("no", "yes"),
    "is_weekend": codes(0, 1),
    "hypertension": codes(0, 1),
    "sample_weight": lambda random, rows: random.random(rows),
    "notes": codes("seen", "called back", "moved"),
}


@seed(11)
@settings(max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    truth=st.sampled_from(TRUTHS),
    classes=st.sampled_from(CLASSES),
    score=st.sampled_from(SCORES),
    spell=st.sampled_from(SPELLINGS),
    decoys=st.sets(st.sampled_from(sorted(DECOYS)), max_size=6),
    decoy_rows=st.sets(st.sampled_from(["title", "empty", "header", "no truth", "no score"])),
    state=st.integers(0, 1000),
)
def test_the_known_answer_or_a_question(truth, classes, score, spell, decoys, decoy_rows, state):
    random, rows = np.random.default_rng(state), 30
    y = random.permutation(rows) % 2
    p = 1 / (1 + np.exp(-random.normal(y - 0.5)))
    scores = score(p, random.normal(0, 3, rows), classes)
    columns = {truth: np.array(classes)[y], **scores, **{name: DECOYS[name](random, rows) for name in sorted(decoys)}}
    order = random.permutation(list(columns)).tolist()

    def line(row, blank=()):
        return ",".join("" if name in blank else str(columns[name][row]) for name in order)

    header = ",".join(map(spell, order))
    lines = [line(row) for row in random.permutation(rows)]
    extras = {"empty": "", "header": header, "no truth": line(0, [truth]), "no score": line(1, scores)}
    for kind in sorted(decoy_rows - {"title"}):
        lines.insert(random.integers(1, rows), extras[kind])
    text = "\n".join([*(["Results of the study"] if "title" in decoy_rows else []), header, *lines])
    try:
        dataset = DataStore().load(Source(File(pasted=text)))
    except ChoiceNeeded:
        assert decoys or len(scores) > 1 or "probs" in scores, "an ordinary table needs no question"
        return
    sample = dataset.sample(dataset.source.scores[0])
    assert roc_auc_score(sample.is_positive, sample.scores) == pytest.approx(roc_auc_score(y, p)), dataset.source

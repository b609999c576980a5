import math
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from roccore.data.samples.sample import shared_rows
from roccore.data.store import DataStore
from roccore.errors import ChoiceNeeded, InputError
from roccore.settings import File, Source

ROW = st.tuples(
    st.sampled_from(["yes", "no", "NO", "unsure", ""]),
    st.sampled_from(["0.25", "0.5", "3", "<0.01", "failed", ""]),
    st.sampled_from(["north", "south", ""]),
    st.booleans(),
)


@given(st.lists(ROW, max_size=30))
def test_every_row_is_accounted_for_once_as_a_naive_recount_has_it(rows):
    rows = [("yes", "0.5", "north", False), ("no", "0.25", "north", False), ("no", "3", "north", False), *rows]
    assume(sum(row[0] == "no" for row in rows) > sum(row[0] == "NO" for row in rows))
    text = "label,score,site,note\n" + "".join(f"{label},{score},{site},x\n" for label, score, site, _out in rows)
    dataset = DataStore().load(
        Source(
            File(pasted=text, header=1),
            label="label",
            scores=("score",),
            group="site",
            label_rules={"unsure": "omit"},
            text_rules={"<0.01": "lowest", "*": "omit"},
            left_out=tuple(place for place, row in enumerate(rows) if row[3]),
        )
    )

    def reason(label, score, site, out):
        causes = [(out, "user"), (not label, "no-label"), (label == "unsure", "label-rule"), (not score, "no-score")]
        causes += [(score == "failed", "text-rule"), (not site, "no-group")]
        return next((key for applies, key in causes if applies), None)

    sample = dataset.sample("score")
    used = [place for place, row in enumerate(rows) if reason(*row) is None]
    assert (sample.account.read, sample.account.used) == (len(rows), len(used))
    assert sample.scores.tolist() == [-math.inf if rows[at][1] == "<0.01" else float(rows[at][1]) for at in used]
    assert sample.is_positive.tolist() == [rows[at][0] == "yes" for at in used]
    for found in sample.account.reasons:
        assert found.rows.tolist() == [place for place, row in enumerate(rows) if reason(*row) == found.key]
        assert found.by_class == Counter(rows[at][0].lower() for at in found.rows if rows[at][0] not in ("", "unsure"))
    for name, group in dataset.groups("score").items():
        assert group.rows.tolist() == [at for at in used if rows[at][2] == name]
        assert group.account.read == sum(row[2] == name for row in rows)


def test_text_among_scores_is_named_and_never_dropped_silently(load, pairs):
    lines = "label,score 0,.2 0,<0.01 1,>100 1,.7 0,.3"
    with pytest.raises(ChoiceNeeded, match=r"<0.01, >100 \(see line 3\)"):
        load(lines)
    dataset = load(lines, text_rules={"< 0.01": "lowest", ">100": "highest"})
    assert [score for _positive, score in pairs(dataset)] == [0.2, -math.inf, math.inf, 0.7, 0.3]
    assert len(dataset.notices) == 2


@pytest.mark.parametrize(
    ("rules", "positive", "expected"),
    [
        ({"unsure": "positive"}, None, [True, False, True]),
        ({"Unsure": "negative"}, None, [True, False, False]),
        ({"unsure": "omit"}, None, [True, False]),
        ({"unsure": "positive"}, "no", [False, True, True]),
        ({"yes": "positive", "no": "negative", "unsure": "negative"}, None, [True, False, False]),
        ({"yes": "positive", "no": "negative", "unsure": "negative"}, "no", [False, True, True]),
        ({"no": "negative", "unsure": "negative"}, None, [True, False, False]),
        ({}, "yes", [True, False, False]),
    ],
)
def test_a_third_label_value(load, pairs, rules, positive, expected):
    dataset = load("label,score yes,.9 no,.1 unsure,.5", label_rules=rules, positive=positive)
    assert [is_positive for is_positive, _score in pairs(dataset)] == expected
    assert pairs(DataStore().load(dataset.source)) == pairs(dataset)


def test_a_class_without_any_score_is_refused_with_the_reason(load):
    with pytest.raises(InputError, match=r"No row of the positive class.*No score \(1\)"):
        load("label,score 0,.2 1,NA 0,.4")


def test_weights_frequencies_and_clusters_follow_the_rows(load):
    lines = "label,score,w,n,who 0,.1,2.5,2,a 1,.9,1,3,b 1,.8,,4,b 0,.3,0,1,c 0,.2,1,5,a 1,.7,1,1,"
    sample = load(lines, weight="w", frequency="n", cluster="who").sample("score")
    assert (sample.weights.tolist(), sample.frequencies.tolist()) == ([2.5, 1, 1], [2, 3, 5])
    assert sample.clusters[0] == sample.clusters[2] != sample.clusters[1]
    counts = {reason.key: reason.count for reason in sample.account.reasons}
    assert (sample.account.used, counts) == (10, {"no-weight": 4, "zero-weight": 1, "no-cluster": 1})


def test_weights_are_never_guessed_and_never_negative(load):
    lines = "label,score,weight 0,.1,2 1,.9,-1"
    assert load(lines).sample("score").weights is None
    with pytest.raises(InputError, match="“-1” on line 3"):
        load(lines, weight="weight")


def test_a_group_may_have_one_class(load):
    groups = load("label,score,site 0,.1,b 1,.9,b 1,.8,a", group="site").groups("score")
    assert [(name, group.positives, group.negatives) for name, group in groups.items()] == [("a", 1, 0), ("b", 1, 1)]


def test_two_scores_on_the_rows_that_have_both(load):
    dataset = load("label,a,b,c 0,.1,,.5 1,.9,.8,.6 1,,.7,.7 0,.3,.2,.8")
    a, b = shared_rows(dataset.sample("a"), dataset.sample("b"))
    assert (a.scores.tolist(), b.scores.tolist(), a.account.left_out) == ([0.9, 0.3], [0.8, 0.2], 2)
    assert a.identity != dataset.sample("a").identity
    a, c = shared_rows(dataset.sample("a"), dataset.sample("c"))
    assert a is dataset.sample("a")
    assert c.rows.tolist() == [0, 1, 3]


def test_lines_become_rows(load):
    dataset = load(["Study", "", "label,score", "0,.1", "", "1,.9", "1,.8"])
    assert dataset.rows_at_lines([7, 4]) == (0, 2)
    with pytest.raises(InputError, match="Line 5"):
        dataset.rows_at_lines([5])

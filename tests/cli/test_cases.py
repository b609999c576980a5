"""Small inputs with their right results or refusals. `cases.jsonl` says why each is there."""

import json
from functools import reduce

import pytest

from tests.support import CASES

ALL = [json.loads(line) for line in (CASES / "cases.jsonl").read_text(encoding="utf-8").splitlines()]


def look_up(part, key):
    return len(part) if key == "length" else part[int(key) if key.isdigit() else key]


@pytest.mark.parametrize("case", ALL, ids=lambda case: case["args"])
def test_case(analyze, case):
    # A case that has both may be answered or asked about.
    if "refuse" in case and ("expect" not in case or analyze.run(case["args"])[0]):
        message = analyze.refusal(case["args"]).lower()
        assert all(word.lower() in message for word in case["refuse"])
        return
    found = analyze.json(case["args"])
    for path, wanted in case["expect"].items():
        value = reduce(look_up, path.split("."), found)
        tolerance = case.get("tolerance", 1e-9)
        assert value == (pytest.approx(wanted, rel=tolerance) if isinstance(wanted, float) else wanted), path
    assert "AUC" in analyze.text(case["args"])


def test_one_logit_of_a_pair_is_never_ranked_unasked(analyze, tmp_path):
    path = tmp_path / "logits.csv"
    path.write_text("label,logit_0,logit_1\n0,5.0,4.0\n1,-3.0,-1.0\n0,2.5,1.5\n1,0.5,3.0\n")
    [curve] = analyze.json(path)["curves"]
    assert (curve["score"], curve["auc"]) == ("softmax(logit_1)", 1)
    assert analyze.json(path, "--score", "logit_1")["curves"][0]["auc"] == 0.25

"""Small inputs with their right results or refusals. `cases.jsonl` says why each is there."""

import json
from functools import reduce

import pytest

from tests.support import CASES

ALL = [json.loads(line) for line in (CASES / "cases.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", ALL, ids=lambda case: case["args"])
def test_case(analyze, case):
    if "refuse" in case:
        message = analyze.refusal(case["args"]).lower()
        assert all(word.lower() in message for word in case["refuse"])
        return
    found = analyze.json(case["args"])
    for path, wanted in case["expect"].items():
        value = reduce(lambda part, key: part[int(key) if key.isdigit() else key], path.split("."), found)
        assert value == (pytest.approx(wanted, rel=1e-9) if isinstance(wanted, float) else wanted), path
    assert "AUC" in analyze.text(case["args"])

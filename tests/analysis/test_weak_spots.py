"""From a file to the listed slices. The data is synthetic."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from roccore.analysis import Analyzer, edits
from roccore.data.question.conditions import judge
from roccore.data.question.slice_factors import other_columns, slice_factor
from roccore.present.json_document import document
from roccore.settings import File, Settings, Source

ROWS = 1500


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("slices") / "payments.csv"
    truth, start = random.integers(0, 2, ROWS), np.datetime64("2021-01-01")
    columns = {
        "label": truth,
        "shop": random.choice(["A, Inc.", 'the "B"', "c=d", "North", "north ", "1..2", ""], ROWS),
        "amount": random.normal(0, 50, ROWS).round(2),
        "refund": np.where(random.random(ROWS) < 0.8, 0, random.random(ROWS)),
        "items": random.integers(1, 5, ROWS),
        "online": random.choice(["True", "False"], ROWS),
        **{
            f"within {days}": start + random.integers(0, days, ROWS).astype("m8[D]")
            for days in (9, 90, 400, 1500, 4000)
        },
        "note": [f"text {row}" for row in range(ROWS)],
        "other_score": random.random(ROWS),
        "w": random.uniform(1, 3, ROWS),
        "customer": random.integers(0, 300, ROWS),
    }
    is_weak = (columns["items"] == 2) & (columns["online"] == "True")
    columns["score"] = random.normal(np.where(is_weak, -1, 2) * (truth - 0.5))
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return Source(File(str(path)), label="label", scores=("score",), threshold="0")


def test_each_level_is_exactly_what_its_conditions_select(source):
    dataset = Analyzer().run(Settings((source,))).active.dataset
    names = list(other_columns(dataset.layout, dataset.source))
    assert not {"label", "score", "other_score"} & set(names)
    for column in dataset.table.fetch(names):
        factor = slice_factor(column, None, None)
        assert (factor is None) == (column.name == "note")
        assert factor is None or len(factor.conditions) > 1
        for level, conditions in enumerate(factor.conditions[:30] if factor else ()):
            selected = np.all([judge(dataset.table, str(one)).holds for one in conditions], axis=0)
            assert np.array_equal(selected, factor.codes == level), conditions


@pytest.mark.parametrize(
    "more",
    [{}, {"weight": "w", "cluster": "customer"}, {"where": ("amount>0",), "group": "online"}, {"develop_on": "w<2"}],
)
def test_the_first_slice_is_the_planted_pair_and_filtering_to_it_gives_its_figures(source, more):
    analysis = Analyzer().run(Settings((replace(source, **more),), slices=True))
    first = document(analysis)["slices"][0]
    assert [one.lower() for one in first["where"]] == ["items=2", "online=true"]
    assert first["significant"] and first["ci"][0] < first[first["weakest"]] < first["ci"][1]
    where = (*analysis.settings.sources[0].where, *first["where"])
    inside = Analyzer().run(edits.with_source(analysis.settings, 0, where=where))
    point = inside.point
    assert (first["positives"], first["negatives"]) == (inside.active.sample.positives, inside.active.sample.negatives)
    assert first["auc"] == pytest.approx(inside.active.curve.auc)
    assert first["sensitivity"] == pytest.approx(point.tp / (point.tp + point.fn))
    assert not any(one["significant"] for one in document(inside)["slices"])


def test_a_file_with_nothing_to_search_says_so():
    source = Source(File(pasted="label,score\n0,0.1\n1,0.9\n0,0.2\n1,0.7\n"))
    analysis = Analyzer().run(Settings((source,), slices=True))
    assert document(analysis)["slices"] == [] and "no other columns" in analysis.notices[0].text

"""A new kind of truth, filter or score is one row, and the rest of the product takes it as it is."""

from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from roccore.analysis import Analyzer, edits
from roccore.analysis.comparing import area_tests
from roccore.data.question.derived import Derived, Score
from roccore.data.question.question import DERIVATIONS
from roccore.data.question.scores import Values
from roccore.data.question.steps import FILTERS, TRUTHS, Step
from roccore.data.question.truth import Labels
from roccore.data.samples.account import exclude_where
from roccore.data.table.categories import Categories
from roccore.settings import Settings, Source

RANDOM = np.random.default_rng(0)
STAGE, AGE = RANDOM.integers(1, 5, 200), RANDOM.integers(20, 80, 200)
A, B = (STAGE + RANDOM.normal(0, 2, (2, 200))).round(3)


@dataclass(frozen=True)
class Extended(Source):
    least_stage: int = 3
    least_age: int = 0
    factor: int = 0


def numbers(table, name):
    return table.fetch([name])[0].numbers


def truth(table, least):
    return Labels.of("late", Categories(("0", "1"), (numbers(table, "stage") >= least).view(np.int8)))


def sums(table, source):
    def make(cohort):
        total = cohort.values("a").numbers + source.factor * cohort.values("b").numbers
        return Score(Values(total), weights, design_key="by age")

    weights = Values(AGE.astype(float))
    weighted = Derived(("b",), lambda cohort: Score(cohort.values("b"), weights, design_key="by age"))
    return {"sum": Derived(("a", "b"), make), "weighted b": weighted} if source.factor else {}


@pytest.fixture
def settings(save):
    too_young = Step(("least_age",), lambda table, least: exclude_where(numbers(table, "age") < least, "user"))
    lists = TRUTHS, FILTERS, DERIVATIONS
    rows = Step(("least_stage",), truth, lambda *_: ["stage"]), too_young, sums
    for each, row in zip(lists, rows, strict=True):
        each.append(row)
    lines = [",".join(map(str, row)) for row in zip(STAGE, AGE, A, B, strict=True)]
    yield Settings((Extended(save(["stage,age,a,b", *lines]), scores=("a",)),))
    for each in lists:
        each.pop()


def test_each_step_follows_its_setting_in_one_analyzer(settings):
    analyzer = Analyzer()
    for stage, age, edge in ((3, 0, 50), (4, 0, 50), (4, 40, 50), (4, 40, 60), (4, 30, 60)):
        bands = {"group": "age", "bins": {"age": (str(edge),)}}
        analysis = analyzer.run(edits.with_source(settings, 0, least_stage=stage, least_age=age, **bands))
        kept = age <= AGE
        expected = [roc_auc_score(STAGE[rows] >= stage, A[rows]) for rows in (kept, kept & (edge > AGE), edge <= AGE)]
        assert [each.curve.auc for each in analysis.curves] == pytest.approx(expected)
        assert analysis.active.sample.account.left_out == np.count_nonzero(~kept)


def test_a_derived_score_is_a_curve_like_any_other(settings):
    analyzer = Analyzer()
    for factor, scores in ((1, ()), (2, ("sum",)), (3, ("sum", "A", "weighted b"))):
        chosen = edits.with_source(settings, 0, factor=factor, scores=scores, thresholds={"sum": "4"})
        analysis = analyzer.run(chosen)
        assert (analysis.active.name, analysis.point.threshold) == ("sum", 4)
        assert analysis.active.curve.auc == pytest.approx(roc_auc_score(STAGE >= 3, A + factor * B, sample_weight=AGE))
    assert analysis.settings.sources[0].scores == ("sum", "a", "weighted b")
    assert analyzer.run(analysis.settings).active.curve is analysis.active.curve
    [test] = area_tests(analysis)  # "a" has other weights, so it is compared with neither
    assert test.outcome.difference == pytest.approx(test.a.curve.auc - test.b.curve.auc)

"""What each row of RULES and MEASURES says of itself is true."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

import roccore
from roccore import MEASURES, Costs, InputError
from roccore.stats.core.measures import Cells
from roccore.stats.inference.intervals import METHOD_NAMES
from roccore.stats.operating.cutoffs import RULES, batch_rule, parse_rule
from roccore.stats.operating.rule_kinds import Rule
from tests.stats.naive import cells, clinic, large, listed, rows

every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=lambda rule: rule.key)
every_measure = pytest.mark.parametrize("measure", MEASURES.values(), ids=lambda row: row.key)


def test_a_rule_needs_a_kind():
    with pytest.raises(TypeError, match="abstract"):
        Rule(key="new", name="New")


@every_rule
def test_a_rule_reads_just_the_settings_that_it_names(rule):
    curve = large("plain", size=2000).curve()
    usual = curve.cutoff(rule.key)
    assert (curve.cutoff(rule.key, costs=Costs(prevalence=0.05)) != usual) == rule.uses_prevalence
    assert (curve.cutoff(rule.key, costs=Costs(1, 9)) != usual) == rule.uses_costs
    if rule.can_guarantee:
        assert curve.cutoff(rule.key, guarantee=0.99) != usual
    else:
        with pytest.raises(InputError, match="guarantee"):
            curve.cutoff(rule.key, guarantee=0.99)
    if rule.limit_may_be_count:
        assert parse_rule(f"{rule.key}=20") == (rule.key, 20)
    else:
        with pytest.raises(InputError, match="limit"):
            parse_rule(f"{rule.key}=20")


@every_rule
@pytest.mark.parametrize("costs", [Costs(), Costs(1, 3, 0.2)])
def test_a_rule_chooses_alike_on_the_curve_and_on_resamples(rule, costs):
    curve = clinic("risk")
    every, choice = curve.points(), roccore.choose(curve, rule.key, costs=costs)
    (index,) = batch_rule(curve, rule.key, costs, None)(every.tpr[None], every.fpr[None])
    assert listed(every[[index]]) == [cells(choice.point)]
    assert rule.stops_at_negatives or index == 0 or choice.point.threshold in curve.positive.values
    assert roccore.validate(curve, rule.key, costs=costs, methods=roccore.Methods(resamples=20)).resamples


@given(rows(()))
def test_limits_equal_a_search_of_every_point(data):
    curve = data.curve()
    every = [tuple(map(int, counts)) for counts in listed(curve.points())]
    for rule, merit in {
        "min-specificity=0.7": lambda tp, fp, tn, fn: Fraction(tn, tn + fp) >= Fraction(7, 10) and (tp, -fp),
        "max-flagged=3": lambda tp, fp, tn, fn: tp + fp <= 3 and (tp, -fp),
        "max-flagged=0.3": lambda tp, fp, tn, fn: 10 * (tp + fp) <= 3 * (tp + fp + tn + fn) and (tp, -fp),
        "min-npv=0.6": lambda tp, fp, tn, fn: tn and Fraction(tn, tn + fn) >= Fraction(6, 10) and (-fp, tp),
    }.items():
        if allowed := [(merit(*counts), counts) for counts in every if merit(*counts)]:
            assert cells(curve.cutoff(rule)) == max(allowed)[1]
        else:
            with pytest.raises(InputError, match="No threshold reaches"):
                curve.cutoff(rule)


@every_measure
def test_a_measure_is_what_its_row_says(measure):
    grid = Cells(*np.indices((6, 6, 6, 6)).reshape(4, -1))
    values = measure.value(grid)
    low, high = measure.range
    assert np.nanmin(values) == pytest.approx(low) and np.nanmax(values) <= high
    assert math.isinf(high) or np.nanmax(values) == pytest.approx(high)
    change = measure.value(Cells(3, 1, 3, 1)) - measure.value(Cells(2, 2, 2, 2))
    assert measure.better == ("higher" if change > 0 else "lower" if change < 0 else "neither")
    sample = Cells(30, 20, 140, 10)
    moves = measure.compute(sample.at_prevalence(0.6)) != pytest.approx(measure.value(sample))
    assert moves == measure.uses_prevalence


@every_measure
@pytest.mark.parametrize("costs", [Costs(), Costs(1, 3, 0.2)])
def test_a_measure_has_its_own_interval(measure, costs):
    """With very many rows, an interval made for another measure would not be centred on this one."""
    curve = roccore.roc([1, 0, 0, 1], [1, 1, 0, 0], frequencies=np.array([30, 20, 140, 10]) * 10**5)
    value, found = measure.value(curve.at(1), costs), roccore.interval(curve, measure.key, 1, costs=costs)
    assert found.method in METHOD_NAMES and found.low < value < found.high
    assert value - found.low == pytest.approx(found.high - value, rel=0.01)

    choice = roccore.choose(clinic("risk"), "youden", costs=costs)
    fixed = roccore.interval(choice.curve, measure.key, choice.point.threshold, costs=costs)
    chosen = choice.interval(measure.key)
    assert measure.range[0] <= chosen.low <= fixed.low < fixed.high <= chosen.high <= measure.range[1]

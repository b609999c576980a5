"""Which curves are compared with which, and how. All of it is slow, and remembered by the analysis."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from roccore.analysis import paired_scores
from roccore.analysis.partners import paired_samples, partners, share_rows
from roccore.analysis.results import Analysis, OperatingPoint, Result
from roccore.data.question.cases import POSITION, Partners
from roccore.data.samples.sample import Sample
from roccore.errors import WayOut
from roccore.i18n import N_
from roccore.labels import same_label
from roccore.stats.core.curve import Curve
from roccore.stats.inference import compare
from roccore.tasks import checkpoint

Pair = tuple[Result, Result]
Paired = tuple[compare.Comparison, int, tuple[float, float]]  # with the rows in common, and the AUCs on them

SAME_CASES = N_("Are these the same cases? The truths agree, but so would those of two cohorts sorted by class.")


@dataclass(frozen=True)
class AreaTest:
    a: Result
    b: Result
    outcome: compare.Comparison
    p_holm: float | None  # None when it is the only test
    shared_rows: int | None  # of a paired test
    partners: Partners | None  # None for two scores of the same rows
    aucs: tuple[float, float]  # on the rows that were compared

    @property
    def paired_by(self) -> str | None:
        """As `Source.id` would have it; while it is an open question, the answer that pairs the cases."""
        if self.partners is None or self.partners.verdict not in ("same", "unsure"):
            return None
        return ",".join(self.partners.by) or POSITION

    @property
    def is_undecided(self) -> bool:
        return self.partners is not None and self.partners.verdict == "unsure"

    @property
    def ways_out(self) -> tuple[WayOut, ...]:
        """The answers to an open question."""
        return (WayOut("id", self.paired_by or ""), WayOut("id", "")) if self.is_undecided else ()

    @property
    def without_partner(self) -> tuple[int, int] | None:
        """The rows of each curve that a paired test could not use."""
        if self.shared_rows is None:
            return None
        return self.a.sample.account.used - self.shared_rows, self.b.sample.account.used - self.shared_rows


@dataclass(frozen=True)
class CallTest:
    a: OperatingPoint
    b: OperatingPoint
    outcome: compare.McNemar


def area_tests(analysis: Analysis) -> tuple[AreaTest, ...]:
    """Every pair of scores on show, then each score's pairs of groups. Holm's adjustment is over all of them."""
    level = analysis.settings.methods.level

    def compute() -> tuple[AreaTest, ...]:
        pairs = list(curve_pairs(analysis))
        found = {pair: partners(analysis, *pair) for pair in pairs if not share_rows(*pair)}
        paired = _paired(analysis, pairs, level)
        tests = [paired.get(pair) or (_unpaired(*pair, found[pair], level), None, None) for pair in pairs]
        adjusted = compare.holm([outcome.p for outcome, _rows, _aucs in tests])
        return tuple(
            AreaTest(
                a,
                b,
                outcome,
                p if len(pairs) > 1 else None,
                rows,
                found.get((a, b)),
                aucs or (a.curve.auc, b.curve.auc),
            )
            for (a, b), (outcome, rows, aucs), p in zip(pairs, tests, adjusted, strict=True)
        )

    return analysis.remember("area tests", compute)


def area_difference(analysis: Analysis, a: Result, b: Result) -> compare.Comparison:
    """The test of any two curves, such as two scores within one group."""
    level = analysis.settings.methods.level

    def compute() -> compare.Comparison:
        paired = _paired(analysis, [(a, b)], level)
        return paired[a, b][0] if paired else _unpaired(a, b, partners(analysis, a, b), level)

    return analysis.remember(
        ("area difference", *((each.key, each.group, each.validation) for each in (a, b))), compute
    )


def call_tests(analysis: Analysis) -> list[CallTest]:
    """Of curves with the same cases: the active score against each other one at its own threshold, then its groups."""
    tests = []
    for pair in curve_pairs(analysis):
        if analysis.active.key not in (pair[0].key, pair[1].key) or not (samples := paired_samples(analysis, *pair)):
            continue
        step = 1 if pair[0].key == analysis.active.key else -1
        a, b = map(analysis.operating_of, pair[::step])
        sample, called_a, called_b = _calls(a, b, *samples[::step])
        factor = max(each.paired_variance_factor for each in samples)
        outcome = compare.mcnemar(sample.is_positive, called_a, called_b, variance_factor=factor, **samples[0].design)
        tests.append(CallTest(a, b, outcome))
    return tests


def _calls(a: OperatingPoint, b: OperatingPoint, first: Sample, second: Sample) -> tuple[Sample, Any, Any]:
    called_a = compare.calls(first.scores, a.point.threshold, a.result.direction)
    checkpoint()
    return first, called_a, compare.calls(second.scores, b.point.threshold, b.result.direction)


def reference(analysis: Analysis) -> Result | None:
    return next((each for each in analysis.results if each.key == analysis.settings.reference), None)


def has_too_many_scores(analysis: Analysis) -> bool:
    """For every pair of them to be compared."""
    return paired_scores.are_too_many(len(analysis.results), analysis.settings)


def _score_pairs(analysis: Analysis) -> Iterator[Pair]:
    if chosen := reference(analysis):
        yield from ((each, chosen) for each in analysis.results if each is not chosen)
    elif not has_too_many_scores(analysis):
        yield from combinations(analysis.results, 2)


def curve_pairs(analysis: Analysis) -> Iterator[Pair]:
    for a, b in _score_pairs(analysis):
        if a.sample.design_key != b.sample.design_key:
            continue
        by_class = a.dataset.is_multiclass or b.dataset.is_multiclass
        if not by_class or same_label(a.sample.positive, b.sample.positive):  # only curves of one class are compared
            yield a, b
    for groups in analysis.groups.values():
        yield from combinations([group for group in groups if group.has_both_classes], 2)


def _paired(analysis: Analysis, pairs: list[Pair], level: float) -> dict[Pair, Paired]:
    """Scores that have the same rows and positive class are ranked once for all their pairs."""
    batches: dict[Hashable, dict[Result, Sample]] = {}
    for a, b in pairs:
        if (samples := paired_samples(analysis, a, b)) is None:
            continue
        same = analysis.settings.reference is None and share_rows(a, b) and a.sample.rows_key == b.sample.rows_key
        key = (a.key.source, paired_scores.batch_key(a.sample)) if same else (a, b)
        batches.setdefault(key, {}).update(zip((a, b), samples, strict=True))
    found: dict[Pair, Paired] = {}
    for batch in batches.values():
        first, sample = next(iter(batch.items()))
        directions = [result.direction for result in batch]
        outcomes = paired_scores.paired_tests(first.dataset, [*batch.values()], directions, level)
        aucs = {result: _auc_on(result, own) for result, own in batch.items()}
        for (a, b), outcome in zip(combinations(batch, 2), outcomes, strict=True):
            found[a, b] = outcome, sample.account.used, (aucs[a], aucs[b])
    return found


def _auc_on(result: Result, sample: Sample) -> float:
    if sample.account.used == result.sample.account.used:
        return result.curve.auc
    return Curve.build(sample.is_positive, sample.scores, result.direction, **sample.design).auc


def _unpaired(a: Result, b: Result, found: Partners, level: float) -> compare.Comparison:
    if found.verdict == "unsure":  # the two tests would give different answers, so neither is given
        nan = math.nan
        return compare.Comparison(a.curve.auc - b.curve.auc, nan, nan, nan, nan, "not-tested", SAME_CASES)
    return compare.unpaired_delong(a.curve, b.curve, level, shared_clusters=a.key.source == b.key.source)

"""Which curves are compared with which, and how. All of it is slow, and remembered by the analysis."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from roccore.analysis.results import Analysis, Operating, Result
from roccore.data.dataset import Dataset
from roccore.data.sample import Sample, shared_rows
from roccore.labels import same_label
from roccore.stats import compare
from roccore.stats.multiclass import Multiclass, multiclass
from roccore.work import checkpoint

Pair = tuple[Result, Result]


@dataclass(frozen=True)
class AreaTest:
    a: Result
    b: Result
    outcome: compare.Comparison
    p_holm: float | None  # None when it is the only test
    shared_rows: int | None  # of a paired test


@dataclass(frozen=True)
class CallTest:
    a: Operating
    b: Operating
    outcome: compare.McNemar


def area_tests(analysis: Analysis) -> tuple[AreaTest, ...]:
    """Every pair of scores on show, then each score's pairs of groups. Holm's adjustment is over all of them."""
    level = analysis.settings.methods.level

    def compute() -> tuple[AreaTest, ...]:
        pairs = list(_pairs(analysis))
        paired = _paired([pair for pair in pairs if share_rows(*pair)], level)
        tests = [paired.get(pair) or (_unpaired(*pair, level), None) for pair in pairs]
        adjusted = compare.holm([outcome.p for outcome, _rows in tests])
        return tuple(
            AreaTest(a, b, outcome, p if len(pairs) > 1 else None, rows)
            for (a, b), (outcome, rows), p in zip(pairs, tests, adjusted, strict=True)
        )

    return analysis.remember(("area tests", level), compute)


def share_rows(a: Result, b: Result) -> bool:
    """Whether two curves score the same rows against the same truth."""
    return (a.key.source, a.group, a.sample.positive) == (b.key.source, b.group, b.sample.positive)


def rivals(analysis: Analysis) -> list[Result]:
    """The other scores on show that make a decision about the active score's rows."""
    return [other for other in analysis.results if other is not analysis.active and share_rows(analysis.active, other)]


def call_tests(analysis: Analysis) -> list[CallTest]:
    """The active score at the marker against each rival at its own threshold."""
    tests = []
    for rival in rivals(analysis):
        a, b = analysis.operating, analysis.operating_of(rival)
        sample, called_a, called_b = calls_on_shared_rows(a, b)
        tests.append(CallTest(a, b, compare.mcnemar(sample.is_positive, called_a, called_b, **sample_design(sample))))
    return tests


def calls_on_shared_rows(a: Operating, b: Operating) -> tuple[Sample, Any, Any]:
    first, second = shared_rows(a.result.sample, b.result.sample)
    called_a = compare.calls(first.scores, a.point.threshold, a.result.direction)
    checkpoint()
    return first, called_a, compare.calls(second.scores, b.point.threshold, b.result.direction)


def sample_design(sample: Sample) -> dict[str, Any]:
    return {"weights": sample.weights, "frequencies": sample.frequencies, "clusters": sample.clusters}


def class_summaries(analysis: Analysis) -> dict[int, Multiclass]:
    """By source, for those that show exactly one score for each of more than two classes."""

    def compute() -> dict[int, Multiclass]:
        return {
            index: _summarise_classes(dataset, samples)
            for index, dataset in enumerate(analysis.datasets)
            if (samples := _class_samples(dataset))
        }

    return analysis.remember("classes", compute)


def _class_samples(dataset: Dataset) -> list[Sample]:
    if not dataset.is_multiclass or len(dataset.source.scores) != len(dataset.classes):
        return []
    by_class = {sample.positive: sample for sample in map(dataset.sample, dataset.source.scores)}
    return [by_class[name] for name in dataset.classes] if set(by_class) == set(dataset.classes) else []


def _summarise_classes(dataset: Dataset, samples: list[Sample]) -> Multiclass:
    columns = []
    for sample in samples:
        column = sample.all_scores
        if (rows := sample.rows) is not None:
            column = np.full(len(column), np.nan)
            column[rows] = sample.scores
        columns.append(column)
    return multiclass(
        dataset.class_codes,
        columns,
        [dataset.source.direction_of(sample.score) for sample in samples],
        weights=samples[0].all_weights,
        frequencies=samples[0].tally.frequencies,
    )


def _pairs(analysis: Analysis) -> Iterator[Pair]:
    for a, b in combinations(analysis.results, 2):
        by_class = a.dataset.is_multiclass or b.dataset.is_multiclass
        if not by_class or same_label(a.sample.positive, b.sample.positive):  # one class is no rival of another
            yield a, b
    for groups in analysis.groups.values():
        yield from combinations([group for group in groups if group.has_both_classes], 2)


def _paired(pairs: list[Pair], level: float) -> dict[Pair, tuple[compare.Comparison, int]]:
    """Scores that have the same rows and positive class are ranked once for all their pairs."""
    batches: dict[Hashable, dict[Result, Sample]] = {}
    for a, b in pairs:
        first, second = shared_rows(a.sample, b.sample)
        same = a.sample.rows_key == b.sample.rows_key
        key = (a.key.source, a.sample.positive, a.sample.rows_key) if same else (a, b)
        batches.setdefault(key, {}).update({a: first, b: second})
    found: dict[Pair, tuple[compare.Comparison, int]] = {}
    for batch in batches.values():
        sample = next(iter(batch.values()))
        columns, directions = [each.scores for each in batch.values()], [result.direction for result in batch]
        outcomes = compare.paired_tests(sample.is_positive, columns, directions, level=level, **sample_design(sample))
        found |= {
            pair: (each, sample.account.used) for pair, each in zip(combinations(batch, 2), outcomes, strict=True)
        }
    return found


def _unpaired(a: Result, b: Result, level: float) -> compare.Comparison:
    return compare.unpaired_delong(a.curve, b.curve, level, shared_clusters=a.key.source == b.key.source)

"""Curves of different models, groups or files that hold the same cases, and their samples case for case."""

from dataclasses import replace

import numpy as np

from roccore.analysis.results import Analysis, Result
from roccore.data.question.cases import CaseMatcher, Partners
from roccore.data.question.pairing import pair_cases
from roccore.data.samples.account import Exclusion
from roccore.data.samples.sample import Sample, shared_rows


def share_rows(a: Result, b: Result) -> bool:
    """Whether two curves score the same rows against the same truth."""
    ours, theirs = ((each.key.source, each.group, each.sample.model, each.sample.positive) for each in (a, b))
    return ours == theirs and a.sample.design_key == b.sample.design_key


def partners(analysis: Analysis, a: Result, b: Result) -> Partners:
    """For curves that do not `share_rows`. Its rows are those that have both scores. Slow the first time."""
    return analysis.cache.get(("partners", a, b), lambda: _matched(analysis, a, b))


def paired_samples(analysis: Analysis, a: Result, b: Result) -> tuple[Sample, Sample] | None:
    """The two samples on the cases that have both scores, in one order; `None` unless they hold the same cases."""
    if share_rows(a, b):
        return shared_rows(a.sample, b.sample)
    found = partners(analysis, a, b)
    if found.verdict != "same":
        return None
    first, second = (
        replace(each.sample, selection=rows, exclusions=_censored(each.sample), rows_key=(a, b, each))
        for each, rows in zip((a, b), found.rows, strict=True)
    )
    return (first if first.all_clusters is not None else _with_clusters_of(second, first)), second


def _censored(sample: Sample) -> tuple[Exclusion, ...]:
    """These rows are in no pair, but the weights are estimated with them."""
    return tuple(each for each in sample.exclusions if each.key == "censored")


def _with_clusters_of(other: Sample, sample: Sample) -> Sample:
    if other.clusters is None:
        return sample
    clusters = np.zeros(len(sample.all_scores), other.clusters.dtype)
    clusters[sample.selection] = other.clusters
    return replace(sample, all_clusters=clusters)


def _matched(analysis: Analysis, a: Result, b: Result) -> Partners:
    one, other = a.dataset, b.dataset
    are_groups = a.group != b.group
    if (a.group, a.sample.model) == (b.group, b.sample.model) and a.key.source == b.key.source:
        return Partners("different")  # two classes of the same rows
    if are_groups and not (one.source.id or _equal_sizes(a.sample, b.sample) or _may_repeat(analysis, a)):
        return Partners("different")
    matcher = analysis.cache.get(
        ("case matcher", a.key.source, b.key.source, a.validation),
        lambda: CaseMatcher((one.layout, other.layout), (_id(a), _id(b))),
    )
    return pair_cases(matcher, a.sample, b.sample, are_groups=are_groups)


def _id(result: Result) -> str | None:
    """New data need not have the first file's id, but is paired by it where it does."""
    first = result.origin.source.id if result.origin else None
    is_there = first and all(name in result.dataset.table.head for name in first.split(","))
    return first if is_there else result.dataset.source.id


def _may_repeat(analysis: Analysis, result: Result) -> bool:
    return analysis.cache.get(("may repeat", result.key.source), lambda: result.dataset.may_repeat_cases)


def _equal_sizes(a: Sample, b: Sample) -> bool:
    return (a.positives, a.negatives) == (b.positives, b.negatives)

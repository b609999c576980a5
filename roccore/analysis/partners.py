"""Curves of different models, groups or files that hold the same cases, and their samples case for case."""

from dataclasses import replace

import numpy as np

from roccore.analysis.results import Analysis, Result
from roccore.data.question.cases import CaseMatcher, Cases, Partners
from roccore.data.samples.account import Exclusion
from roccore.data.samples.sample import Sample, shared_rows


def share_rows(a: Result, b: Result) -> bool:
    """Whether two curves score the same rows against the same truth."""
    ours, theirs = ((each.key.source, each.group, each.sample.model, each.sample.positive) for each in (a, b))
    return ours == theirs and a.sample.design_key == b.sample.design_key


def partners(analysis: Analysis, a: Result, b: Result) -> Partners:
    """For curves that do not `share_rows`. Its rows are those that have both scores. Slow the first time."""
    return analysis.cache.get(("partners", a, b), lambda: _usable(_matched(analysis, a, b), a.sample, b.sample))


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
    ids = one.source.id, other.source.id
    if one.table is other.table and not are_groups and a.sample.model == b.sample.model and "" not in ids:
        ours, theirs = _cases(a.sample), _cases(b.sample)  # one file, opened twice
        same = np.array_equal(ours.truth, theirs.truth)
        return Partners("same", rows=(ours.rows, theirs.rows)) if same else Partners("different")
    matcher = analysis.cache.get(
        ("case matcher", a.key.source, b.key.source), lambda: CaseMatcher((one.layout, other.layout), ids)
    )
    found = matcher.match(_cases(a.sample), _cases(b.sample))
    # Groups of a balanced design, each sorted by class, are alike without being the same cases.
    return Partners("different") if are_groups and found.verdict == "unsure" and not found.by else found


def _may_repeat(analysis: Analysis, result: Result) -> bool:
    return analysis.cache.get(("may repeat", result.key.source), lambda: result.dataset.may_repeat_cases)


def _equal_sizes(a: Sample, b: Sample) -> bool:
    return (a.positives, a.negatives) == (b.positives, b.negatives)


def _cases(sample: Sample) -> Cases:
    """With the rows that lack a score, so that a blank cell moves no later row."""
    rows = sample.rows_read
    codes = sample.counter.codes[rows]
    return Cases(rows, np.where(codes < 0, np.int8(-1), (codes == sample.positive_code).view(np.int8)))


def _usable(found: Partners, a: Sample, b: Sample) -> Partners:
    if found.verdict not in ("same", "unsure"):
        return found
    both = a.used_mask()[found.rows[0]] & b.used_mask()[found.rows[1]]
    ours, theirs = found.rows[0][both], found.rows[1][both]
    for one, other in ((a.all_weights, b.all_weights), (a.counter.frequencies, b.counter.frequencies)):
        if not np.all((1 if one is None else one[ours]) == (1 if other is None else other[theirs])):
            return replace(found, verdict="other-weights" if found.verdict == "same" else "different")
    # Lines with frequencies are not individual cases, so they are paired only by ids or on request.
    if found.verdict == "unsure" and not found.by and a.counter.frequencies is not None:
        return Partners("different")
    if 2 * len(ours) < min(np.count_nonzero(each.used_mask()) for each in (a, b)):
        return replace(found, verdict="few", shared=len(ours))
    return replace(found, rows=(ours, theirs))

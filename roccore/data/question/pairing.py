"""Two samples case for case: which row of one is which row of the other."""

from dataclasses import replace

import numpy as np

from roccore.data.question.cases import CaseMatcher, Cases, Partners
from roccore.data.samples.sample import Sample


def pair_cases(matcher: CaseMatcher, a: Sample, b: Sample, *, are_groups: bool) -> Partners:
    """By ids, or else by position. Its rows are those that have both scores."""
    ours, theirs = _cases(a), _cases(b)
    one, other = (layout.table for layout in matcher.layouts)
    if one is other and not are_groups and a.model == b.model and "" not in matcher.wanted:  # one file, opened twice
        same = np.array_equal(ours.truth, theirs.truth)
        return _usable(Partners("same", rows=(ours.rows, theirs.rows)), a, b) if same else Partners("different")
    found = matcher.match(ours, theirs)
    # Groups of a balanced design, each sorted by class, are alike without being the same cases.
    return Partners("different") if are_groups and found.verdict == "unsure" and not found.by else _usable(found, a, b)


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

"""Every numeric column of a data set against its truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.data.dataset import Dataset
from roccore.data.question.markers import Marker
from roccore.data.samples.sample import Sample
from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.core.arrays import Array, Floats, slices
from roccore.stats.core.curve import Curve
from roccore.stats.core.thresholds import EXACT_INTEGERS
from roccore.stats.inference.auc_intervals import default_ends, effective_sizes
from roccore.stats.inference.chance import auc_p
from roccore.stats.inference.screening import q_values, rank_markers
from roccore.tasks import cached, checkpoint, stage

_BLOCK_CELLS = 1 << 16
_MANY_ROWS = 20_000  # from here on a curve for each marker is as quick


@dataclass(frozen=True, eq=False)
class Screening:
    """An entry for each marker, the farthest from 0.5 first. Higher values count as positive."""

    names: Sequence[str]
    auc: Floats
    error: Floats
    p: Floats
    sizes: Floats  # the effective sizes of the two classes
    rows: Floats
    degrees: Floats | None  # of freedom, with clusters
    unread: Sequence[str]  # the columns that raise a question

    @cached
    def name_set(self) -> frozenset[str]:
        return frozenset(self.names)

    @cached
    def q(self) -> Floats:
        return q_values(self.p)

    @cached
    def tests(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.auc)))

    def ends(self, level: float) -> tuple[Floats, Floats]:
        """Each AUC's recommended interval, by itself."""
        return default_ends(self.auc, self.error, self.sizes[0], self.sizes[1], level, self.degrees)


def why_not_screened(dataset: Dataset) -> str | None:
    if dataset.is_multiclass:
        return _("Screening needs one positive class.")
    if dataset.source.model:
        return _("Screening needs a row for each case, and this table has one for each case and model.")
    sample = dataset.sample(dataset.source.scores[0])
    if sample.design_key is not None or sample.horizon is not None:
        return _("Screening needs a plain truth, and cannot go with follow-up times.")
    return None


def screen(dataset: Dataset) -> Screening:
    sample, every = dataset.markers()
    read = {name: marker for name, marker in every.items() if marker}
    if not read:
        raise InputError(_("There is no column of numbers to screen."))
    stage(_("Screening the markers"))
    columns, design, is_positive = list(read.values()), sample.design, sample.is_positive
    is_plain = all(each is None for each in design.values()) and len(sample.all_scores) < _MANY_ROWS
    found = np.full((7, len(columns)), np.nan)
    if is_plain:
        for block in slices(len(columns), max(1, _BLOCK_CELLS // len(sample.all_scores))):
            checkpoint(block.start / len(columns))
            found[:5, block] = rank_markers(is_positive, _matrix(sample, columns[block]))
        found[5] = found[3] + found[4]
    for place, marker in enumerate(columns):
        if not is_plain or _is_beyond_doubles(marker[0]):
            checkpoint(place / len(columns))
            found[:, place] = _by_curve(sample, is_positive, design, marker)
    order = np.argsort(-np.abs(found[0] - 0.5).round(12), kind="stable")
    auc, error, p, positives, negatives, rows, degrees = found[:, order]
    names = list(read)
    return Screening(
        [names[place] for place in order.tolist()],
        *(auc, error, p),
        sizes=np.array([positives, negatives]),
        rows=rows,
        degrees=None if design["clusters"] is None else degrees,
        unread=[name for name in every if name not in read],
    )


def _is_beyond_doubles(numbers: Array) -> bool:
    return numbers.dtype.kind in "iu" and numbers.itemsize == 8 and np.abs(numbers).max() >= EXACT_INTEGERS


def _matrix(sample: Sample, block: Sequence[Marker]) -> Floats:
    matrix = np.array([numbers for numbers, _left_out in block], np.float64)
    for place, (_numbers, left_out) in enumerate(block):
        if left_out is not None:
            matrix[place, left_out] = np.nan
    return matrix if sample.selection is None else np.ascontiguousarray(matrix[:, sample.selection])


def _by_curve(sample: Sample, is_positive: Array, design: dict[str, Any], marker: Marker) -> list[float]:
    numbers, left_out = marker
    present = ~np.isnan(numbers)
    if left_out is not None:
        present[left_out] = False
    if sample.selection is not None:
        numbers, present = numbers[sample.selection], present[sample.selection]
    rows = slice(None) if present.all() else present
    own: dict[str, Any] = {key: None if each is None else each[rows] for key, each in design.items()}
    curve = Curve.build(is_positive[rows], numbers[rows], **own)
    used = sum(side.observed for side in curve.classes)
    if not curve.has_both_classes:
        return [*[np.nan] * 5, used, np.nan]
    degrees = curve.cluster_influence.clusters - 1 if curve.clustered else np.nan
    return [curve.summary.auc, curve.auc_se, auc_p(curve), *effective_sizes(curve), used, degrees]

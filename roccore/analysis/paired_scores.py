"""The paired tests of scores that have the same rows, which are ranked once for all their pairs."""

from collections.abc import Hashable, Sequence

from roccore.data.dataset import Dataset
from roccore.data.samples.sample import Sample
from roccore.settings import Direction, Settings
from roccore.stats.inference import compare

MOST_SCORES = 50  # pairs grow with the square of the scores, so more than these are compared only on request


def are_too_many(scores: int, settings: Settings) -> bool:
    """For every pair of them to be compared."""
    return scores > MOST_SCORES and not settings.all_pairs


def batch_key(sample: Sample) -> Hashable:
    """Equal for the samples of one data set that can be tested together."""
    return sample.positive, sample.rows_key


def paired_tests(
    dataset: Dataset, samples: Sequence[Sample], directions: Sequence[Direction], level: float
) -> list[compare.Comparison]:
    """In the order of `combinations`. The data set keeps those of its own samples, for a change of rule."""
    first = samples[0]

    def compute() -> list[compare.Comparison]:
        return compare.paired_tests(
            first.is_positive,
            [each.scores for each in samples],
            directions,
            level=level,
            censoring=first.censoring,
            variance_factors=[each.paired_variance_factor for each in samples],
            **first.design,
        )

    if any(each.rows_key != first.rows_key for each in samples):  # cases matched up, whose keys hold whole curves
        return compute()
    key = "paired tests", *((each.identity, each.positive) for each in samples), *directions, level
    return dataset.question.cohort.cache.get(key, compute)


def compare_ahead(datasets: Sequence[Dataset], settings: Settings) -> None:
    """Before the curves are sorted, so that their memory and that of the ranks are not needed at the same time."""
    if settings.reference or are_too_many(sum(len(each.source.scores) for each in datasets), settings):
        return
    for dataset in datasets:
        batches: dict[Hashable, dict[str, Sample]] = {}
        for score in dataset.source.scores:
            sample = dataset.sample(score)
            batches.setdefault(batch_key(sample), {})[score] = sample
        for batch in batches.values():
            if len(batch) > 1:
                paired_tests(
                    dataset, [*batch.values()], [*map(dataset.source.direction_of, batch)], settings.methods.level
                )

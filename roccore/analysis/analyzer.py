"""Turns settings into an `Analysis`, reading and sorting only what earlier runs have not."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Literal, get_args

from roccore.analysis.checks import check
from roccore.analysis.costs import with_shared_costs
from roccore.analysis.folds import fold_curves
from roccore.analysis.group_names import with_labelled_groups
from roccore.analysis.holdout import load_new_data, other_new_data, validation_rows
from roccore.analysis.notices import notices
from roccore.analysis.results import Analysis, Notice, Result, horizon_suffix
from roccore.analysis.score_keys import with_named_keys
from roccore.analysis.score_names import check_names, given_name
from roccore.analysis.screening import Screening, screen, why_not_screened
from roccore.cache import Cache
from roccore.data.dataset import Dataset
from roccore.data.samples.sample import Sample
from roccore.data.store import DataStore
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Direction, Holdout, ScoreKey, Settings, Source, cache_key
from roccore.stats.core.arrays import each, side_by_side
from roccore.stats.core.curve import Curve
from roccore.stats.inference.distributions import PROPORTION_INTERVALS
from roccore.stats.operating.cutoffs import choose
from roccore.tasks import checkpoint, stage

_KEPT_SCREENINGS = 8


class Analyzer:
    """`interactive` trades some time up front for later changes that need no waiting."""

    def __init__(self, *, interactive: bool = False) -> None:
        self.store = DataStore(eager=interactive)
        self._interactive = interactive
        self._curves = Cache()  # by sample identity, whether its classes are swapped, and direction
        self._screenings = Cache()
        self._aucs = Cache()  # of scores that are not on show, by the same keys

    def run(self, settings: Settings, *, will_compare: bool = False) -> Analysis:
        """`will_compare` says that the paired tests will be asked for. They need less memory if they come first."""
        check(settings)
        settings = with_shared_costs(settings)
        datasets = tuple(self._load(index, source) for index, source in enumerate(settings.sources))
        settings = with_named_keys(settings, datasets)
        shown = [ScoreKey(index, score) for index, data in enumerate(datasets) for score in data.source.scores]
        settings = replace(settings, reference=settings.reference if settings.reference in shown else None)
        screenings = {index: self._screening(data) for index, data in enumerate(datasets) if data.source.screen}
        active = settings.active if settings.active in shown else shown[0]
        pins = tuple(pin for pin in settings.pins if _is_open(pin.key, datasets))
        holdout = settings.holdout and replace(settings.holdout, key=settings.holdout.key or active)
        if holdout and not _is_open(holdout.key, datasets):
            holdout = None
        settings = replace(
            settings, sources=tuple(data.source for data in datasets), active=active, pins=pins, holdout=holdout
        )

        stage(_("Sorting the scores"))
        if will_compare and len(shown) > 1:
            from roccore.analysis.paired_scores import compare_ahead

            compare_ahead(datasets, settings)
        frozen = [holdout.key] if holdout and holdout.key else []
        wanted = [*shown, *(pin.key for pin in pins), *frozen]
        keys, rows = [*dict.fromkeys(wanted)], datasets[active.source].sample(active.score).account.used
        known = dict(zip(keys, side_by_side(partial(self._result, datasets=datasets), keys, rows), strict=True))
        results = tuple(known[key] for key in shown)
        groups = {result.key: self._groups(result, len(results)) for result in results if result.dataset.has_groups}
        settings = with_labelled_groups(settings, sum(groups.values(), ()))

        stage(_("Choosing the threshold"))
        choices = {
            key: choose(known[key].curve, settings.cutoff, costs=settings.costs, guarantee=settings.guarantee)
            for key in dict.fromkeys([*shown, *frozen])
            if settings.sources[key.source].threshold_of(key.score) is None
        }
        if self._interactive:
            PROPORTION_INTERVALS[settings.methods.proportions](0.5, 2, 0.95)  # any import happens off the GUI thread
        analysis = Analysis(
            settings, datasets, results, groups, known, choices, (), (), screenings=screenings, run_other=self.run
        )
        for result in results:
            analysis.point_of(result)  # a threshold that cannot be read is refused here, not when it is drawn
            analysis.zones_of(result)
        for pin in pins:
            known[pin.key].parse_threshold(pin.threshold)
        for result in analysis.with_groups:
            fold_curves(result)
        validation = [*self._on_validation_rows(analysis)]
        lacking: list[Notice] = []
        if holdout:
            validation += self._on_new_data(analysis, holdout, lacking)
        analysis = replace(analysis, validation=tuple(validation))
        return replace(analysis, notices=(*notices(analysis), *lacking))

    def hidden_auc(self, dataset: Dataset, score: str) -> tuple[float | None, int]:
        """The AUC and the rows left out of a score that is not on show. It reads no file and keeps no sorted copy."""
        if not dataset.has_read(score):
            return None, 0
        sample, direction = dataset.sample(score), dataset.source.direction_of(score)
        key = sample.identity, sample.swapped, direction
        auc = self._aucs.get(key, lambda: (self._curves.peek(key) or self._sorted(sample, direction)).auc)
        return auc, sample.account.lost

    def keep(self, analysis: Analysis | None) -> None:
        """Give back the memory of everything that `analysis` does not use."""
        results = [] if analysis is None else [*analysis.known.values(), *sum(analysis.groups.values(), ())]
        results += analysis.validation if analysis else ()
        identities = {result.sample.identity for result in results}
        self._curves.retain(lambda key: key[0] in identities)
        self.store.keep(list({id(result.dataset): result.dataset.source for result in results}.values()))
        self._aucs.retain(lambda _key: analysis is not None)

    def _load(self, index: int, source: Source) -> Dataset:
        try:
            dataset = self.store.load(source)
            if source.screen and not (source.scores or source.combinations):
                dataset = self._with_winner(dataset)
            check_names(dataset)
            for score in dataset.source.scores:
                dataset.sample(score).account  # noqa: B018 (counted here, off the GUI thread)
        except InputError as error:
            error.source = index
            raise
        return dataset

    def _screening(self, dataset: Dataset) -> Screening:
        if reason := why_not_screened(dataset):
            raise InputError(reason)
        key = dataset.layout.key, cache_key(dataset.source, "data", without=("scores", "combinations"))
        found = self._screenings.get(key, lambda: screen(dataset))
        if len(self._screenings.items()) > _KEPT_SCREENINGS:
            self._screenings.retain(lambda other: other == key)
        return found

    def _with_winner(self, dataset: Dataset) -> Dataset:
        """Where no score was named, the screening's first marker is drawn, the way that it runs."""
        found = self._screening(dataset)
        direction: Direction = "lower" if found.auc[0] < 0.5 else "higher"
        directions = {found.names[0]: direction, **dataset.source.directions}
        return self.store.load(replace(dataset.source, scores=(found.names[0],), directions=directions))

    def _result(self, key: ScoreKey, datasets: tuple[Dataset, ...]) -> Result:
        dataset = datasets[key.source]
        sample = dataset.sample(key.score)
        is_class = dataset.is_multiclass and _has_a_class_each(dataset)
        name = sample.positive if is_class else dataset.without_horizon(key.score)
        if sample.model is not None and dataset.by_column.scores == (sample.score,):
            name = sample.model
        file = ""
        if len(datasets) > 1:
            alike = sum(other.name == dataset.name for other in datasets) > 1
            file = f"{dataset.name} ({key.source + 1}): " if alike else f"{dataset.name}: "
        curve = self._curve(sample, dataset.source.direction_of(key.score))
        result = Result(key, None, given_name(dataset, key.score) or name, dataset, sample, curve, default_name=name)
        return result.named(lambda name: file + name + horizon_suffix(sample))

    def _groups(self, whole: Result, scores_shown: int) -> tuple[Result, ...]:
        samples = whole.dataset.groups(whole.key.score)
        return tuple(
            replace(
                whole.named(partial(_with_group, group=group, alone=scores_shown == 1)),
                group=group,
                sample=sample,
                curve=curve,
            )
            for (group, sample), curve in zip(samples.items(), self._group_curves(samples, whole), strict=True)
        )

    def _group_curves(self, samples: Mapping[str, Sample], whole: Result) -> list[Curve]:
        """Side by side, since one small group cannot keep several threads busy."""
        rows = sum(map(len, whole.curve.classes))
        return each(partial(self._curve, direction=whole.direction), [*samples.values()], rows)

    def _on_validation_rows(self, analysis: Analysis) -> Iterator[Result]:
        for origin in analysis.results:
            if origin.dataset.source.develop_on:
                dataset = validation_rows(self.store, origin)
                renamed = origin.named(lambda name: _("{curve}, validation").format(curve=name))
                whole = self._frozen(renamed, dataset, origin.key.score, "rows")
                yield whole
                yield from self._frozen_groups(whole, dataset, origin.key.score)

    def _on_new_data(self, analysis: Analysis, holdout: Holdout, lacking: list[Notice]) -> Iterator[Result]:
        """The file must have the score of `holdout`. Other scores and the groups that it lacks go into `lacking`."""
        named = analysis.known[holdout.key or analysis.active.key]
        if holdout.threshold:
            named.parse_threshold(holdout.threshold)
        required = load_new_data(self.store, named, holdout)
        shown = (result for result in analysis.results if result.key.source == named.key.source)
        origins = list(dict.fromkeys([*shown, named]))
        for origin in origins:
            dataset = required if origin is named else other_new_data(self.store, origin, holdout, lacking)
            if dataset is None:
                continue
            renamed = origin.named(partial(_with_file, file=dataset.name, alone=len(origins) == 1))
            whole = self._frozen(renamed, dataset, dataset.source.scores[0], "file")
            yield whole
            if origin.dataset.has_groups and (
                grouped := other_new_data(self.store, origin, holdout, lacking, groups=True)
            ):
                yield from self._frozen_groups(whole, grouped, grouped.source.scores[0])

    def _frozen(self, origin: Result, dataset: Dataset, score: str, kind: Literal["rows", "file"]) -> Result:
        sample = dataset.sample(score)
        sample.account  # noqa: B018 (counted here, off the GUI thread)
        curve = self._curve(sample, origin.direction)
        return replace(origin, dataset=dataset, sample=sample, curve=curve, validation=kind, origin=origin.dataset)

    def _frozen_groups(self, whole: Result, dataset: Dataset, score: str) -> Iterator[Result]:
        samples = dataset.groups(score)
        for (group, sample), curve in zip(samples.items(), self._group_curves(samples, whole), strict=True):
            yield replace(
                whole.named(partial(_with_group, group=group)), group=group, dataset=dataset, sample=sample, curve=curve
            )

    def _curve(self, sample: Sample, direction: Direction) -> Curve:
        def prepared() -> Curve:
            curve = self._sorted(sample, direction)
            if self._interactive:  # or the GUI thread would be the first to ask for these
                _kept = curve.auc, curve.few_points
                curve.prepare_intervals()
            else:
                curve.summary  # noqa: B018 (one pass gives the AUC and the rest of what will be printed)
            return curve

        checkpoint()
        return self._curves.get((sample.identity, sample.swapped, direction), prepared)

    def _sorted(self, sample: Sample, direction: Direction) -> Curve:
        """Another direction or positive class reuses the sorted scores."""
        for swapped, other in product((False, True), get_args(Direction)):
            curve: Curve | None = self._curves.peek((sample.identity, swapped, other))
            if curve is not None:
                curve = curve if swapped == sample.swapped else curve.swapped()
                return curve if other == direction else curve.flipped()
        return Curve.build(
            sample.is_positive,
            sample.scores,
            direction,
            costs=sample.costs,
            censoring=sample.censoring,
            variance_factor=sample.variance_factor,
            **sample.design,
        )


def _has_a_class_each(dataset: Dataset) -> bool:
    scores = dataset.source.scores
    return dataset.question.cohort.cache.get(
        ("a class each", scores), lambda: len({dataset.sample(score).positive for score in scores}) == len(scores)
    )


def _with_group(name: str, group: str, alone: bool = False) -> str:
    return group if alone else f"{name}, {group}"


def _with_file(name: str, file: str, alone: bool) -> str:
    return file if alone else f"{file}: {name}"


def _is_open(key: ScoreKey | None, datasets: tuple[Dataset, ...]) -> bool:
    return key is not None and key.source < len(datasets) and key.score in datasets[key.source].score_candidates

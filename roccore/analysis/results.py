"""What an analysis holds. Unless it says otherwise, everything here is quick whatever the number of rows."""

import math
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from roccore.analysis.checks import check
from roccore.analysis.score_names import given_name, given_unit
from roccore.analysis.screening import Screening
from roccore.cache import Cache
from roccore.data.dataset import Dataset
from roccore.data.guess.follow_up import time_text
from roccore.data.samples.sample import Sample
from roccore.data.table.column_names import listed
from roccore.errors import InputError, WayOut
from roccore.i18n import _, language
from roccore.settings import Direction, Pin, ScoreKey, Settings, cache_key
from roccore.stats.core.curve import Curve, Point, Threshold
from roccore.stats.inference.auc_intervals import auc_interval
from roccore.stats.inference.intervals import Interval
from roccore.stats.operating.cutoffs import RULES, Choice, choose
from roccore.stats.operating.rounding import is_long, rounded
from roccore.tasks import cached

T = TypeVar("T")

NO_THRESHOLD = "none"  # calls no row positive, where even an infinite threshold would call some
PICKED = "~"  # in settings, ahead of a threshold that was not typed: it is applied exactly, and shown rounded
MOST_ZONE_THRESHOLDS = 9
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def horizon_suffix(sample: Sample) -> str:
    return f" ({time_text(sample.horizon.follow_up.column, sample.horizon.time)})" if sample.horizon else ""


@dataclass(frozen=True, eq=False)
class Result:
    """One curve: a score of one source, on all its rows or on one group's."""

    key: ScoreKey
    group: str | None
    name: str
    dataset: Dataset
    sample: Sample
    curve: Curve
    validation: Literal["rows", "file"] | None = None  # where the rows are from, if they only validate
    default_name: str = ""  # where `name` has the user's name for the score
    origin: Dataset | None = None  # of the score, if these rows only validate

    @property
    def own_name(self) -> str:
        """What programs read, and options name: it does not change when the score is renamed."""
        return self.default_name or self.name

    @property
    def score_name(self) -> str:
        """The score as people read it, without its group, file or horizon."""
        return given_name(self.origin or self.dataset, self.key.score) or self.dataset.without_horizon(self.key.score)

    @property
    def unit(self) -> str:
        return given_unit(self.origin or self.dataset, self.key.score)

    def named(self, name: Callable[[str], str]) -> "Result":
        """With a name that is made from its present one."""
        return replace(self, name=name(self.name), default_name=name(self.own_name))

    @property
    def direction(self) -> Direction:
        return self.curve.direction

    @property
    def timeless_name(self) -> str:
        return self.name.replace(horizon_suffix(self.sample), "", 1)

    @property
    def operator(self) -> str:
        return "≥" if self.direction == "higher" else "≤"

    @property
    def has_both_classes(self) -> bool:
        """False only for a group, which then has counts but no curve to draw."""
        return self.curve.has_both_classes

    def threshold_text(self, threshold: Threshold) -> str:
        """With every digit; `parse_threshold` turns it back. People read `OperatingPoint.threshold_text` instead."""
        if math.isnan(threshold):
            return NO_THRESHOLD
        levels = self.sample.levels
        if levels and threshold in range(len(levels)):
            return levels[int(threshold)]
        return repr(threshold).removesuffix(".0")

    def threshold_setting(self, threshold: Threshold, *, typed: bool) -> str:
        """The text that settings keep."""
        return (PICKED if not typed and is_long(threshold) else "") + self.threshold_text(threshold)

    def parse_threshold(self, text: str) -> Threshold:
        typed = text.strip()
        levels = self.sample.levels
        for rank, word in enumerate(levels):
            if typed.casefold() in (word.casefold(), f"'{word.casefold()}"):  # a CSV export has ++ as '++
                return rank
        if typed.casefold() == NO_THRESHOLD:
            return math.nan
        if _THOUSANDS_OR_DECIMAL.fullmatch(typed):
            raise InputError(
                _("“{text}” could be {whole} or {fraction}. Type one of those.").format(
                    text=typed, whole=typed.replace(",", ""), fraction=typed.replace(",", ".")
                )
            )
        digits = re.sub(r"\s*%$", "e-2", typed.removeprefix(PICKED).replace("−", "-").replace(",", "."))
        try:
            number = int(digits) if re.fullmatch(r"[+-]?\d{1,20}", digits) else float(digits)
        except ValueError:
            number = None
        if levels and (number is None or math.isfinite(number)):
            message = _("The threshold “{text}” is not one of the score's words: {words}.")
            raise InputError(message.format(text=typed, words=listed(levels, len(levels))))
        if number is None:
            raise InputError(_("The threshold “{text}” is not a number.").format(text=typed))
        return number

    def at(self, text: str) -> Point:
        return self.curve.at(self.parse_threshold(text))


@dataclass(frozen=True)
class OperatingPoint:
    """A point and the curve it lies on."""

    result: Result
    point: Point
    rounded_on: tuple[Curve, ...] = field(default=(), compare=False)  # whose counts rounding must keep; () if typed

    @cached
    def shown_threshold(self) -> Threshold:
        """As typed, or else with the fewest digits that give the same counts."""
        return rounded([self.point.threshold], self.rounded_on)[0] if self.rounded_on else self.point.threshold

    @property
    def threshold_text(self) -> str:
        return self.result.threshold_text(self.shown_threshold)

    @property
    def threshold_with_unit(self) -> str:
        unit = "" if self.result.sample.levels or not math.isfinite(self.point.threshold) else self.result.unit
        return self.threshold_text + (unit if unit in ("", "%") else f" {unit}")

    @property
    def threshold_setting(self) -> str:
        return self.result.threshold_setting(self.point.threshold, typed=not self.rounded_on)

    @property
    def condition(self) -> str:
        """Such as "Troponin ≥ 14 ng/L"."""
        return f"{self.result.score_name} {self.result.operator} {self.threshold_with_unit}"

    @property
    def column_condition(self) -> str:
        """Such as "trop_t ≥ 14"."""
        return (
            f"{self.result.dataset.without_horizon(self.result.key.score)} {self.result.operator} {self.threshold_text}"
        )


@dataclass(frozen=True)
class ZoneEdge:
    """One of the thresholds that cut a score into zones."""

    place: int  # in `Source.zones`, which keeps its order when thresholds are dragged past each other
    text: str  # as it stands there
    at: OperatingPoint
    choice: Choice | None  # if the text is a rule


@dataclass(frozen=True)
class Notice:
    text: str
    flip: ScoreKey | None = None  # the score whose direction a click would turn round
    other_class: str | None = None  # the class that could be made positive instead
    offer: tuple[str, Callable[[Settings], Settings]] | None = None  # any other button, and its change
    ways_out: tuple[WayOut, ...] = ()  # the same for the command


@dataclass(frozen=True, eq=False)
class Analysis:
    """A frozen snapshot. `settings` has every guess filled in, so running it again gives the same analysis."""

    settings: Settings
    datasets: tuple[Dataset, ...]
    results: tuple[Result, ...]  # the scores on show, each on all its rows
    groups: Mapping[ScoreKey, tuple[Result, ...]]  # for the scores on show, where the source has groups
    known: Mapping[ScoreKey, Result]  # `results`, and hidden scores that have a pin or the frozen threshold
    choices: Mapping[ScoreKey, Choice]  # for the scores whose threshold the rule chose
    validation: tuple[Result, ...]  # each score, then its groups: on validation rows, then on `settings.holdout`
    notices: tuple[Notice, ...]
    screenings: Mapping[int, Screening] = field(default_factory=dict)  # by source
    cache: Cache = field(default_factory=Cache, repr=False)  # for what reads no setting; else use `remember`
    language: str = field(default_factory=language)  # of the curves' names and the notices
    run_other: "Callable[[Settings], Analysis] | None" = field(default=None, repr=False)  # on the files already read

    @property
    def active(self) -> Result:
        return self.known[self.settings.active] if self.settings.active else self.results[0]

    @property
    def point(self) -> Point:
        """Where the marker is."""
        return self.operating.point

    @cached
    def operating(self) -> OperatingPoint:
        return self.operating_of(self.active)

    @property
    def curves(self) -> tuple[Result, ...]:
        """Every curve to draw: the scores on show, then the active score's validation and its groups."""
        groups = (each for each in self.groups.get(self.active.key, ()) if each.has_both_classes)
        return *self.results, *self.validation_of(self.active.key), *groups

    @property
    def with_groups(self) -> tuple[Result, ...]:
        """Each score on show, followed by its groups."""
        return tuple(each for result in self.results for each in (result, *self.groups.get(result.key, ())))

    @property
    def new_data(self) -> Result | None:
        """The second file's curve of the score that `settings.holdout` names."""
        key = self.settings.holdout and self.settings.holdout.key
        return next((each for each in self.validation if each.validation == "file" and each.key == key), None)

    def validation_of(self, key: ScoreKey) -> tuple[Result, ...]:
        """A score on all the validation rows, and on all of the second file."""
        return tuple(each for each in self.validation if each.key == key and each.group is None)

    @property
    def paths(self) -> tuple[str, ...]:
        """Every file that was read."""
        datasets = self.datasets + ((self.new_data.dataset,) if self.new_data else ())
        return tuple(str(path) for dataset in datasets for path in dataset.paths)

    def typed_threshold(self, key: ScoreKey) -> str | None:
        return self.settings.sources[key.source].threshold_of(key.score)

    def choice_of(self, key: ScoreKey) -> Choice | None:
        """What the rule chose for this score; None when the user set its threshold."""
        return self.choices[key] if self.typed_threshold(key) is None else None

    def point_of(self, result: Result) -> Point:
        """A score on show at its own threshold, or one of its groups at that same threshold."""
        typed = self.typed_threshold(result.key)
        return result.curve.at(self.choices[result.key].point.threshold) if typed is None else result.at(typed)

    def operating_of(self, result: Result) -> OperatingPoint:
        """`point_of`, with its threshold as people read it."""
        text = self.typed_threshold(result.key)
        return self._operating(result, text) if text else self.operating_at(result, self.point_of(result).threshold)

    def zone_edges(self, result: Result) -> list[ZoneEdge]:
        """The least strict first. Groups and validation rows get the thresholds of their score."""
        texts = self.settings.sources[result.key.source].zones_of(result.key.score)
        edges, rules = [], self._zone_rules(result)
        for place, text in enumerate(texts):
            choice = choose(self.known[result.key].curve, text, costs=self.settings.costs) if text in rules else None
            at = self.operating_at(result, choice.point.threshold) if choice else self._operating(result, text)
            edges.append(ZoneEdge(place, text, at, choice))
        if len(texts) == 1 or len(texts) > MOST_ZONE_THRESHOLDS:
            raise InputError(_("Zones need from 2 to {most} thresholds.").format(most=MOST_ZONE_THRESHOLDS))
        sign = 1 if result.direction == "higher" else -1
        return sorted(edges, key=lambda edge: (math.isnan(edge.at.point.threshold), sign * edge.at.point.threshold))

    def zones_of(self, result: Result) -> tuple[OperatingPoint, ...]:
        """The points of `zone_edges`."""
        return tuple(edge.at for edge in self.zone_edges(result))

    def operating_at(self, result: Result, threshold: Threshold) -> OperatingPoint:
        """At a threshold that was not typed. Rounding that keeps a score's counts also keeps those of its groups."""
        curves = [self.known[result.key].curve]
        for each in self.validation_of(result.key):
            kept = self._kept_threshold(each)
            curves += [each.curve] if kept is None or each.parse_threshold(kept) == threshold else []
        return OperatingPoint(result, result.curve.at(threshold), tuple(curves))

    @property
    def pins(self) -> tuple[tuple[Pin, OperatingPoint], ...]:
        return tuple((pin, self._operating(self.known[pin.key], pin.threshold)) for pin in self.settings.pins)

    def frozen_point(self, validation: Result, on: Result | None = None) -> OperatingPoint:
        """One of `self.validation` at the threshold that it is given; or the curve `on` at that same threshold."""
        kept, result = self._kept_threshold(validation), on or validation
        return self.operating_of(result) if kept is None else self._operating(result, kept)

    def frozen_pair(self, validation: Result) -> tuple[OperatingPoint, OperatingPoint]:
        """The threshold on all the rows that it came from, and on these validation rows."""
        return self.frozen_point(validation, self.known[validation.key]), self.frozen_point(validation)

    @property
    def frozen(self) -> tuple[OperatingPoint, OperatingPoint] | None:
        """`frozen_pair` of `new_data`."""
        return self.frozen_pair(self.new_data) if self.new_data else None

    def _kept_threshold(self, validation: Result) -> str | None:
        """None where it follows the score's own."""
        holdout = self.settings.holdout
        return (
            holdout.threshold if holdout and validation.validation == "file" and validation.key == holdout.key else None
        )

    def selected_from(self, result: Result) -> int:
        """The number of markers that were screened on these rows, if this curve is one of them; else 0."""
        found = self.screenings.get(result.key.source)
        return found.tests if found and not result.validation and result.key.score in found.name_set else 0

    def auc_interval(self, result: Result, method: str | None = None) -> Interval:
        """By the user's method unless another is named. Slow the first time."""
        methods = self.settings.methods
        if method is None and (tests := self.selected_from(result)) > 1 and not self.settings.classic_intervals:
            level = 1 - (1 - methods.level) / tests  # it then holds for all markers at once, whichever was picked
            return replace(auc_interval(result.curve, "default", level, 0, 0), method="selected")
        return auc_interval(
            result.curve, method or methods.auc_interval, methods.level, methods.resamples, methods.seed
        )

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Slow work, done once for these curves and statistical settings. A threshold or pin belongs in `key`."""
        return self.cache.get((key, cache_key(self.settings, "statistics")), compute)

    def remembers(self, key: Hashable) -> bool:
        """Whether `remember` would answer at once."""
        return (key, cache_key(self.settings, "statistics")) in self.cache

    def adjusted(self, settings: Settings) -> "Analysis | None":
        """This analysis under other settings, or None where those need the data and so `Analyzer.run`."""
        if cache_key(settings, "data", "curves") != cache_key(self.settings, "data", "curves"):
            return None
        if settings.methods.proportions != self.settings.methods.proportions:
            return None  # it may need a slow import
        if settings.methods != self.settings.methods and any(result.curve.auc < 0.5 for result in self.results):
            return None  # its notice depends on the AUC's interval
        adjusted = replace(self, settings=settings)
        try:
            check(settings)
            for result in self.results:
                if not adjusted._zone_rules(result) <= self._zone_rules(result):
                    return None  # a rule reads the whole curve
                adjusted.zones_of(result)
        except InputError:
            return None
        ready = (
            any(result.key == settings.active for result in self.results)
            and all(pin.key in self.known for pin in settings.pins)
            and all(
                each.key in self.choices or adjusted.typed_threshold(each.key) is not None
                for each in (*self.results, *self.validation)
            )
        )
        return adjusted if ready else None

    def with_own_names(self) -> "Analysis":
        """As if no score had been renamed, for programs."""
        if all(result.name == result.own_name for result in self.known.values()):
            return self
        known = {key: replace(result, name=result.own_name) for key, result in self.known.items()}

        def own(results: tuple[Result, ...]) -> tuple[Result, ...]:
            return tuple(replace(result, name=result.own_name) for result in results)

        return replace(
            self,
            known=known,
            results=tuple(known[result.key] for result in self.results),
            groups={key: own(groups) for key, groups in self.groups.items()},
            validation=own(self.validation),
            cache=Cache(),
        )

    def _zone_rules(self, result: Result) -> set[str]:
        texts = self.settings.sources[result.key.source].zones_of(result.key.score)
        return {text for text in texts if text.partition("=")[0].strip().lower() in RULES} - {*result.sample.levels}

    def _operating(self, result: Result, text: str) -> OperatingPoint:
        if text.startswith(PICKED):
            return self.operating_at(result, result.parse_threshold(text))
        return OperatingPoint(result, result.at(text))

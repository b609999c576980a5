"""A score's zones, and the changes that users make to their thresholds."""

from roccore.analysis.edits import with_source
from roccore.analysis.results import Analysis, Result
from roccore.settings import ScoreKey, Settings
from roccore.stats.core.curve import Threshold
from roccore.stats.inference.intervals import Interval
from roccore.stats.inference.zones import Zone, zone_interval, zones
from roccore.stats.operating.cutoffs import Choice, parse_rule

RULE_OUT, RULE_IN = "min-sensitivity=0.9", "min-specificity=0.9"


def counted(analysis: Analysis, result: Result) -> list[Zone]:
    """From the least to the most positive; none for a score with a single threshold."""
    thresholds = [at.point.threshold for at in analysis.zones_of(result)]
    return zones(result.curve, thresholds) if thresholds else []


def choices(analysis: Analysis, result: Result) -> list[Choice | None]:
    """For each threshold, least strict first: the rule's choice, if it was made on these rows."""
    return [None if result.validation else edge.choice for edge in analysis.zone_edges(result)]


def intervals(analysis: Analysis, result: Result, key: str) -> list[Interval]:
    """Of one measure, for each zone. Slow."""
    settings = analysis.settings
    allowed = [None if settings.classic_intervals else each for each in (None, *choices(analysis, result), None)]
    return [
        zone_interval(result.curve, zone, key, allowed[index : index + 2], settings.methods, settings.costs)
        for index, zone in enumerate(counted(analysis, result))
    ]


def with_zones(settings: Settings, key: ScoreKey, texts: tuple[str, ...]) -> Settings:
    others = {score: kept for score, kept in settings.sources[key.source].zones.items() if score != key.score}
    return with_source(settings, key.source, zones={**others, key.score: texts} if texts or "" in others else others)


def with_edge(settings: Settings, key: ScoreKey, place: int, text: str) -> Settings:
    texts = settings.sources[key.source].zones_of(key.score)
    return with_zones(settings, key, (*texts[:place], text, *texts[place + 1 :])) if place < len(texts) else settings


def moved(result: Result, place: int, settings: Settings, threshold: Threshold, *, typed: bool = False) -> Settings:
    return with_edge(settings, result.key, place, result.threshold_setting(threshold, typed=typed))


def with_another(analysis: Analysis, settings: Settings) -> Settings:
    """One more threshold for the active score. A first one stays if the user set it, or its limit."""
    active, point = analysis.active, analysis.point
    if found := counted(analysis, active):
        widest = max(found, key=lambda zone: zone.share)
        middle = active.curve.jump(widest.strict.threshold, widest.share / 2)
        texts = settings.sources[active.key.source].zones_of(active.key.score)
        return with_zones(settings, active.key, (*texts, active.threshold_setting(middle.threshold, typed=False)))
    first = analysis.typed_threshold(active.key)
    if first is None and parse_rule(settings.cutoff)[1] is not None:
        first = analysis.operating.threshold_setting if settings.guarantee else settings.cutoff
    if first is None:
        return with_zones(settings, active.key, (RULE_OUT, RULE_IN))
    rules_out = (
        first.startswith(("min-sensitivity", "min-npv")) if first == settings.cutoff else point.tpr >= point.specificity
    )
    return with_zones(settings, active.key, (first, RULE_IN) if rules_out else (RULE_OUT, first))


def without_edge(analysis: Analysis, place: int, settings: Settings) -> Settings:
    """If only one is left, it becomes the score's single threshold."""
    key = analysis.active.key
    left = [edge for edge in analysis.zone_edges(analysis.active) if edge.place != place]
    if len(left) > 1:
        return with_zones(settings, key, tuple(edge.text for edge in left))
    settings = with_zones(settings, key, ())
    if left[0].choice:  # typed in, a rule's threshold would pass as fixed in advance
        return settings
    return with_source(
        settings, key.source, thresholds={**settings.sources[key.source].thresholds, key.score: left[0].text}
    )

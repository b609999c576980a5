"""Rule out, grey zone, rule in: what two or more thresholds make of a score."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roccore.analysis import Analysis, Result, zones
from roccore.i18n import N_, _
from roccore.present import fields
from roccore.present.json_values import Json, point_json
from roccore.present.sections.base import Paper, Section, Table
from roccore.present.sheet import Field, Sheet, Term, Value
from roccore.present.text import estimates, joining, numbers, phrases
from roccore.present.text.references import Sentence
from roccore.present.text.zones import zone_names, zone_ranges
from roccore.stats.inference.zones import LIKELIHOOD_RATIO, PROBABILITY
from roccore.stats.operating.cutoffs import Choice


def _zoned(analysis: Analysis) -> list[Result]:
    sources = analysis.settings.sources
    results = (*analysis.with_groups, *analysis.validation)
    return [each for each in results if sources[each.key.source].zones_of(each.key.score)]


def _origin(choice: Choice | None) -> Term:
    if choice is None:
        return Term("fixed", _("Set by hand"))
    return Term(choice.rule, phrases.rule_name(choice.rule, choice.costs))


def _note(analysis: Analysis) -> str:
    results = _zoned(analysis)
    chosen = next((each for result in results for each in zones.choices(analysis, result) if each), None)
    frozen = any(result.validation for result in results)
    return joining.sentences(
        [
            fields.interval_note(analysis, chosen),
            _("On validation rows the thresholds are frozen, and the intervals are classic.") if frozen else "",
            phrases.estimated_counts(results[0]),
        ]
    )


def zone_sheet(analysis: Analysis, *, waiting: bool = False) -> Sheet | None:
    """With `waiting` it is quick, and has no intervals."""
    costs = analysis.settings.costs
    rows: list[list[Value]] = []
    reasons: list[str] = []
    for result in _zoned(analysis):
        found = zones.counted(analysis, result)
        named = zip(zone_names(len(found)), zone_ranges(analysis, result), found, strict=True)
        own: list[list[Value]] = [
            [result.name, name, scores, zone.positives, zone.negatives, zone.share] for name, scores, zone in named
        ]
        for key in (LIKELIHOOD_RATIO, PROBABILITY):
            intervals = [] if waiting else zones.intervals(analysis, result, key)
            for index, (row, zone) in enumerate(zip(own, found, strict=True)):
                interval, value = intervals[index] if intervals else None, zone.value(key, costs)
                row += [value, *fields.ends(interval and fields.defined(interval))]
                reasons += [_(interval.undefined)] if interval and interval.undefined and value == value else []
        rows += own
    if not rows:
        return None
    columns = [
        Field("score", _("Score")),
        Field("zone", _("Zone")),
        Field("range", _("Range")),
        Field("positives", _("Positives"), "count"),
        Field("negatives", _("Negatives"), "count"),
        Field("share", _("Share of rows"), "rate"),
        Field("likelihood_ratio", _("Likelihood ratio"), "number"),
        *fields.interval_fields(analysis, "likelihood_ratio_", "number"),
        Field("probability", _("Post-test probability"), "rate"),
        *fields.interval_fields(analysis, "probability_"),
    ]
    notes = [_note(analysis), *dict.fromkeys(reasons)]
    if costs.prevalence is not None:
        text = _("Post-test probabilities are for a prevalence of {share}.")
        notes.append(text.format(share=numbers.level(costs.prevalence)))
    return Sheet("zones", _("Zones"), columns, rows, joining.sentences(notes), name_columns=2)


def threshold_sheet(analysis: Analysis) -> Sheet | None:
    measures = ("sensitivity", "specificity")
    rows = [
        [
            result.name,
            _origin(edge.choice),
            *fields.point_values(analysis, edge.at, measures, intervals=True, choice=choice),
        ]
        for result in _zoned(analysis)
        for edge, choice in zip(analysis.zone_edges(result), zones.choices(analysis, result), strict=True)
    ]
    columns = [Field("score", _("Score")), Field("rule", _("Rule"))]
    columns += fields.point_fields(analysis, measures, intervals=True)
    return Sheet("zone-thresholds", _("The zones’ thresholds"), columns, rows, name_columns=2) if rows else None


def zone_json(analysis: Analysis, result: Result) -> Json:
    found, costs = zones.counted(analysis, result), analysis.settings.costs
    ratios, probabilities = (zones.intervals(analysis, result, key) for key in (LIKELIHOOD_RATIO, PROBABILITY))
    edges = zip(analysis.zone_edges(result), zones.choices(analysis, result), strict=True)
    return {
        "zones": [
            {
                "name": name.key,
                "positives": zone.positives,
                "negatives": zone.negatives,
                "share": zone.share,
                "likelihood_ratio": zone.value(LIKELIHOOD_RATIO, costs),
                "ci": None if ratio.undefined else [ratio.low, ratio.high],
                "probability": zone.value(PROBABILITY, costs),
                "probability_ci": None if probability.undefined else [probability.low, probability.high],
            }
            for name, zone, ratio, probability in zip(
                zone_names(len(found)), found, ratios, probabilities, strict=False
            )
        ],
        "zone_thresholds": [
            {"rule": edge.choice and edge.choice.rule, **point_json(analysis, edge.at, choice)}
            for edge, choice in edges
        ],
    }


def _methods(analysis: Analysis) -> Iterator[str]:
    for result in analysis.results:
        if edges := analysis.zone_edges(result):
            thresholds = joining.clauses(f"{edge.at.threshold_with_unit} ({_origin(edge.choice)})" for edge in edges)
            yield _("{score} was cut into zones at {thresholds}.").format(score=result.name, thresholds=thresholds)
    yield _likelihood_ratios()
    yield _note(analysis)


def _likelihood_ratios() -> str:
    text = _(
        "A zone’s likelihood ratio is its share of the positives over its share of the negatives, with an interval on "
        "the log scale."
    )
    return Sentence(text, "simel")


def _paper_methods(analysis: Analysis) -> Iterator[str]:
    """The table's note says what the intervals allow for."""
    for result in analysis.results:
        if edges := analysis.zone_edges(result):
            thresholds = [
                f"{edge.at.threshold_text} ({joining.within_sentence(_origin(edge.choice))})" for edge in edges
            ]
            text = _("Rule-out, grey and rule-in zones of {score} were divided at {thresholds}.")
            yield Sentence(text.format(score=result.name, thresholds=joining.series(thresholds)), "coste")
    yield _likelihood_ratios()


def _in_paper(analysis: Analysis) -> Sheet | None:
    sheet = zone_sheet(analysis)
    title = _("Rule-out, grey and rule-in zones")
    return sheet and estimates.for_paper(replace(sheet, title=title), analysis.settings.methods.level)


def _results(analysis: Analysis) -> Iterator[str]:
    for result in (each for each in _zoned(analysis) if each.group is None):
        found, ranges = zones.counted(analysis, result), zone_ranges(analysis, result)
        intervals, level = zones.intervals(analysis, result, LIKELIHOOD_RATIO), analysis.settings.methods.level
        ratios = [
            estimates.in_words(
                zone.value(LIKELIHOOD_RATIO, analysis.settings.costs), ci.low, ci.high, level, estimates.ratio
            )
            for zone, ci in zip(found, intervals, strict=True)
        ]
        text = _(
            "With {score}, {share} of observations were in the grey zone; the likelihood ratio was {low} in the "
            "rule-out zone ({below}) and {high} in the rule-in zone ({above})."
        )
        name, share = analysis.known[result.key].name, numbers.percent(sum(zone.share for zone in found[1:-1]))
        name = _("{score} on validation").format(score=name) if result.validation else name
        yield text.format(score=name, share=share, low=ratios[0], high=ratios[-1], below=ranges[0], above=ranges[-1])


SECTION = Section(
    "zones",
    N_("Zones"),
    (
        Table(
            "zones",
            N_("Zones"),
            zone_sheet,
            "after-drag",
            preview=partial(zone_sheet, waiting=True),
            printed=zone_sheet,
        ),
        Table("zone-thresholds", N_("The zones’ thresholds"), threshold_sheet, "after-drag", printed=threshold_sheet),
    ),
    why_not=lambda analysis: None if _zoned(analysis) else _("Add a second threshold to get a grey zone."),
    curve_json=zone_json,
    methods=_methods,
    switch_on=lambda analysis: None if _zoned(analysis) else zones.with_another(analysis, analysis.settings),
    paper=Paper((_in_paper,), _results, _paper_methods),
)

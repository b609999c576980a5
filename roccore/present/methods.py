"""The methods of an analysis in words, from what was really done.

They cover what STARD 2015 asks of the analysis: how the cut-off came about, how accuracy was estimated and compared,
and what became of indeterminate and missing results.
"""

from collections.abc import Iterator

from roccore.analysis import Analysis, Result, comparing, point_intervals
from roccore.data.dataset import Dataset
from roccore.i18n import _
from roccore.present.fields import defined, method_names, method_term, missing_intervals
from roccore.present.sections.comparison_tables import pairing_notes
from roccore.present.text import joining, numbers, phrases
from roccore.stats.core.measures import MEASURES
from roccore.stats.inference.optimism import RESAMPLES
from roccore.stats.inference.resampling import bootstrap_method
from roccore.version import VERSION


def methods(analysis: Analysis) -> list[str]:
    """Paragraphs. Slow the first time, like the tables that they describe."""
    parts = (_data(analysis), _thresholds(analysis), _estimates(analysis), _comparisons(analysis), _software(analysis))
    return [paragraph for part in parts if (paragraph := joining.sentences(part))]


def _data(analysis: Analysis) -> Iterator[str]:
    for index, dataset in enumerate(analysis.datasets):
        yield from _truth(dataset)
        yield from _design(dataset)
        yield from dataset.notices
        for result in analysis.results:
            if result.key.source == index:
                yield from _rows(result)


def _truth(dataset: Dataset) -> Iterator[str]:
    source = dataset.source
    if source.negatives or source.class_columns:
        text = _("In {file}, the scores of positives and of negatives were given separately.")
    elif source.counts:
        text = _("In {file}, each line gave the numbers of positives and of negatives at one score.")
    elif source.same:
        text = _("In {file}, a row was truly positive when its two identities were equal.")
    elif source.positive is None:
        text = _("In {file}, the reference standard was “{truth}”, and each class was set against the rest.")
    else:
        text = _("In {file}, the reference standard was “{truth}”, with “{positive}” as the positive class.")
    yield text.format(file=dataset.name, truth=dataset.truth_name, positive=source.positive)
    for value in filter(dataset.has_label, source.label_rules):  # as counted: the classes may have been swapped since
        counted_in = dataset.class_of(value)
        if counted_in is None:
            text = _("Rows whose truth was “{value}” were left out.")
        elif counted_in == source.positive:
            text = _("Rows whose truth was “{value}” were counted as positive.")
        else:
            text = _("Rows whose truth was “{value}” were counted as negative.")
        yield text.format(value=value)


def _design(dataset: Dataset) -> Iterator[str]:
    source = dataset.source
    for column, text in (
        (source.weight, _("Estimates used the sampling weights in “{column}”, and intervals allowed for them.")),
        (source.frequency, _("Each line stood for the number of rows given in “{column}”.")),
        (source.cluster, _("Intervals and tests treated rows with the same “{column}” as one cluster.")),
        (source.model, _("Each value of “{column}” had a curve and a threshold of its own; none were pooled.")),
        (source.group, _("The analysis was repeated in each group of “{column}”, at the threshold of all rows.")),
    ):
        if column:
            yield text.format(column=column)


def _rows(result: Result) -> Iterator[str]:
    sample, account = result.sample, result.sample.account
    text = (
        _("For “{score}”, {used} of {read} rows were used ({positives} positive, {negatives} negative).")
        if account.left_out
        else _("For “{score}”, all {read} rows were used ({positives} positive, {negatives} negative).")
    )
    counts = {"used": account.used, "read": account.read, "positives": sample.positives, "negatives": sample.negatives}
    yield text.format(score=result.name, **{name: numbers.count(count) for name, count in counts.items()})
    if account.left_out:
        reasons = joining.clauses(
            _("{reason}: {count}").format(reason=each.text, count=numbers.count(each.count)) for each in account.reasons
        )
        yield _("The others were left out, and nothing was imputed ({reasons}).").format(reasons=reasons)
    if sample.levels:
        yield _("Its words were ranked from lowest to highest as: {words}.").format(words=joining.items(sample.levels))


def _thresholds(analysis: Analysis) -> Iterator[str]:
    chosen: list[str] = []
    typed: list[str] = []
    for result in analysis.results:
        condition = f"{result.name} {result.operator} {analysis.operating_of(result).threshold_text}"
        (chosen if analysis.choice_of(result.key) else typed).append(condition)
    if typed:
        yield _(
            "A row was called positive when {conditions}. The analyst set this by hand; the software cannot tell "
            "whether that was before or after seeing the data."
        ).format(conditions=joining.clauses(typed))
    if chosen:
        yield from _rule(analysis, joining.clauses(chosen))
    if frozen := analysis.frozen:
        text = _("The rule {condition} was then applied unchanged to {file}.")
        yield text.format(condition=frozen[0].condition, file=frozen[1].result.dataset.name)
        yield from _rows(frozen[1].result)
    costs = analysis.settings.costs
    if (costs.false_positive, costs.false_negative) != (1, 1):
        text = _("A false positive cost {false_positive:g} and a false negative {false_negative:g}.")
        yield text.format(false_positive=costs.false_positive, false_negative=costs.false_negative)
    if costs.prevalence is not None:
        text = _("Measures that depend on prevalence, such as PPV and NPV, were worked out at a prevalence of {share}.")
        yield text.format(share=numbers.level(costs.prevalence))


def _rule(analysis: Analysis, conditions: str) -> Iterator[str]:
    settings = analysis.settings
    yield _(
        "A row was called positive when {conditions}. This was not fixed in advance: the rule “{rule}” chose it from "
        "all the scores observed in this data, so accuracy at it is likely to be optimistic."
    ).format(conditions=conditions, rule=phrases.rule(settings))
    if any((choice := analysis.choice_of(result.key)) and choice.tie_count for result in analysis.results):
        yield _("Of equally good thresholds, the strictest was taken.")
    if settings.guarantee is not None:
        text = _("The exact binomial order statistic makes the limit hold on new data with {level} confidence.")
        yield text.format(level=numbers.level(settings.guarantee))
    if analysis.choice_of(analysis.active.key):
        yield _(
            "To measure the optimism for “{score}”, the rule chose again in each of {count} bootstrap resamples and "
            "was tried on the rows left out of each."
        ).format(score=analysis.active.name, count=numbers.count(settings.methods.resamples))


def _estimates(analysis: Analysis) -> Iterator[str]:
    settings = analysis.settings
    yield _(
        "The empirical ROC curve used every observed score, without smoothing or binning. The area under it (AUC) "
        "is the Mann–Whitney statistic, with ties counted as one half."
    )
    yield _("Confidence intervals are two-sided, at {level}.").format(level=numbers.level(settings.methods.level))
    yield _("AUC interval: {method}.").format(method=method_names(map(analysis.auc_interval, analysis.with_groups)))
    by_method: dict[str, list[str]] = {}
    for key, measure in MEASURES.items():
        if name := method_names([defined(point_intervals.classic(analysis, analysis.operating, key))]):
            by_method.setdefault(name, []).append(_(measure.name))
    for name, measures in by_method.items():
        yield _("{measures}: {method}.").format(measures=joining.items(measures), method=name)
    yield from _allowance(analysis)
    if settings.display.band:
        text = _("The band around the ROC curve is pointwise, and never narrower than Wilson's interval: {method}.")
        yield text.format(method=method_term(bootstrap_method(analysis.active.curve)))
    if partial := settings.partial:
        text = (
            _("The partial AUC covers specificity {low} to {high}, raw and with McClish's standardisation.")
            if partial.focus == "specificity"
            else _("The partial AUC covers sensitivity {low} to {high}, raw and with McClish's standardisation.")
        )
        yield text.format(low=numbers.level(partial.low), high=numbers.level(partial.high))


def _allowance(analysis: Analysis) -> Iterator[str]:
    """What the intervals at each threshold make of how it came about."""
    points = [(analysis.operating_of(result), analysis.choice_of(result.key)) for result in analysis.results]
    points += [(at, point_intervals.kept_choice(analysis, at)) for at in analysis.frozen or ()]
    chosen = [(at, choice) for at, choice in points if point_intervals.allows_for(analysis, choice)]
    if not chosen:
        yield _("Intervals at the threshold treat it as fixed.")
        return
    found = [(at, point_intervals.intervals(analysis, at, MEASURES, choice)) for at, choice in chosen]
    changed = [
        defined(interval)
        for at, intervals in found
        for key, interval in intervals.items()
        if interval != point_intervals.classic(analysis, at, key)
    ]
    if any(changed):
        yield _(
            "Where the rule chose the threshold, these intervals were widened to allow for that choice, by the "
            "optimism in {count} bootstrap resamples in which the rule chose again."
        ).format(count=RESAMPLES)
        if analysis.groups:
            yield _("Each group's intervals were widened by as much as those of all rows.")
    elif not changed:
        yield _("The effect of choosing the threshold was negligible here, so these intervals were left as they are.")
    yield from dict.fromkeys(text for _at, intervals in found for text in missing_intervals(intervals))
    if len(chosen) < len(points):
        yield _("The other intervals treat their threshold as fixed.")


def _comparisons(analysis: Analysis) -> Iterator[str]:
    if tests := comparing.area_tests(analysis):
        if names := dict.fromkeys(method_term(test.outcome.method) for test in tests if not test.is_undecided):
            yield _("AUCs were compared by two-sided tests: {methods}.").format(methods=joining.clauses(names))
        if any(test.shared_rows is not None for test in tests):
            yield _("A paired test used the rows that have both scores.")
        yield from dict.fromkeys(pairing_notes(tests))
        unpaired = [test for test in tests if test.shared_rows is None and not test.is_undecided]
        if any(test.a.key.source != test.b.key.source for test in unpaired):
            yield _("An unpaired test treated different files as independent samples.")
        if any(test.is_undecided for test in tests):
            yield _("Curves that may or may not hold the same cases were not tested against each other.")
        if len(tests) > 1:
            yield _("Holm's method adjusted the p values for all {count} comparisons.").format(count=len(tests))
    if calls := comparing.call_tests(analysis):
        name = method_term(calls[0].outcome.overall.method)
        yield _("Decisions at the thresholds were compared by {method}, without adjustment.").format(method=name)
    if comparing.class_summaries(analysis):
        yield _("The classes were summarised by the plain and the weighted mean AUC, and by Hand and Till's measure.")


def _software(analysis: Analysis) -> Iterator[str]:
    yield _("The analysis was done with ROC Explorer {version}.").format(version=VERSION)
    chosen = analysis.settings.methods
    text = _("Unless stated otherwise, each bootstrap drew {count} resamples with seed {seed}.")
    yield text.format(count=numbers.count(chosen.resamples), seed=chosen.seed)

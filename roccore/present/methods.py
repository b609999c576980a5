"""The methods of an analysis in words, from what was really done.

They cover what STARD 2015 asks of the analysis: how the cut-off came about, how accuracy was estimated and compared,
and what became of indeterminate and missing results.
"""

from collections.abc import Iterator

from roccore.analysis import Analysis
from roccore.data.dataset import Dataset
from roccore.data.question.conditions import find_condition
from roccore.i18n import _
from roccore.present.sections import applicable
from roccore.present.sections.account import ranked_words, rows_used
from roccore.present.text import joining, numbers, phrases
from roccore.present.text.references import Sentence
from roccore.version import VERSION


def methods(analysis: Analysis) -> list[str]:
    """Paragraphs: the data, the thresholds, one for each tab of sections, and the software. Slow the first time."""
    by_title: dict[str, list[str]] = {}
    for section in applicable(analysis):
        by_title.setdefault(section.title, []).extend(section.methods(analysis))
    parts = (data(analysis), thresholds(analysis), *by_title.values(), software(analysis))
    return [paragraph for part in parts if (paragraph := joining.sentences(part))]


def data(analysis: Analysis, *, in_paper: bool = False) -> Iterator[str]:
    """A paper has the counts in its flow diagram and tables, and names a file only if there are several."""
    for index, dataset in enumerate(analysis.datasets):
        yield from _truth(dataset, names_file=not in_paper or len(analysis.datasets) > 1)
        yield from _design(dataset)
        yield from dataset.notices
        for result in analysis.results:
            if result.key.source == index:
                yield from ranked_words(result) if in_paper else rows_used(result)
    reasons = (reason.key for result in analysis.results for reason in result.sample.account.reasons)
    if in_paper and any(key.startswith("no-") for key in reasons):
        yield Sentence(_("Missing values were not imputed; each score used the rows that have it."), general=True)


def _truth(dataset: Dataset, *, names_file: bool) -> Iterator[str]:
    source = dataset.source
    if source.negatives or source.class_columns:
        text = _("In {file}, the scores of positives and of negatives were given separately.")
    elif source.counts:
        text = _("In {file}, each line gave the numbers of positives and of negatives at one score.")
    elif source.same:
        text = _("In {file}, a row was truly positive when its two identities were equal.")
    elif source.positive_if and source.positive == "positive":
        text = (
            _("In {file}, a row was truly positive when {truth}, and truly negative otherwise.")
            if names_file
            else _("The target condition was present when {truth}, and absent otherwise.")
        )
    elif source.truths:
        text = _("In {file}, each score had its own reference standard: {truth}.")
    elif source.positive is None:
        text = _("In {file}, the reference standard was “{truth}”, and each class was set against the rest.")
    elif not names_file:
        text = (
            _("The outcome was “{truth}”, with “{positive}” as the event.")
            if source.time
            else _("The reference standard was “{truth}”, with “{positive}” as the positive class.")
        )
    else:
        text = _("In {file}, the reference standard was “{truth}”, with “{positive}” as the positive class.")
    yield text.format(file=dataset.name, truth=dataset.truth_name, positive=source.positive)
    for condition in source.where:
        words = find_condition(dataset.table, condition).text
        yield _("Only rows with {condition} were used.").format(condition=words)
    for value in filter(dataset.has_label, source.label_rules):  # class_of allows for classes swapped later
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
    ):
        if column:
            yield Sentence(text.format(column=column), *["korn"] * (column in (source.weight, source.cluster)))


def thresholds(analysis: Analysis, *, in_paper: bool = False) -> Iterator[str]:
    chosen: list[str] = []
    typed: list[str] = []
    for result in analysis.results:
        condition = f"{result.name} {result.operator} {analysis.operating_of(result).threshold_with_unit}"
        (chosen if analysis.choice_of(result.key) else typed).append(condition)
    if typed and in_paper:
        yield _("The investigators set the threshold for a positive result ({conditions}).").format(
            conditions=joining.clauses(typed)
        )
    elif typed:
        yield _(
            "A row was called positive when {conditions}. The analyst set this by hand; the software cannot tell "
            "whether that was before or after seeing the data."
        ).format(conditions=joining.clauses(typed))
    if chosen:
        yield from _rule(analysis, joining.clauses(chosen), in_paper=in_paper)
    costs = analysis.settings.costs
    if costs.prevalence is not None:
        text = _("Measures that depend on prevalence, such as PPV and NPV, were worked out at a prevalence of {share}.")
        yield text.format(share=numbers.level(costs.prevalence))


def _rule(analysis: Analysis, conditions: str, *, in_paper: bool) -> Iterator[str]:
    settings = analysis.settings
    text = _(
        "A row was called positive when {conditions}. This was not fixed in advance: the rule “{rule}” chose it from "
        "all the scores observed in this data, so accuracy at it is likely to be optimistic."
    )
    if in_paper:
        text = _(
            "The threshold for a positive result ({conditions}) was not fixed in advance, so accuracy at it may be "
            "optimistic. It was chosen from the data by the rule “{rule}”."
        )
    sources = ["youden"] if settings.cutoff == "youden" else []
    yield Sentence(text.format(conditions=conditions, rule=phrases.rule(settings)), *sources)
    if any((choice := analysis.choice_of(result.key)) and choice.tie_count for result in analysis.results):
        yield _("Of equally good thresholds, the strictest was taken.")
    if settings.guarantee is not None:
        text = _("The exact binomial order statistic makes the limit hold on new data with {level} confidence.")
        yield Sentence(text.format(level=numbers.level(settings.guarantee)), "tong")


def software(analysis: Analysis) -> Iterator[str]:
    yield Sentence(_("The analysis was done with ROC Explorer {version}.").format(version=VERSION), general=True)
    chosen = analysis.settings.methods
    text = _("Unless stated otherwise, each bootstrap drew {count} resamples with seed {seed}.")
    yield Sentence(text.format(count=numbers.count(chosen.resamples), seed=chosen.seed), general=True)

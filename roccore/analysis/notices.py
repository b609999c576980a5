"""What the user should know about an analysis that could be made."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roccore.analysis.follow_up import follow_up_notices
from roccore.analysis.holdout import new_data_notices
from roccore.analysis.results import Analysis, Notice, Result
from roccore.data.question.slice_factors import other_columns
from roccore.data.table.column_names import listed
from roccore.i18n import _
from roccore.labels import class_name


def notices(analysis: Analysis) -> Iterator[Notice]:
    yield from follow_up_notices(analysis)
    for index, dataset in enumerate(analysis.datasets):
        yield from map(Notice, dataset.notices)
        if unused := unused_label_rules(analysis, index):
            text = _("“{column}” does not hold these values, so the rules for them do nothing: {values}.")
            yield Notice(text.format(column=dataset.truth_name, values=listed(unused)))
    yield from map(Notice, selection_notes(analysis))
    if analysis.settings.slices and (reason := why_not_searched(analysis.active)):
        yield Notice(reason, offer=(_("Turn off weak spots"), partial(replace, slices=False)))
    for result in analysis.results:
        if result.curve.auc < 0.5:
            yield _backwards(analysis, result)
        if lonely := [str(each.group) for each in analysis.groups.get(result.key, ()) if not each.has_both_classes]:
            text = _("For “{score}”, these groups have one class only, so they have counts but no curve: {groups}.")
            yield Notice(text.format(score=result.name, groups=listed(lonely)))
    if frozen := analysis.frozen:
        yield from map(Notice, new_data_notices(frozen[0].result, frozen[1].result))


def selection_notes(analysis: Analysis) -> Iterator[str]:
    """Scores that come from a screening say so, and so do combinations of them."""
    for index, found in analysis.screenings.items():
        own = [each for each in analysis.results if each.key.source == index and found.tests > 1]
        combinations = analysis.settings.sources[index].combinations
        if picked := [each.name for each in own if analysis.selected_from(each)]:
            text = _("Selected from {count:,} markers on these same rows, so likely to do worse on new ones: {scores}.")
            yield text.format(count=found.tests, scores=listed(picked))
        if combined := [each.name for each in own if each.key.score in combinations]:
            text = _(
                "Made from markers that were selected on these same rows: {scores}. Cross-validation does not repeat "
                "that selection, so its AUC and interval are too good. Judge it on validation rows."
            )
            yield text.format(scores=listed(combined))


def unused_label_rules(analysis: Analysis, source: int) -> list[str]:
    """The values that a source has a rule for, and that neither another open file nor the new data holds."""
    datasets = [*analysis.datasets, *([analysis.new_data.dataset] if analysis.new_data else [])]
    return [
        value
        for value in analysis.datasets[source].source.label_rules
        if not any(value in each.source.label_rules and each.has_label(value) for each in datasets)
    ]


def _backwards(analysis: Analysis, result: Result) -> Notice:
    """Flipping is offered only when the whole interval is below 0.5: flipping on chance would bias the AUC up."""
    values = {"score": result.name, "auc": result.curve.auc}
    if result.sample.fitted:  # the fit has chosen its direction
        return Notice(_("“{score}” has an AUC of {auc:.3f}: the fit does no better than chance.").format(**values))
    if not analysis.auc_interval(result).high < 0.5:
        text = _("“{score}” has an AUC of {auc:.3f}, which may be chance: the data do not show that it runs backwards.")
        return Notice(text.format(**values))
    text = (
        _("“{score}” runs backwards (AUC {auc:.3f}): its lower values go with the positive class.")
        if result.direction == "higher"
        else _("“{score}” runs backwards (AUC {auc:.3f}): its higher values go with the positive class.")
    )
    return Notice(text.format(**values), flip=result.key, other_class=_other_class(result))


def _other_class(result: Result) -> str | None:
    """The negative class, if making it positive turns the curve round."""
    dataset, score, positive = result.dataset, result.sample.score, result.sample.positive
    if dataset.is_multiclass or dataset.predicted_for(score) or dataset.class_scores.get(score) == positive:
        return None  # such a score follows its class
    others = [name for name in dataset.classes if name != positive]
    if len(others) > 1 and "positive" not in dataset.source.label_rules.values():
        return None
    return class_name(others, dataset.label_values)


def why_not_searched(result: Result) -> str | None:
    """Why there can be no search for weak spots. Quick, and without importing the search."""
    if result.sample.horizon:
        return _("Weak spots cannot be searched for with follow-up.")
    if next(other_columns(result.dataset.layout, result.dataset.by_column), None) is None:
        return _("There are no other columns to search for weak spots.")
    return None

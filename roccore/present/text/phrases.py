"""Short phrases about an analysis that the window, the summary and the report share."""

from roccore.analysis import Analysis, Result
from roccore.i18n import _, ngettext
from roccore.present.text import joining, numbers
from roccore.settings import Costs, Settings, Source
from roccore.stats.operating.cutoffs import RULES, parse_rule

_TIES_NAMED = 3


def class_sizes(result: Result) -> str:
    return _("{positives} positive · {negatives} negative").format(
        positives=numbers.count(result.sample.positives), negatives=numbers.count(result.sample.negatives)
    )


def estimated_counts(result: Result) -> str:
    """To go with a confusion matrix; empty where its counts are counted."""
    return _("The counts are estimates, weighted for censoring.") if result.curve.censored else ""


def account(result: Result) -> str:
    rows = result.sample.account
    if kept := rows.kept_for_validation:
        text = _("{read} rows read, {kept} kept for validation, {left_out} left out for {score}.")
        counts = {"read": rows.read, "kept": kept, "left_out": rows.left_out - kept}
        return text.format(score=result.score_name, **{name: numbers.count(count) for name, count in counts.items()})
    template = (
        _("{read} rows read, {left_out} left out for {score}.")
        if rows.left_out
        else _("{read} rows read, none left out for {score}.")
    )
    return template.format(
        read=numbers.count(rows.read), left_out=numbers.count(rows.left_out), score=result.score_name
    )


def structure(source: Source) -> str:
    """The roles that change the numbers but have no control of their own beside the curve."""
    roles = (
        (_("Sampling weights: {column}"), source.weight),
        (_("Frequencies: {column}"), source.frequency),
        (_("Clusters: {column}"), source.cluster),
        (_("Confidence in the class of: {column}"), source.predicted),
    )
    return "\n".join(template.format(column=column) for template, column in roles if column)


def rule_name(text: str, costs: Costs) -> str:
    """Such as "FPR at most 5%"."""
    key, limit = parse_rule(text)
    name = _(RULES[key].name)
    if limit is not None:
        name += f" {numbers.count(limit) if RULES[key].limit_may_be_count and limit >= 1 else numbers.level(limit)}"
    if costs.prevalence is not None and RULES[key].uses_prevalence:
        name = _("{rule}, at a prevalence of {share}").format(rule=name, share=numbers.level(costs.prevalence))
    return name


def rule(settings: Settings) -> str:
    """The name of the settings' rule, with its guarantee."""
    name = rule_name(settings.cutoff, settings.costs)
    if settings.guarantee is None:
        return name
    return _("{rule}, {level} sure on new data").format(rule=name, level=numbers.level(settings.guarantee))


def origin(analysis: Analysis, result: Result) -> str:
    """Where a score's threshold came from."""
    return _("Set by hand") if analysis.choice_of(result.key) is None else rule(analysis.settings)


def ties(analysis: Analysis, result: Result) -> str:
    choice = analysis.choice_of(result.key)
    if choice is None or not choice.tie_count:
        return ""
    named = [analysis.operating_at(result, threshold).threshold_text for threshold in choice.ties[:_TIES_NAMED]]
    others = choice.tie_count - len(named)
    template = (
        ngettext(
            "Equally good: {thresholds} and {count} other", "Equally good: {thresholds} and {count} others", others
        )
        if others
        else _("Equally good: {thresholds}")
    )
    return template.format(thresholds=joining.items(named), count=numbers.count(others))

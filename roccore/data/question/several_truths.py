"""A truth of its own for each score."""

from collections.abc import Sequence
from dataclasses import replace

from roccore.data.guess import truth_choice, truth_pairs
from roccore.data.guess.roles import Roles
from roccore.data.question.cohort import Cohort
from roccore.data.question.derived import Score
from roccore.data.question.layouts import Layout
from roccore.data.question.steps import TRUTHS, steps_on
from roccore.data.question.truth import Truth, apply_rules, make_truth, read_labels, too_many_classes
from roccore.data.table.column_names import find_column
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _
from roccore.settings import Source


def with_truths(
    layout: Layout, roles: Roles, source: Source, free: Sequence[str], *, has_derived: bool
) -> tuple[Source, dict[str, str]]:
    """The source with a truth for each score, if it has several; and every score that is known to have a truth."""
    needs_one = bool(layout.labels or source.positive_if or source.time or source.screen or has_derived)
    if needs_one and len(set(source.truths)) > 1:
        message = _("Follow-up, screening, fitted scores and the other layouts need a single truth. Choose one.")
        raise ChoiceNeeded(
            message, field="label", candidates=source.truths, ways_out=[WayOut("label", source.truths[0])]
        )
    if needs_one:
        return replace(source, truths=()), {}
    ranks = roles.label_ranks(free, final=layout.table.head_is_all)
    possible = truth_pairs.two_sided(roles, ranks)
    known = truth_pairs.named_pairs(roles, possible) if len(possible) > 1 else {}
    truths = [find_column(layout.table, name, "label") for name in source.truths]
    if len(known) > 1 and not steps_on(TRUTHS, source):
        truths = [*truth_pairs.guess_truths(roles, truth_choice.rivals(roles, ranks, source.scores), source.scores)]
    if not truths:
        return source, known
    pairs = truth_pairs.pair_up(roles, truths, source.scores, known)
    if both := [name for name in pairs if name in truths]:
        message = _("“{column}” is the true class, so it cannot have a second role.").format(column=both[0])
        raise ChoiceNeeded(message, field="scores", column=both[0])
    truths = list(pairs.values())
    several = tuple(truths) if len(set(truths)) > 1 else ()
    return replace(source, label=truths[0], truths=several, scores=tuple(pairs)), known | pairs


def against(cohort: Cohort, score: str, label: str) -> Score:
    """The positive class and the label rules hold for every truth. One in other words takes its usual positive."""
    source = cohort.source

    def read() -> tuple[Truth, str]:
        labels, wanted = read_labels(cohort.layout.table.fetch([label])[0]), source.positive
        if wanted and wanted == cohort.labels.usual_positive and labels.found.find(wanted) is None:
            wanted = None
        classes, positive = apply_rules(labels, source.label_rules, wanted)
        truth = make_truth(labels, classes)
        if positive is None or len(truth.classes) > max(2, len(cohort.truth.classes)):
            raise too_many_classes(label, truth.classes)  # such as "unsure", which must not pass as negative
        return truth.named(), truth.name_of(positive)

    truth, positive = cohort.cache.get(("truth", label), read)
    found = Score(cohort.values(score), truth=truth, positive=positive)
    return replace(found, design_key=("truth", label, truth.class_of))

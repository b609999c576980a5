"""Several truths in one table, and the score that is named after each."""

from collections.abc import Collection, Mapping, Sequence

from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _


def named_pairs(roles: Roles, truths: Collection[str]) -> dict[str, str]:
    """The truth of each score that is named after just one of them, as "mass_pred" is. The likeliest come first."""
    by_subject: dict[tuple[str, ...], list[str]] = {}
    for name in dict.fromkeys(truths):
        by_subject.setdefault(names.subject(name), []).append(name)
    about = {subject: own[0] for subject, own in by_subject.items() if subject and len(own) == 1}
    scores = roles.scores(truths) if about else ()
    return {
        score: about[names.subject(score)]
        for score in scores
        if names.subject(score) in about and roles.profiles[score].numeric and roles.profiles[score].count > 2
    }


def two_sided(roles: Roles, among: Collection[str]) -> list[str]:
    return [name for name in roles.profiles if name in among and roles.profiles[name].two_sided]


def guess_truths(roles: Roles, likely: Sequence[str], scores: Sequence[str]) -> tuple[str, ...]:
    """Rivals for the truth that each have a score of their own are no rivals: all of them are truths."""
    pairs = named_pairs(roles, likely) if len(likely) > 1 else {}
    if scores:
        found = tuple(dict.fromkeys(pairs[score] for score in scores)) if pairs.keys() >= set(scores) else ()
    else:
        found = tuple(likely) if set(pairs.values()) == set(likely) else ()
    return found if len(found) > 1 and all(roles.profiles[name].two_sided for name in found) else ()


def pair_up(roles: Roles, truths: Sequence[str], scores: Sequence[str], known: Mapping[str, str]) -> dict[str, str]:
    """The truth of each score: by name, or else in the order given. `known` has the file's other pairs."""
    named = {**known, **named_pairs(roles, truths)}
    if len(scores) == len(truths) and {named.get(score) for score in scores} != set(truths):
        return dict(zip(scores, truths, strict=True))
    ways_out = [WayOut("score", placeholder="COL")]
    if stray := [score for score in scores if score not in named]:
        message = _("It is not clear which truth “{score}” is for. Give one score for each truth, in the same order.")
        raise ChoiceNeeded(message.format(score=stray[0]), field="scores", ways_out=ways_out)
    pairs = {score: named[score] for score in scores}
    first = {truth: score for score, truth in reversed(named.items())}
    for truth in truths:
        if truth not in pairs.values():
            if truth not in first:
                message = _("No score is named after “{truth}”. Give one score for each truth, in the same order.")
                raise ChoiceNeeded(message.format(truth=truth), field="scores", ways_out=ways_out)
            pairs[first[truth]] = truth
    return pairs

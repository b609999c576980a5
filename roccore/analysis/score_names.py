"""The names and units that the user gives to scores. A score keeps them at every horizon."""

from collections.abc import Mapping
from dataclasses import replace

from roccore.data.dataset import Dataset
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import Source


def given_name(dataset: Dataset, score: str) -> str:
    return _given(dataset, dataset.source.score_names, score)


def given_unit(dataset: Dataset, score: str) -> str:
    return _given(dataset, dataset.source.units, score)


def renamed(source: Source, dataset: Dataset, score: str, name: str, unit: str) -> Source:
    """Empty text gives the score its column's name again, or no unit."""
    own = dataset.without_horizon(score)

    def changed(by_score: Mapping[str, str], text: str) -> dict[str, str]:
        others = {key: kept for key, kept in by_score.items() if dataset.without_horizon(key) != own}
        return {**others, own: text.strip()} if text.strip() else others

    names = changed(source.score_names, "" if name.strip() == own else name)
    return replace(source, score_names=names, units=changed(source.units, unit))


def check_names(dataset: Dataset) -> None:
    """Two scores on show must not read alike."""
    owners: dict[str, str] = {}
    for score in dataset.source.scores if dataset.source.score_names else ():
        own = dataset.without_horizon(score)
        name = given_name(dataset, score) or own
        if owners.setdefault(name, own) != own:
            message = _("“{first}” and “{second}” would both be called “{name}”. Give one of them another name.")
            raise InputError(message.format(first=owners[name], second=own, name=name))


def _given(dataset: Dataset, by_score: Mapping[str, str], score: str) -> str:
    own = dataset.without_horizon(score)
    return next((" ".join(text.split()) for key, text in by_score.items() if dataset.without_horizon(key) == own), "")

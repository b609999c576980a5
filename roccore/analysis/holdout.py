"""Validation rows and new files, read so that classes, scores and groups mean what they did in development."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from roccore.analysis.results import Notice, Result
from roccore.data.dataset import Dataset
from roccore.data.question import conditions
from roccore.data.store import READING_OPTIONS, DataStore
from roccore.data.table.column_names import listed, match_column
from roccore.errors import InputError, WayOut
from roccore.i18n import _, ngettext
from roccore.labels import label_key
from roccore.settings import Holdout, Source


def validation_rows(store: DataStore, origin: Result) -> Dataset:
    dataset = store.validation_rows(origin.dataset)
    try:
        dataset.sample(origin.key.score)
    except InputError as error:
        message = _("The threshold cannot be applied to the validation rows. {reason}")
        raise InputError(message.format(reason=error), ways_out=list(_for_new_data(error.ways_out))) from error
    return dataset


def other_new_data(
    store: DataStore, origin: Result, holdout: Holdout, lacking: list[Notice], *, groups: bool = False
) -> Dataset | None:
    """What the new file need not have. If it cannot be read, the reason is added to `lacking`."""
    try:
        if not groups:  # every score in one pass
            table = store.layout(_laid_out_like(origin, holdout)).table
            table.fetch(name for name in origin.dataset.by_column.scores if name in table.head)
        return _read(store, origin, holdout, groups=groups)
    except InputError as error:
        message = (
            _("The groups are not validated on the new data. {reason}")
            if groups
            else _("“{score}” is not validated on the new data. {reason}")
        )
        if (notice := Notice(message.format(score=origin.name, reason=error))) not in lacking:
            lacking.append(notice)
        return None


def load_new_data(store: DataStore, origin: Result, holdout: Holdout) -> Dataset:
    try:
        return _read(store, origin, holdout, groups=False)
    except InputError as error:
        # Not a ChoiceNeeded, whose answer would change the first file's settings.
        message = _("The threshold cannot be applied to {file}. {reason}")
        name = Path(holdout.file.path).name or _("Pasted cells")
        raise InputError(message.format(file=name, reason=error), ways_out=_for_new_data(error.ways_out)) from error


def _read(store: DataStore, origin: Result, holdout: Holdout, *, groups: bool) -> Dataset:
    source = _of_one_model(store, origin, _laid_out_like(origin, holdout))
    source = conditions.for_new_data(store.layout(source).table, source)
    dataset = store.load(source if groups else replace(source, group=None), origin=origin.dataset)
    _check_alike(origin, dataset)
    return dataset


def new_data_notices(origin: Result, new: Result) -> Iterator[str]:
    for text in new.dataset.notices:
        if text not in origin.dataset.notices:
            yield _("{file}: {notice}").format(file=new.dataset.name, notice=text)
    if count := new.sample.account.left_out:
        message = ngettext(
            "{count:,} row of the new data, {file}, is left out: {reasons}.",
            "{count:,} rows of the new data, {file}, are left out: {reasons}.",
            count,
        )
        reasons = listed([reason.text for reason in new.sample.account.reasons])
        yield message.format(count=count, file=new.dataset.name, reasons=reasons)


def _laid_out_like(origin: Result, holdout: Holdout) -> Source:
    source, score = origin.dataset.source, origin.sample.score
    if bool(source.negatives or source.labels) != bool(holdout.second):
        if holdout.second:
            raise InputError(_("The first data is in one file, so the new data must be in one too."))
        message = _("The first data is in two files, so the new data must be in two as well.")
        raise InputError(message, ways_out=[WayOut("apply_second", placeholder="FILE")])
    inputs = origin.sample.fitted.formula.inputs if origin.sample.fitted else ()
    columns = {score, "", *(each.column for each in inputs)}
    levels = {name: words for name, words in source.levels.items() if name in columns}
    return replace(
        source,
        file=replace(holdout.file, transpose=holdout.file.transpose or source.file.transpose),
        negatives=holdout.second if source.negatives else None,
        labels=holdout.second if source.labels else None,
        label=origin.sample.truth_name if source.truths else source.label,
        truths=(),
        positive=origin.sample.positive,
        scores=(score,),
        combinations={name: parts for name, parts in source.combinations.items() if name == score},
        recalibrations={name: parts for name, parts in source.recalibrations.items() if name == score},
        directions={},
        thresholds={},
        zones={},
        levels={score: origin.sample.levels} if origin.sample.levels else levels,
        predicted=origin.dataset.predicted_for(origin.key.score) or "",
        develop_on=None,
        fold=None,
        horizons=(origin.sample.horizon.time,) if origin.sample.horizon else (),
        id=None,
        left_out=(),
    )


def _of_one_model(store: DataStore, origin: Result, source: Source) -> Source:
    """New data for one model of a long table may be a long table too, or hold that model alone."""
    if not source.model:
        return source
    if match_column(store.layout(source).table.names, source.model):
        return replace(source, scores=(origin.key.score,))
    return replace(source, model=None)


def _check_alike(origin: Result, new: Dataset) -> None:
    """With 0 and 1 in one file and 1 and 2 in the other, "1" would turn from positive to negative unseen."""
    first = origin.dataset
    if new.source.model and not first.source.model:
        message = _("It holds the same cases for each “{column}”. Keep the rows of one of them.")
        raise InputError(message.format(column=new.source.model))
    known = set(map(label_key, (*first.label_values, *first.source.label_rules)))
    if strange := [value for value in new.label_values if label_key(value) not in known]:
        message = _("Its truth has {new}, but the first file's has {old}. Name the classes alike in both.")
        omit = [WayOut("label_as", "omit", key=strange[0])] if len(new.label_values) - len(strange) > 1 else []
        raise InputError(message.format(new=listed(strange), old=listed(first.label_values)), ways_out=omit)
    if new.source.predicted and origin.sample.conversion.certain != new.sample(new.source.scores[0]).conversion.certain:
        raise InputError(_("Its confidences are on another scale than the first file's. Use one scale in both."))


def _for_new_data(ways_out: Sequence[WayOut]) -> Iterator[WayOut]:
    """Of the options that a refusal may suggest, only these leave the first file's analysis as it is."""
    for way in ways_out:
        second, _mark, name = way.option.rpartition("_")
        if name in READING_OPTIONS:
            yield WayOut(("apply_second_" if second else "apply_") + name, *way.values, placeholder=way.placeholder)
        elif way.option in ("apply_second", "text", "label_as", "levels"):
            yield way

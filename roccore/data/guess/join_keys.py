"""Pairing the rows of a file of scores with those of a file of labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from roccore.data.guess import names
from roccore.data.guess.profiles import Profile
from roccore.data.samples.account import Exclusion, Rows, exclude_where
from roccore.data.table.categories import distinct
from roccore.data.table.column_names import find_column, line_of, listed, match_column
from roccore.data.table.keys import key_codes
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded, WayOut
from roccore.i18n import _, ngettext
from roccore.labels import positive_class

Keys = Mapping[str, str]  # the labels' column for each key column of the scores; none to pair by position

_MOST_COLUMNS = 12
_MOST_KEYS = 3
_MOST_PAIRS = 9
_MANY = 20


@dataclass(frozen=True, eq=False)
class Match:
    rows: Rows | None = None  # of the labels' table, -1 for none; `None` when paired by position
    exclusions: tuple[Exclusion, ...] = ()
    notices: tuple[str, ...] = ()


def find_keys(scores: Table, labels: Table, wanted: str) -> Keys:
    """`wanted` is a column, or several with commas between them."""
    keys = {}
    for part in [wanted] if match_column(scores.names, wanted) else wanted.split(","):
        key = find_column(scores, part, "join")
        own = None if names.is_generated(key) else match_column(labels.names, key)
        keys[key] = own or _twins(scores, labels).get(key) or find_column(labels, part, "join")
    return keys


def likely_key(scores: Table, labels: Table) -> str:
    """Identifiers that both files have. Pairing by position in spite of them could pair wrongly."""
    unsure = []
    for name in scores.names:
        own = match_column(labels.names, name) if scores.has_header and labels.has_header else None
        if own is None or _numbers_rows(name) or name in names.FOLD:
            continue
        theirs = _texts(labels, own)
        is_named, is_text = name in names.IDENTIFIER, not Profile.of(labels.head[own], True).numeric
        if len(set(theirs)) == len(theirs) and (is_named or (len(theirs) > 2 and is_text)):
            return name
        if is_named:
            our_codes, their_codes = key_codes((scores, name), (labels, own))
            if len(distinct(their_codes)) == len(their_codes):  # 007 and 7 only looked alike as numbers
                return name
            if not np.array_equal(our_codes, their_codes):
                unsure.append(name)
    twins = _twins(scores, labels)
    moved = [name for name, own in twins.items() if not _in_step(scores, name, labels, own)]
    if any(_is_evidence(scores, name) for name in moved):
        return ",".join(name for name in twins if _is_evidence(scores, name) or not _numbers_rows(name))
    if not unsure and not moved:
        if not twins:
            _check_strange_keys(scores, labels)
        return ""
    if unsure:
        message = _(
            "Both files have {columns}, but with duplicate keys and in another order, so rows cannot be paired safely."
        )
    else:
        message = _("Both files have the values of {columns}, but in another order. Pair rows by them, or by position?")
    raise ChoiceNeeded(
        message.format(columns=listed(unsure or moved)),
        field="join",
        candidates=unsure or moved,
        ways_out=[WayOut("join", ",".join(unsure or moved)), WayOut("join", "")],
    )


def _is_evidence(table: Table, name: str) -> bool:
    """Each file may number its own rows, so ask before pairing by an index alone. Scattered numbers are no index."""
    numbers = table.head[name].numbers
    if numbers is None or (name in names.IDENTIFIER and not _numbers_rows(name)):
        return True
    return not table.has_header and float(np.nanmax(numbers)) > 2 * table.estimated_rows


def _check_strange_keys(scores: Table, labels: Table) -> None:
    """Keys that are spelt differently, as clip_1.wav and clip_1 are, do not show that the rows are in step."""
    ours, theirs = (
        [name for name, texts in _identifiers(table).items() if _looks_like_key(table, name, texts)]
        for table in (scores, labels)
    )
    if ours and theirs:
        message = _(
            "{scores} has keys such as “{one}” and {labels} such as “{other}”, and none is in both. "
            "Write the keys alike in both files, or pair the rows by position."
        )
        one, other = scores.head[ours[0]].text(0), labels.head[theirs[0]].text(0)
        raise ChoiceNeeded(
            message.format(scores=scores.name, one=listed([one]), labels=labels.name, other=listed([other])),
            field="join",
            ways_out=[WayOut("join", "")],
        )


def _looks_like_key(table: Table, name: str, texts: list[str]) -> bool:
    profile = Profile.of(table.head[name], table.has_header)
    is_named = name in names.IDENTIFIER or not table.has_header
    return len(table.names) > 1 and is_named and not profile.counts_rows and len(set(texts)) * 2 > len(texts)


def _numbers_rows(name: str) -> bool:
    return names.is_generated(name) or name in names.ROW_NUMBER


def _texts(table: Table, name: str) -> list[str]:
    column = table.head[name]
    return [column.text(row) for row in range(len(column))]


def _in_step(scores: Table, name: str, labels: Table, own: str) -> bool:
    """Text is compared to the last row, since it is what pairs a list of trials with its scores."""
    if _texts(scores, name) != _texts(labels, own):
        return False
    if scores.head[name].numbers is not None:
        return True
    ours, theirs = key_codes((scores, name), (labels, own))
    return np.array_equal(ours, theirs)


def _twins(scores: Table, labels: Table) -> dict[str, str]:
    """Columns that hold the same identifiers in both files, whatever their names."""
    ours, theirs = _identifiers(scores), _identifiers(labels)
    twins: dict[str, str] = {}
    for in_order in (True, False):
        for name, texts in ours.items():
            for own in (own for own in theirs if name not in twins and own not in twins.values()):
                if texts == theirs[own] if in_order else _same_values(scores, name, labels, own):
                    twins[name] = own
    if not twins or not _tells_apart(labels, twins.values()):
        twins |= _partial_twins(scores, labels, twins)
    return {name: twins[name] for name in scores.names if name in twins}


def _partial_twins(scores: Table, labels: Table, twins: Keys) -> Keys:
    """Further columns with some of their values in common. Of the ways to set them side by side, the one that pairs
    most rows: both sides of a trial may be drawn from one pool of recordings."""
    ours = [name for name in _identifiers(scores, fewest=1) if name not in twins]
    theirs = [own for own in _identifiers(labels, fewest=1) if own not in twins.values()]
    pairs = [(name, own) for name in ours for own in theirs if _overlap(scores, name, labels, own)][:_MOST_PAIRS]
    for size in range(min(_MOST_KEYS, len(labels.names) - len(twins) - 1, len(scores.names) - len(twins) - 1), 0, -1):
        ways = [
            {**twins, **dict(way)}
            for way in combinations(pairs, size)
            if len(dict(way)) == len(set(dict(way).values())) == size
        ]
        # A few values that do not tell rows apart are classes or groups.
        ways = [
            way
            for way in ways
            if _tells_apart(labels, way.values()) or all(len(labels.head[own].words) > _MANY for own in way.values())
        ]
        if len(ways) > 1:
            ways.sort(key=lambda way: -_rows_paired(scores, labels, way))
        if ways:
            return ways[0]
    return {}


def _rows_paired(scores: Table, labels: Table, keys: Keys) -> int:
    ours, theirs = row_codes(scores, labels, keys)
    return int(np.count_nonzero(np.isin(ours, theirs) & (ours >= 0)))


def _tells_apart(table: Table, columns: Iterable[str]) -> bool:
    rows = list(zip(*(_texts(table, name) for name in columns), strict=True))
    return len(set(rows)) >= 0.9 * len(rows)


def _overlap(scores: Table, name: str, labels: Table, own: str) -> bool:
    one, other = Profile.of(scores.head[name], False), Profile.of(labels.head[own], False)
    counted = one.counts_rows + other.counts_rows  # each file may number its rows for itself
    if one.numeric != other.numeric or counted == 2 or (counted and scores.has_header):
        return False
    if one.numeric and min(one.count, other.count) <= 2:  # a truth and a predicted class
        return False
    if not one.numeric and positive_class(other.values or ()) is not None:
        return False
    ours, theirs = (distinct(codes[codes >= 0]) for codes in key_codes((scores, name), (labels, own)))
    shared = len(np.intersect1d(ours, theirs, assume_unique=True))
    return shared * 2 >= min(len(ours), len(theirs)) > 0 if one.numeric else shared > 0


def _identifiers(table: Table, fewest: int = 3) -> dict[str, list[str]]:
    """The first cells of the columns that are not classes, predictions or measurements."""
    found = {}
    for name in table.names[:_MOST_COLUMNS]:
        profile = Profile.of(table.head[name], table.has_header)
        if profile.count < fewest or profile.fractional or name in names.FOLD:
            continue
        is_class = profile.is_prediction or name in names.LABEL or name in names.TRUE
        if name in names.IDENTIFIER or (not is_class and (not profile.numeric or not profile.name)):
            found[name] = _texts(table, name)
    return found


def _same_values(scores: Table, name: str, labels: Table, own: str) -> bool:
    if (scores.head[name].numbers is None) != (labels.head[own].numbers is None):
        return False
    ours, theirs = key_codes((scores, name), (labels, own))
    return np.array_equal(np.sort(ours), np.sort(theirs))


def by_position(scores: Table, labels: Table) -> Match:
    if scores.rows != labels.rows:
        message = _(
            "{scores} has {score_rows:,} rows and {labels} has {label_rows:,}, so they cannot be paired by "
            "position. Pair them by a key column, or give them the same rows."
        )
        raise ChoiceNeeded(
            message.format(scores=scores.name, score_rows=scores.rows, labels=labels.name, label_rows=labels.rows),
            field="join",
            candidates=[name for name in scores.names if name in labels.names],
            ways_out=[WayOut("join", placeholder="COL")],
        )
    return Match()


def row_codes(scores: Table, labels: Table, keys: Keys) -> list[Rows]:
    """One code for all of a row's keys together."""
    first, *others = (key_codes((scores, key), (labels, own)) for key, own in keys.items())
    if not others:
        return first
    codes = np.concatenate(first, dtype=np.int64)
    for part in (np.concatenate(pair, dtype=np.int64) for pair in others):
        places = np.unique(codes * (part.max() + 1) + part, return_inverse=True)[1]
        codes = np.where((codes < 0) | (part < 0), -1, places)
    return np.split(codes, [len(first[0])])


def _check_zeros(scores: Table, labels: Table, keys: Keys, ours: Rows, theirs: Rows) -> None:
    """Of unmatched rows. 007 and 7 may be two patients, or one whose zeros a spreadsheet dropped."""
    if len(keys) > 1 or not len(ours) or not len(theirs):
        return
    [(key, own)] = keys.items()
    one, other = scores.fetch([key])[0].numbers, labels.fetch([own])[0].numbers
    if one is None or other is None:
        return
    if len(alike := np.intersect1d(one[ours], other[theirs], return_indices=True)[1]):
        row = int(ours[alike[0]])
        written = scores.fetch_text(key).text(row), labels.fetch_text(own).text(theirs[other[theirs] == one[row]][0])
        if written[0].lstrip("0") == written[1].lstrip("0"):
            message = _(
                "{scores} has the key “{one}” where {labels} has “{other}”. Write the keys alike in both files."
            )
            raise ChoiceNeeded(
                message.format(scores=scores.name, one=written[0], labels=labels.name, other=written[1]),
                field="join",
                column=key,
            )


def by_keys(scores: Table, labels: Table, keys: Keys) -> Match:
    ours, theirs = row_codes(scores, labels, keys)
    key = ", ".join(keys)
    size = int(max(ours.max(initial=0), theirs.max(initial=0))) + 2  # the last place is for rows without a key
    has_key = np.flatnonzero(theirs >= 0)
    row_of = np.full(size, -1)
    row_of[theirs[has_key]] = has_key
    if len(repeated := has_key[row_of[theirs[has_key]] != has_key]):
        message = _(
            "{file} has the duplicate key “{key}” on lines {first} and {second}. "
            "Each key may appear only once among the labels."
        )
        row = int(repeated[0])
        raise ChoiceNeeded(
            message.format(
                file=labels.name,
                key=listed([labels.fetch_text(own).text(row) for own in keys.values()]),
                first=line_of(labels, row),
                second=line_of(labels, row_of[theirs[row]]),
            ),
            field="join",
            column=key,
        )
    rows = row_of[ours]
    uses = np.bincount(rows[rows >= 0], minlength=len(theirs))
    _check_zeros(scores, labels, keys, np.flatnonzero(rows < 0), np.flatnonzero(uses == 0))
    if rows.max(initial=-1) < 0:
        message = _("No value of “{column}” in {scores} matches one in {labels}. Choose another key column.")
        raise ChoiceNeeded(
            message.format(column=key, scores=scores.name, labels=labels.name),
            field="join",
            column=key,
            ways_out=[WayOut("join", placeholder="COL")],
        )

    notices = []
    if len(keys) > 1 or list(keys) != list(keys.values()):
        message = _("Rows were paired by {ours} in {scores} and {theirs} in {labels}.")
        notices.append(
            message.format(ours=key, scores=scores.name, theirs=", ".join(keys.values()), labels=labels.name)
        )
    if count := int(np.count_nonzero(rows < 0)):
        message = ngettext(
            "{count:,} row of {file} has an unmatched key and is left out (line {line}).",
            "{count:,} rows of {file} have an unmatched key and are left out (the first is on line {line}).",
            count,
        )
        notices.append(message.format(count=count, file=scores.name, line=line_of(scores, np.argmax(rows < 0))))
    if count := int(np.count_nonzero(uses == 0)):
        message = ngettext(
            "{count:,} row of {file} has an unmatched key, and so no score (line {line}).",
            "{count:,} rows of {file} have an unmatched key, and so no score (the first is on line {line}).",
            count,
        )
        notices.append(message.format(count=count, file=labels.name, line=line_of(labels, np.argmax(uses == 0))))
    if count := int(np.count_nonzero(uses > 1)):
        message = ngettext(
            "{file} has {count:,} duplicate key. Its rows share one label; consider “{column}” as the cluster.",
            "{file} has {count:,} duplicate keys. Each key’s rows share one label; consider “{column}” as the cluster.",
            count,
        )
        notices.append(message.format(count=count, file=scores.name, column=key))
    return Match(rows, exclude_where(rows < 0, "unmatched", labels.name), tuple(notices))

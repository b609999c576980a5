"""Options that divide the rows into groups."""

from collections.abc import Sequence
from dataclasses import replace

from roccore.options.kinds import Need, Option, switch
from roccore.options.values import check_keys, joined, split
from roccore.settings import Source


def _read_bins(source: Source, texts: list[str]) -> Source:
    """A column with bands is grouped by, whether or not --group names it."""
    given = [(column, split(bins)) for column, _equals, bins in (text.rpartition("=") for text in texts)]
    if not all(column and bins for column, bins in given):
        raise ValueError("write it as COL=50,65 or COL=quartiles or COL=month")
    check_keys(given)
    return replace(source, bins={**source.bins, **dict(given)}).grouped_by([*source.group_columns, *dict(given)])


GROUP_OPTIONS: Sequence[Option] = (
    Option(
        "group",
        "COL",
        str,
        "a curve for each group; repeat it to cross columns",
        Source.grouped_by,
        lambda source: list(source.group_columns),
        repeats=True,
    ),
    Option(
        "bins",
        "COL=EDGE,...",
        dict,
        "group by bands of a number; or COL=quartiles, day, week, month, quarter or year",
        _read_bins,
        lambda source: [f"{column}={joined(bins)}" for column, bins in source.bins.items()],
        repeats=True,
    ),
    switch(
        "blank_group",
        "keep rows with a blank group as a group of their own",
        needs=[
            Need(lambda settings, _output: any(each.group for each in settings.sources), "{flag} needs --group COL.")
        ],
    ),
)

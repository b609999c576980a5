"""The column that says in which cross-validation fold each row was scored."""

from roccore.data.guess import names
from roccore.data.guess.roles import Roles
from roccore.data.samples.account import Exclusion, exclude_where
from roccore.data.table.categories import Categories, categories
from roccore.data.table.table import Table
from roccore.errors import ChoiceNeeded
from roccore.i18n import _

MAX_FOLDS = 200
_FOLD = names.Kind("k?folds? resample", "折", "cv")


def named_as_folds(roles: Roles) -> tuple[str, ...]:
    """A fold change is a measurement, and has fractions."""
    return tuple(name for name, profile in roles.profiles.items() if name in _FOLD and not profile.fractional)


def rows_without_fold(table: Table, name: str) -> tuple[Exclusion, ...]:
    return exclude_where(table.fetch([name])[0].missing(), "no-fold")


def read_folds(table: Table, name: str) -> Categories:
    found = categories(table.fetch([name])[0], MAX_FOLDS)
    if found is None or len(found.values) < 2:
        message = _("“{column}” must name from 2 to {limit} folds.")
        raise ChoiceNeeded(message.format(column=name, limit=MAX_FOLDS), field="fold", column=name)
    return found

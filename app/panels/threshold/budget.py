"""The box for a budget of flagged rows."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app import widgets
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis
from roccore.i18n import _

_MOST_SHARE = 0.9999  # a limit of 1 is one row


class BudgetBox(QWidget):
    """A number of rows or a percentage. `entered` gives the rule's limit."""

    entered = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.count = NumberBox(_("Rows flagged at most"), 1, 1e12, whole=True)
        self.share = NumberBox(_("Share flagged at most"), 0, _MOST_SHARE, percent=True)
        self.unit = widgets.Choice(_("Unit of the budget"), [(_("rows"), False), (_("of all rows"), True)], False)
        self.unit.setMinimumContentsLength(9)
        for box in (self.count, self.share):
            box.entered.connect(self.entered)
        self.unit.chosen.connect(lambda _is_share: self.entered.emit(self.limit))
        self.setLayout(widgets.row(self.count, self.share, self.unit))

    @property
    def limit(self) -> float:
        return (self.share if self.unit.value else self.count).number

    def show_limit(self, analysis: Analysis, limit: float) -> None:
        """The hidden box gets about the same budget, ready for a change of unit."""
        rows, is_share = analysis.active.curve.positives + analysis.active.curve.negatives, limit < 1
        self.count.show_number(max(1, round(limit * rows)) if is_share else limit)
        self.share.show_number(limit if is_share else min(_MOST_SHARE, float(f"{limit / rows:.2g}")))
        self.count.setVisible(not is_share)
        self.share.setVisible(is_share)
        self.unit.select(is_share)

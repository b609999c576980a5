"""The controls for groups: a column, its bands or period, further columns to cross with, and blank cells."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QWidget

from app import widgets
from app.panels.question.rows import QuestionRow, captioned
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.data.dataset import Dataset
from roccore.data.question.bands import QUARTILES
from roccore.data.question.group_choices import GroupChoice, group_choices
from roccore.i18n import _
from roccore.present.sections.groups import PERIOD_NAMES
from roccore.settings import Settings, Source

_EDGES = ("edges",)


class GroupColumn(QWidget):
    """One column of the groups, and how it is divided."""

    def __init__(self, owner: "GroupFields", place: int) -> None:
        super().__init__()
        self._owner, self._place = owner, place
        self.column = widgets.Choice(_("Crossed with") if place else _("Group by"))
        self.column.chosen.connect(partial(owner.choose_column, place))
        self.division = widgets.Choice(_("Divide"))
        self.division.chosen.connect(self._on_division)
        self.edges = widgets.button("", self._edit_edges, "link")
        self.edges.setAccessibleName(_("Edges of the bands"))
        self._division_line, self._edges_line = QWidget(), QWidget()
        self._division_line.setLayout(captioned(_("Divide"), self.division))
        self._edges_line.setLayout(captioned("", self.edges, None))
        line = captioned(_("and by") if place else _("Group by"), self.column)
        self.setLayout(widgets.column(line, self._division_line, self._edges_line, spacing=6))

    def show_dataset(self, dataset: Dataset, choices: dict[str, GroupChoice]) -> None:
        columns = dataset.source.group_columns
        name = columns[self._place] if self._place < len(columns) else None
        free = [each for each in choices if each == name or each not in columns]
        self.column.offer([(_("none"), None), *((each, each) for each in free)], name)
        self.column.setEnabled(bool(free))
        options: list[tuple[str, object]] = []
        bins = dataset.source.bins.get(name or "", ())
        if (choice := choices.get(name or "")) and choice.kind != "words":
            options += [(_("each value"), ())] if choice.is_few or not bins else []
            if choice.kind == "dates":
                options += [(_("by {period}").format(period=_(text)), (key,)) for key, text in PERIOD_NAMES.items()]
            else:
                options += [(_("in quartiles"), (QUARTILES,)), (_("in bands …"), _EDGES)]
        has_edges = bool(bins) and bins[0] not in (QUARTILES, *PERIOD_NAMES)
        self.division.offer(options, _EDGES if has_edges else bins)
        self._division_line.setVisible(bool(options))
        text = _("at {edges}").format(edges=", ".join(bins))
        self.edges.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, 130))
        self._edges_line.setVisible(has_edges)

    def _on_division(self, bins: tuple[str, ...]) -> None:
        if bins == _EDGES:
            self._edit_edges()
        else:
            self._owner.choose_bins(str(self.column.value), bins)

    def _edit_edges(self) -> None:
        from app.panels.question.band_edges import BandEdges

        name = str(self.column.value)
        self.editor = editor = BandEdges(self, self._owner.dataset, name)
        editor.changed.connect(partial(self._owner.choose_bins, name))
        editor.open_below(self.division)


class GroupFields(QuestionRow):
    """Shown unasked only where a column looks like groups. Each further control appears as it applies."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, index)
        self.columns = [GroupColumn(self, 0)]
        self.cross = widgets.button(_("Cross with another column"), self.start, "link")
        self.blank = QCheckBox(_("Keep blanks as a group"))
        self.blank.clicked.connect(lambda keep: self._edit(partial(replace, blank_group=keep)))
        self._rows = widgets.column(self.columns[0], spacing=6)
        self.setLayout(widgets.column(self._rows, self.blank, widgets.row(self.cross, None), spacing=4))

    def is_offered(self) -> bool:
        return len(group_choices(self.dataset)) > len(self.dataset.source.group_columns)

    def start(self) -> None:
        """Opens the list of columns: the first, or one more to cross with."""
        self.show_dataset(self.dataset, adding=True)
        QTimer.singleShot(
            0, self, self.columns[len(self.dataset.source.group_columns)].column.showPopup
        )  # once laid out

    def show_analysis(self, analysis: Analysis) -> None:
        self.show_dataset(analysis.datasets[self.index])

    def show_dataset(self, dataset: Dataset, *, adding: bool = False) -> None:
        source, choices = dataset.source, group_choices(dataset)
        self.setVisible(bool(adding or source.group or dataset.group_candidates))
        count = max(1, len(source.group_columns) + adding)
        while len(self.columns) < count:
            self.columns.append(GroupColumn(self, len(self.columns)))
            self._rows.addWidget(self.columns[-1])
        for place, row in enumerate(self.columns):
            row.setVisible(place < count)
            if place < count:
                row.show_dataset(dataset, choices)
        self.cross.setVisible(bool(source.group) and not adding and len(choices) > count)
        reasons = dataset.sample(source.scores[0]).exclusions
        self.blank.setVisible(bool(source.group) and (source.blank_group or any(x.key == "no-group" for x in reasons)))
        self.blank.setChecked(source.blank_group)

    def choose_column(self, place: int, name: str | None) -> None:
        if name in self.dataset.source.group_columns:
            return
        bins = group_choices(self.dataset)[name].first_bins if name else ()

        def change(source: Source) -> Source:
            columns = source.group_columns
            grouped = source.grouped_by([*columns[:place], name or "", *columns[place + 1 :]])
            return replace(grouped, bins={**grouped.bins, name: bins}) if name and bins else grouped

        if name is None:  # takes away a row that was added and not filled in
            self.show_dataset(self.dataset)
        self._edit(change, view="groups" if bins and bins[0] in PERIOD_NAMES else None)

    def choose_bins(self, name: str, bins: tuple[str, ...]) -> None:
        def change(source: Source) -> Source:
            return replace(source, bins={key: each for key, each in {**source.bins, name: bins}.items() if each})

        self._edit(change)

    def _edit(self, change: Callable[[Source], Source], view: str | None = None) -> None:
        """Dates open the view along the groups, and that view goes with the last group."""

        def edit(settings: Settings) -> Settings:
            settings = edits.with_source_replaced(settings, self.index, change(settings.sources[self.index]))
            if settings.display.view == "groups" and not any(source.group for source in settings.sources):
                return edits.with_display(settings, view="roc")
            return edits.with_display(settings, view=view) if view else settings

        self.session.edit(edit)

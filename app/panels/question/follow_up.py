"""The follow-up's fields in the left panel: the column of times, the horizons, and the value for censored rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from app import widgets
from app.panels.question.rows import QuestionRow, captioned
from app.state.session import Session
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, edits, follow_up
from roccore.data.dataset import Dataset
from roccore.data.guess.follow_up import horizon_steps, is_named_time, proposed_horizons, time_columns
from roccore.data.question.follow_up import MAX_HORIZONS
from roccore.i18n import _

_MOST_COLUMNS = 200


class FollowUpFields(QuestionRow):
    def __init__(self, session: Session, index: int) -> None:
        super().__init__(session, index)
        self.time = widgets.Choice(_("Follow-up"))
        self.time.setToolTip(widgets.tooltip(_("The time to the event, or to the end of follow-up.")))
        self.time.chosen.connect(self.use)
        self.remove = _small_button("×", _("Ignore the follow-up"), partial(self.use, ""))
        self.censored = widgets.Choice(_("Censored"))
        self.censored.setToolTip(widgets.tooltip(_("No event was seen. Any other value is a competing event.")))
        self.censored.chosen.connect(self._on_censored)
        self._censored_line = QWidget()
        self._censored_line.setLayout(captioned(_("Censored"), self.censored))
        self.horizons: list[NumberBox] = []
        self._horizon_lines: list[QWidget] = []
        self.more = _small_button("+", _("Add a horizon"), self._add_horizon)
        self._lines = widgets.column(captioned(_("Follow-up"), self.time, self.remove), self._censored_line, spacing=6)
        self.setLayout(self._lines)

    def is_offered(self) -> bool:
        return not self.dataset.source.time and bool(self._columns(self.dataset))

    def start(self) -> None:
        """A column that is named as a time is taken at once; otherwise the user picks one."""
        columns = self._columns(self.dataset)
        if is_named_time(columns[0]):
            self.use(columns[0])
            return
        self.time.offer([(_("none"), ""), *((name, name) for name in columns)], "")
        for line in (self._censored_line, *self._horizon_lines):
            line.hide()
        self.show()
        self.time.showPopup()

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self.index]
        source, times = dataset.source, dataset.follow_up
        self.setVisible(times is not None)
        if times is None:
            return
        columns = dict.fromkeys([*self._columns(dataset), times.column])
        self.time.offer([(name, name) for name in columns], times.column)
        has_choice = source.censored is not None or len(dataset.classes) > 2
        others = [value for value in dataset.label_values if dataset.class_of(value) not in (None, source.positive)]
        self.censored.offer(
            [(value, value) for value in dict.fromkeys([*others, source.censored]) if value], source.censored
        )
        self._censored_line.setVisible(has_choice)
        while len(self.horizons) < len(source.horizons):
            self._add_row()
        step = horizon_steps(times.column, times.last)[0]
        for place, box in enumerate(self.horizons):
            self._horizon_lines[place].setVisible(place < len(source.horizons))
            if place < len(source.horizons):
                box.setSingleStep(step)
                box.show_number(source.horizons[place])
        self.more.setEnabled(len(source.horizons) < MAX_HORIZONS)

    def use(self, column: str) -> None:
        """Follow-up in this column; "" for none."""
        if column != (self.dataset.source.time or ""):
            self.session.edit(partial(follow_up.with_time, index=self.index, dataset=self.dataset, column=column))
        elif not column:
            self.hide()

    def _add_row(self) -> None:
        place = len(self.horizons)
        box = NumberBox(_("Horizon"), 0, 1e12)
        box.setMinimumWidth(48)
        box.setMaximumWidth(1000)
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.entered.connect(partial(self._on_horizon, place))
        remove = partial(self._on_horizon, place, None)
        button = _small_button("×", _("Remove this horizon"), remove) if place else self.more
        line, layout = QWidget(), captioned(_("and by") if place else _("Event by"), box, button)
        layout.setStretchFactor(box, 1)
        line.setLayout(layout)
        self.horizons.append(box)
        self._horizon_lines.append(line)
        self._lines.addWidget(line)

    def _columns(self, dataset: Dataset) -> list[str]:
        return [name for name in time_columns(dataset.layout.roles) if name != dataset.source.label][:_MOST_COLUMNS]

    def _on_horizon(self, place: int, time: float | None) -> None:
        self.session.edit(partial(follow_up.with_horizon_at, index=self.index, place=place, time=time))

    def _add_horizon(self) -> None:
        if times := self.dataset.follow_up:
            taken = self.dataset.source.horizons
            steps = horizon_steps(times.column, times.last)
            middle_first = sorted(steps, key=lambda step: abs(step - times.last / 2))
            free = (
                time for time in (*proposed_horizons(times.column, times.times), *middle_first) if time not in taken
            )
            self._on_horizon(len(taken), next(free, None))

    def _on_censored(self, value: str) -> None:
        self.session.edit(partial(edits.with_source, index=self.index, censored=value))


def _small_button(text: str, name: str, clicked: Callable[[], object]) -> QPushButton:
    button = widgets.button(text, clicked, "link")
    button.setAccessibleName(name)
    button.setToolTip(widgets.tooltip(name))
    button.setFixedSize(18, 20)
    return button

"""Under the import dialog's preview: the class counts, or the problem with its answers beside it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from app import widgets
from app.dialogs.condition import DATE_ORDERS
from app.dialogs.importing.form import LABEL_RULES, LAYOUTS, PERCENT_RULES, TEXT_RULES, with_label
from app.shell.theme import theme
from roccore.data.dataset import Dataset
from roccore.data.guess.follow_up import time_text
from roccore.data.preview import Review
from roccore.data.question.records import TAKES
from roccore.data.question.scores import ANY, MAX_LEVELS
from roccore.data.table.column_names import listed, shortened
from roccore.errors import ChoiceNeeded
from roccore.i18n import N_, _
from roccore.options.table import with_way_out
from roccore.present.text import numbers
from roccore.settings import Source

Answer = tuple[str, Callable[[], object]]

_MOST_ANSWERS = 4
_MOST_NOTICES = 3
# For the ways out that become buttons: the caption when the option names a column, and when it names none.
_CAPTIONS = {
    "frequency": (N_("It counts rows"), N_("It does not")),
    "predicted": (N_("It is the confidence"), N_("It is a plain score")),
    "model": (N_("A curve for each"), N_("One curve")),
    "gather": (N_("Gather them"), N_("Keep the rows")),
    "join": (N_("Pair by these values"), N_("Pair by position")),
}


def _transposed(source: Source) -> Source:
    return replace(source, file=replace(source.file, transpose=True), left_out=())


class Outcome(QWidget):
    edited = Signal(object)  # a function from one source to the next
    layout_chosen = Signal(str)
    condition_wanted = Signal()
    reading_changed = Signal(str, object)  # a field of File, and its value

    def __init__(self) -> None:
        super().__init__()
        self.message = widgets.label(wrap=True)
        self.notices: list[str] = []
        self.answers: list[QPushButton] = []
        self._answers = widgets.row()
        self._frame = QFrame()
        self._frame.setLayout(widgets.column(self.message, self._answers))
        self._frame.setContentsMargins(12, 9, 12, 9)
        self.counts = [widgets.ElidedLabel() for _side in range(2)]
        self._swatches = [QFrame() for _side in range(2)]
        for swatch in self._swatches:
            swatch.setFixedSize(12, 12)
        self.rows = widgets.label(role="muted", wrap=True)
        self._summary = QWidget()
        sides = [
            widgets.row(swatch, count, spacing=6) for swatch, count in zip(self._swatches, self.counts, strict=True)
        ]
        self._summary.setLayout(widgets.column(widgets.row(*sides, None, spacing=20), self.rows, spacing=3))
        self.setLayout(widgets.column(self._frame, self._summary))
        self._frame.hide()
        self._summary.hide()

    def show_review(self, review: Review) -> None:
        problem, dataset = review.problem, review.dataset
        self.notices = list(dataset.notices[-_MOST_NOTICES:] if dataset else ())
        self.message.setText(str(problem) if problem else "\n".join(self.notices))
        answers = list(self._answers_to(problem)) if isinstance(problem, ChoiceNeeded) else []
        widgets.restyle(self._frame, role="problem" if problem and not answers else "notice")
        self._frame.setVisible(bool(self.message.text()))
        widgets.clear(self._answers)
        self.answers = [widgets.button(*answer) for answer in answers]
        for button in self.answers:
            self._answers.addWidget(button)
            button.show()  # now, so that it can take the focus
        if answers:
            self._answers.addStretch(1)
        self._summary.setVisible(dataset is not None)
        if dataset:
            self._show_counts(dataset)

    def _show_counts(self, dataset: Dataset) -> None:
        sample = dataset.sample(dataset.source.scores[0])
        account = sample.account
        if dataset.is_multiclass:
            texts = [
                listed([f"{name}: {numbers.count(count)}" for name, count in account.used_by_class.items()], 8),
                "",
            ]
        elif (sample.positive, dataset.negative_name) == ("positive", "negative"):
            texts = [_("{count} positive"), _("{count} negative")]
        else:
            texts = [_("{count} positive ({positive})"), _("{count} negative ({negative})")]
        for side, (count, cell) in enumerate(((sample.positives, "tp"), (sample.negatives, "tn"))):
            values = {"count": numbers.count(count), "positive": sample.positive, "negative": dataset.negative_name}
            self.counts[side].setText(texts[side] if dataset.is_multiclass else texts[side].format(**values))
            self._swatches[side].setStyleSheet(f"background: {theme.palette.cells[cell]}; border-radius: 3px;")
            self._swatches[side].setVisible(not dataset.is_multiclass)
        reasons = " · ".join(f"{reason.text}: {numbers.count(reason.count)}" for reason in account.reasons)
        text = (
            _("{read} rows read, {left_out} left out. {reasons}") if reasons else _("{read} rows read, none left out.")
        )
        self.rows.setText(
            text.format(read=numbers.count(account.read), left_out=numbers.count(account.left_out), reasons=reasons)
        )

    def _answers_to(self, question: ChoiceNeeded) -> Iterator[Answer]:
        field, candidates = question.field, question.candidates
        few = candidates if len(candidates) <= _MOST_ANSWERS else ()
        if field == "label":
            yield from ((shortened(name), partial(self.edited.emit, partial(with_label, label=name))) for name in few)
            if any(way.option == "positive_if" for way in question.ways_out):
                yield _("Truth from a condition…"), self.condition_wanted.emit
        elif field == "date_order":
            yield from ((_(text), self._setting(date_order=order)) for order, text in DATE_ORDERS.items())
        elif field in ("positive", "scores"):
            yield from (
                (shortened(name), self._setting(**{field: (name,) if field == "scores" else name})) for name in few
            )
        elif field in ("label_rules", "text_rules"):
            values = [*candidates, ANY] if len(candidates) >= MAX_LEVELS else candidates
            rules = LABEL_RULES if field == "label_rules" else TEXT_RULES
            likeliest = [rule for way in question.ways_out for rule in way.values if rule in rules]
            for rule in dict.fromkeys([*likeliest, *rules]):
                yield _(rules[rule]), self._adding(field, dict.fromkeys(values, rule))
        elif field == "take":
            events = {rule: shortened(rule) for rule in candidates[:_MOST_ANSWERS] if rule not in TAKES}
            captions = events | {rule: _(TAKES[rule][0]) for rule in candidates if rule in TAKES}
            yield from ((text, self._adding(field, {question.column: rule})) for rule, text in captions.items())
        elif field == "transpose":
            yield _("Turn it round"), partial(self.edited.emit, _transposed)
        elif field == "percent":
            yield from ((_(PERCENT_RULES[rule]), self._setting(percent=rule)) for rule in candidates)
        elif field == "levels":
            yield _("Use this order"), self._adding(field, {question.column: candidates})
        elif field == "predicted" and not candidates:
            yield _("Use it as a plain score"), self._setting(predicted="")
        elif field in _CAPTIONS:
            for way in question.ways_out:
                if way.option == field and way.values:
                    caption = _CAPTIONS[field][0 if way.values[0] else 1]
                    yield _(caption), partial(self.edited.emit, partial(with_way_out, way_out=way))
        elif field in ("time", "horizons") and candidates:
            for time in map(float, candidates):
                caption = _("By {time}").format(time=time_text(question.column, time))
                yield shortened(caption), self._setting(time=question.column, horizons=(time,))
            yield _("Ignore the follow-up"), self._setting(time="", horizons=(), censored=None)
        elif field == "censored":
            yield from ((shortened(value), self._setting(censored=value)) for value in few)
        elif field == "left_out":
            yield _("Put the rows back"), self._setting(left_out=())
        elif field == "same" and candidates:
            yield _("Yes, when they are equal"), partial(self.layout_chosen.emit, "same")
        elif field == "counts" and candidates:
            yield _("Yes, they are counts"), partial(self.layout_chosen.emit, "counts")
            yield _("No, they are scores"), partial(self.layout_chosen.emit, "class_columns")
        elif field == "class_columns":
            for pair in (candidates, candidates[::-1])[: len(question.ways_out)]:
                caption = _("“{column}” holds the positives").format(column=shortened(pair[0]))
                yield caption, self._setting(class_columns=pair)
        elif field == "sheet":
            yield from ((shortened(name), partial(self.reading_changed.emit, "sheet", name)) for name in few)
        elif field == "header":
            for line in few:
                caption = _("No column names") if line == "0" else _("Names on line {line}").format(line=line)
                yield caption, partial(self.reading_changed.emit, "header", int(line))
        elif field == "negatives":
            yield from (
                (_(LAYOUTS[name]) + "…", partial(self.layout_chosen.emit, name)) for name in ("negatives", "labels")
            )

    def _setting(self, **changes: Any) -> Callable[[], object]:
        return partial(self.edited.emit, partial(replace, **changes))

    def _adding(self, field: str, entries: dict[str, Any]) -> Callable[[], object]:
        def change(source: Source) -> Source:
            changes: dict[str, Any] = {field: {**getattr(source, field), **entries}}
            return replace(source, **changes)

        return partial(self.edited.emit, change)

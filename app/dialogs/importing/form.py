"""The import dialog's form: where the truth is, the scores, and under folds everything rarer."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app import widgets
from app.dialogs.condition import DATE_ORDERS
from app.dialogs.importing.fields import Field, Rules, ScoreList, WordOrder, as_options, heading
from roccore.analysis import edits
from roccore.data.guess.encoding_hint import has_guessed_encoding
from roccore.data.preview import FilePreview, Review, layout_of
from roccore.data.question.column_roles import COLUMN_ROLES
from roccore.data.question.records import TAKES
from roccore.data.question.scores import ANY, rule_for
from roccore.data.question.truth import extra_values
from roccore.errors import ChoiceNeeded
from roccore.i18n import N_, _
from roccore.labels import label_key, same_label, without_member
from roccore.settings import File, Settings, Source

LAYOUTS = {
    "label": N_("One table with the truth in a column"),
    "negatives": N_("A file for each class"),
    "labels": N_("The truth in a second file"),
    "separate": N_("Two files, a curve for each"),
    "class_columns": N_("A column for each class"),
    "counts": N_("Counts for each score"),
    "same": N_("Positive when two columns are equal"),
}
LABEL_RULES = {"positive": N_("Count as positive"), "negative": N_("Count as negative"), "omit": N_("Leave out")}
TEXT_RULES = {"lowest": N_("Rank lowest"), "highest": N_("Rank highest"), "omit": N_("Leave out")}
PERCENT_RULES = {"ignore": N_("Read 10% as 10"), "divide": N_("Read 10% as 0.1")}
_PAIRS = {
    "class_columns": (N_("Positives"), N_("Negatives")),
    "counts": (N_("Positives"), N_("Negatives")),
    "same": (N_("One identity"), N_("The other")),
}
_SEPARATORS = {
    ",": N_("Comma"),
    ";": N_("Semicolon"),
    "\t": N_("Tab"),
    "|": N_("Pipe"),
    " ": N_("Spaces"),
    "none": N_("None"),
}
_ENCODINGS = {
    "utf-8": N_("Unicode (UTF-8)"),
    "utf-16": N_("Unicode (UTF-16)"),
    "cp1252": N_("Western European"),
    "cp1250": N_("Central European"),
    "cp1251": N_("Cyrillic"),
    "gb18030": N_("Simplified Chinese"),
    "big5": N_("Traditional Chinese"),
    "cp932": N_("Japanese"),
    "cp949": N_("Korean"),
}
_DECIMALS = {".": N_("Point (0.5)"), ",": N_("Comma (0,5)")}
_MOST_COLUMNS = 2000


def _translated(table: dict[str, str], current: str | None = None) -> list[tuple[str, object]]:
    return [(_(text), key) for key, text in table.items()] + as_options(
        [current] if current and current not in table else []
    )


def _without_rule(source: Source, value: str) -> str:
    if source.positive is None or value in source.label_rules:
        return _("A class of its own")
    is_positive = without_member(source.positive, value) != source.positive
    return _("The positive class") if is_positive else _("Among the negatives")


def with_label(source: Source, label: str) -> Source:
    return edits.with_truth(Settings((source,)), 0, label).sources[0]


class ReadingOptions(QWidget):
    changed = Signal(str, object)  # a field of `File`, and its new value

    def __init__(self) -> None:
        super().__init__()
        captions = {
            "separator": _("Separator"),
            "decimal": _("Decimal mark"),
            "header": _("Column names"),
            "encoding": _("Encoding"),
            "transpose": _("Cases are"),
        }
        self.fields = {name: Field(caption, partial(self.changed.emit, name)) for name, caption in captions.items()}
        self.setLayout(widgets.column(*self.fields.values(), spacing=5))

    def show_file(self, file_preview: FilePreview, asked: File) -> None:
        """Only what applies to the file's format; everything for a file that could not be read."""
        file, unread = (file_preview.table.file, False) if file_preview.table else (asked, True)
        lines = dict.fromkeys([*range(1, 31), file.header or 1])
        options: dict[str, list[tuple[str, object]]] = {
            "separator": _translated(_SEPARATORS, file.separator),
            "decimal": _translated(_DECIMALS),
            "header": [(_("None"), 0), *((_("On line {line}").format(line=line), line) for line in lines)],
            "encoding": _translated(_ENCODINGS, file.encoding),
            "transpose": [(_("Rows"), False), (_("Columns"), True)],
        }
        for name, field in self.fields.items():
            current = getattr(file, name)
            applies = unread or current is not None or name == "decimal"
            field.offer(
                options[name] if applies else (), current or "." if name == "decimal" and not unread else current
            )


class Form(QWidget):
    """Shows a review, and announces each choice as a change to the source that the user gave."""

    edited = Signal(object)  # a function from that source to the next
    layout_chosen = Signal(object)
    reading_changed = Signal(str, object)
    second_wanted = Signal()
    condition_wanted = Signal()
    swapped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._review = Review(Source(File()))
        self._sheets: dict[str, tuple[str, ...]] = {}  # by path; still offered after a sheet that cannot be read
        self.sheet = Field(_("Sheet"), partial(self.reading_changed.emit, "sheet"))
        self.layouts = widgets.Choice(_("Layout"))
        self.layouts.chosen.connect(self.layout_chosen)
        self.files = widgets.label(role="small", wrap=True)
        self.swap = widgets.button(_("Swap the files"), self.swapped.emit, "link")
        self.other = widgets.button(_("Another second file…"), self.second_wanted.emit, "link")
        self.pair = [Field("", partial(self._on_pair, place)) for place in (0, 1)]
        self.join = Field(_("Pair rows by"), lambda key: self._set(join=key, left_out=()))
        self.truth = Field(_("Truth"), lambda label: self.edited.emit(partial(with_label, label=label)))
        self.condition = widgets.button("", self.condition_wanted.emit, "link")
        self.no_filters = widgets.button(_("Remove the filters"), partial(self._set, where=()), "link")
        self.date_order = Field(_("Dates"), lambda order: self._set(date_order=order))
        self.positive = Field(_("Positive"), self._on_positive)
        self.label_rules = Rules(_("Classes"), _translated(LABEL_RULES))
        self.label_rules.ruled.connect(partial(self._on_rule, "label_rules"))
        self.scores_title, self.scores = heading(_("Scores")), ScoreList()
        self.scores.ticked.connect(self._on_score)
        self.text_rules = Rules(_("Text among the scores"), _translated(TEXT_RULES))
        self.text_rules.ruled.connect(partial(self._on_rule, "text_rules"))
        self.percent = Field(_("Percent signs"), lambda rule: self._set(percent=rule))
        self.order = WordOrder()
        self.order.ordered.connect(partial(self._on_rule, "levels"))
        self.structure = {
            name: Field(_(role.title), partial(self._on_structure, name)) for name, role in COLUMN_ROLES.items()
        }
        for name, field in self.structure.items():
            field.setToolTip(widgets.tooltip(_(COLUMN_ROLES[name].help)))
        self.takes = Rules(_("A record's several values"), [(_(TAKES[rule][0]), rule) for rule in TAKES])
        self.takes.ruled.connect(partial(self._on_rule, "take"))
        self.reading = ReadingOptions()
        self.reading.changed.connect(self.reading_changed)
        structure = QWidget()
        structure.setLayout(widgets.column(*self.structure.values(), self.takes, spacing=5))
        self.structure_fold = _fold(_("Groups, weights and clusters"), structure)
        self.reading_fold = _fold(_("How the file is read"), self.reading)

        top = (heading(_("Layout")), self.layouts, self.files, widgets.row(self.swap, self.other, None), self.sheet)
        truth = (*self.pair, self.join, self.truth, self.condition, self.positive, self.label_rules)
        scores = (
            self.scores_title,
            self.scores,
            self.text_rules,
            self.percent,
            self.order,
            self.date_order,
            self.no_filters,
        )
        folds = widgets.column(self.structure_fold, self.reading_fold, spacing=0)
        folds.setContentsMargins(0, 8, 0, 0)
        self.setLayout(widgets.column(*top, *truth, *scores, folds, None, spacing=5))

    def show_file(self, file_preview: FilePreview, asked: File, problem: Exception | None) -> None:
        if file_preview.table:
            self._sheets[asked.path] = file_preview.table.sheets
        elif isinstance(problem, ChoiceNeeded) and problem.field == "sheet":
            self._sheets[asked.path] = problem.candidates
        sheets = self._sheets.get(asked.path, ())
        self.sheet.offer(
            as_options(sheets if len(sheets) > 1 else ()),
            (file_preview.table.file if file_preview.table else asked).sheet,
        )
        self.reading.show_file(file_preview, asked)
        may_be_garbled = problem and file_preview.table and has_guessed_encoding(asked, file_preview.table)
        if (
            may_be_garbled
            or asked.transpose
            or (isinstance(problem, ChoiceNeeded) and problem.field in self.reading.fields)
        ):
            self.reading_fold.heading.setChecked(True)

    def show_review(
        self, review: Review, file_previews: tuple[FilePreview, ...], layout: str, has_second: bool
    ) -> None:
        self._review, source = review, review.source
        self.layouts.offer([option for option in _translated(LAYOUTS) if has_second or option[1] != "separate"], layout)
        self._show_layout(file_previews)
        self._show_conditions(review)
        values = [value for value in review.label_values if source.label_rules.get(value) != "omit"]
        classes = review.dataset.classes if review.dataset else values
        in_turn = len(classes) > 2 and review.dataset is not None and bool(review.dataset.class_scores)
        each: list[tuple[str, object]] = [(_("each class in turn"), None)] if in_turn else []
        is_settled = layout == "negatives" or (source.positive_if and source.positive in (None, "positive"))
        self.positive.offer(each + as_options(() if is_settled else classes), source.positive)
        extra = extra_values(review.label_values) if not (review.dataset and review.dataset.is_multiclass) else ()
        ruled = {label_key(value): rule for value, rule in source.label_rules.items()}
        shown = [value for value in review.label_values if value in extra or label_key(value) in ruled]
        rules = [(value, value, ruled.get(label_key(value))) for value in shown[: Rules.MOST]]
        self.label_rules.offer(rules, partial(_without_rule, source))

        self.scores.offer(review.score_columns[:_MOST_COLUMNS], source.scores)
        for widget in (self.scores_title, self.scores):
            widget.setVisible(bool(review.score_columns) and layout != "class_columns")
        texts = [(text, text, rule_for(text, source.text_rules)) for text in review.texts[: Rules.MOST // 2]]
        others = [(ANY, _("Any other"), source.text_rules.get(ANY))] if len(review.texts) > len(texts) else []
        self.text_rules.offer([*texts, *others])
        self.percent.offer(_translated(PERCENT_RULES) if source.percent else (), source.percent)
        unconfirmed_first = sorted(review.orders.items(), key=lambda order: order[0] in source.levels)
        self.order.offer(*next(iter(unconfirmed_first), ("", ())))

        columns = [(_("none"), ""), *as_options(name for name in review.columns if name != source.label)]
        for name, field in self.structure.items():
            field.offer(columns, getattr(source, name) or "")
        takes = [(name, name, rule if rule in TAKES else None) for name, rule in source.take.items()]
        self.takes.offer(takes[: Rules.MOST], lambda name: source.take[name])
        self.structure_fold.setVisible(bool(review.columns))
        if any(getattr(source, name) for name in COLUMN_ROLES):
            self.structure_fold.heading.setChecked(True)

    def _show_conditions(self, review: Review) -> None:
        source = review.source
        truths, caption = as_options(review.label_columns), _("Truth")
        if truths and source.positive_if:
            words = review.dataset.truth_name if review.dataset else source.positive_if
            truths, caption = [(words, None), *truths], _("Positive if")
        self.truth.offer(truths, source.label, caption)
        self.condition.setText(_("Change the condition…") if source.positive_if else _("Truth from a condition…"))
        self.condition.setVisible(bool(review.label_columns))
        self.no_filters.setVisible(bool(source.where and review.problem))
        orders = [(_(text), order) for order, text in DATE_ORDERS.items()]
        self.date_order.offer(orders if source.date_order else (), source.date_order)

    def _show_layout(self, file_previews: tuple[FilePreview, ...]) -> None:
        source = self._review.source
        layout = layout_of(source)
        first, *second = [file_preview.table.names if file_preview.table else () for file_preview in file_previews]
        for place, field in enumerate(self.pair):
            if layout in _PAIRS:
                field.offer(as_options(first), getattr(source, layout)[place], _(_PAIRS[layout][place]))
            field.setVisible(layout in _PAIRS)
        shared = [name for name in first if second and name in second[0]]
        keys = [(_("position"), ""), *as_options(dict.fromkeys([*shared, *filter(None, [source.join])]))]
        self.join.offer(keys if layout == "labels" else (), source.join or "")
        for widget in (self.files, self.swap, self.other):
            widget.setVisible(bool(second))
        text = (
            _("Positives: {first}\nNegatives: {second}") if source.negatives else _("Scores: {first}\nTruth: {second}")
        )
        self.files.setText(text.format(first=file_previews[0].name, second=file_previews[-1].name))

    def _set(self, **changes: Any) -> None:
        self.edited.emit(partial(replace, **changes))

    def _on_pair(self, place: int, name: str) -> None:
        source = self._review.source
        layout = layout_of(source)
        pair = list(getattr(source, layout))
        if pair[1 - place] == name:
            pair[1 - place] = pair[place]
        pair[place] = name
        fresh = replace(Source(source.file), **{layout: tuple(pair)})  # type: ignore[arg-type]
        self.edited.emit(lambda _source: fresh)

    def _on_positive(self, positive: str | None) -> None:
        dataset = self._review.dataset
        follow = {"scores": dataset.with_positive(positive).scores} if dataset else {}
        self._set(positive=positive, **follow)

    def _on_score(self, name: str, ticked: bool) -> None:
        others = tuple(
            score for score in self._review.source.scores if score != name and score in self._review.score_columns
        )
        self._set(scores=(*others, name) if ticked else others)

    def _on_structure(self, role: str, name: str) -> None:
        if role == "model" and (dataset := self._review.dataset):
            self.edited.emit(lambda _source: dataset.with_model(name))
            return
        if role == "gather":  # the rows are numbered anew
            self._set(gather=name, take={}, left_out=())
            return
        if role == "time":  # the horizon is asked for next
            self._set(horizons=(), censored=None)
        # For these, "" is the user's no, and `None` would be guessed again.
        guessed = ("predicted", "time", "frequency", "model", "cluster" if self._review.source.model else "")
        self._set(**{role: name if name or role in guessed else None})

    def _on_rule(self, field: str, key: str, rule: object) -> None:
        def change(source: Source) -> Source:
            rules = {**getattr(source, field), key: rule}
            if field == "label_rules":  # a rule from the command line may spell the value differently
                rules = {value: each for value, each in rules.items() if value == key or not same_label(value, key)}
            changes: dict[str, Any] = {field: {key: rule for key, rule in rules.items() if rule is not None}}
            if field == "label_rules" and rule != "positive":
                changes["positive"] = without_member(source.positive, key)
            return replace(source, **changes)

        self.edited.emit(change)


def _fold(title: str, content: QWidget) -> widgets.Fold:
    fold = widgets.Fold(title, lambda: content)
    for opened in (True, False):  # so that the content has its parent, and its place in the tab order, from the start
        fold.heading.setChecked(opened)
    return fold

"""The left panel: each open file with its truth, positive class, groups and scores."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from app import widgets
from app.panels.base import BasePanel
from app.panels.question.analyses import AnalysisButton
from app.panels.question.groups import GroupFields
from app.panels.question.menu import QUESTION_ROWS
from app.panels.question.rows import captioned
from app.panels.question.scores import ScoreList
from app.shell.theme import theme
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.data.dataset import Dataset
from roccore.data.question.cases import POSITION, likely_ids
from roccore.i18n import _
from roccore.present.text import phrases
from roccore.settings import Settings, Source

_BY_CONDITION = ("condition",)  # in the list of truths, where every other value is a name
_CLASSES_WIDTH = 224  # longer class sizes get a line each, and do not break in the middle of one


class SourceSection(QWidget):
    options_wanted = Signal(int)

    def __init__(self, session: Session, index: int) -> None:
        super().__init__()
        self._session, self._index = session, index
        self.name = widgets.ElidedLabel(role="title")
        self.analyses = AnalysisButton(session)
        self.remove = widgets.button("✕", self._on_remove, "link")
        self.remove.setAccessibleName(_("Close this file"))
        self.remove.setToolTip(widgets.tooltip(_("Close this file")))
        self.classes = widgets.label(role="muted", wrap=True)
        self.truth = widgets.Choice(_("Truth"))
        self.positive = widgets.Choice(_("Positive"))
        self.model = widgets.Choice(_("Model"))
        self.model.setToolTip(widgets.tooltip(_("A curve for each value of this column, compared on the same cases.")))
        self.case = widgets.Choice(_("Case id"))
        self.case.setToolTip(widgets.tooltip(_("What pairs a case with itself in another file, model or group.")))
        self.model.chosen.connect(self._on_model)
        self.case.chosen.connect(self._on_case)
        self.truth.chosen.connect(self._on_truth)
        self.positive.chosen.connect(self._on_positive)
        self.structure = widgets.label(role="small", wrap=True)
        self.scores = ScoreList(session, index)
        self.rows = {title: kind(session, index) for title, kind in QUESTION_ROWS.items()}
        self.groups = next(row for row in self.rows.values() if isinstance(row, GroupFields))
        self.group = self.groups.columns[0].column
        self.menu = QMenu(self)
        self.more = widgets.button(_("+ Filter, groups, follow-up …"), self._open_menu, "link")

        self._lines = {choice: QWidget() for choice in (self.truth, self.positive, self.model, self.case)}
        for choice, line in self._lines.items():
            line.setLayout(captioned(choice.accessibleName(), choice))
        lines = self._lines
        top = widgets.column(
            widgets.row(self.name, None, self.analyses, self.remove, spacing=4),
            lines[self.truth],
            lines[self.positive],
            *self.rows.values(),
            widgets.row(self.more, None),
            self.classes,
            spacing=6,
        )
        # These can appear unasked, so they are below the scores, where they push nothing from under the pointer.
        foot = widgets.column(lines[self.model], lines[self.case], self.structure, spacing=6)
        for part in (top, foot):
            part.setContentsMargins(8, 0, 8, 0)
        self.setLayout(widgets.column(top, self.scores, foot, spacing=12))

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self._index]
        source = dataset.source
        results = [each for each in analysis.results if each.key.source == self._index]
        self.name.setText(dataset.name)
        self.analyses.show_settings(analysis.settings)
        if self._index:
            self.analyses.hide()
        self.remove.setVisible(len(analysis.datasets) > 1)
        sizes = phrases.class_sizes(analysis.active if analysis.active in results else results[0])
        fits = self.classes.fontMetrics().horizontalAdvance(sizes) <= _CLASSES_WIDTH
        self.classes.setText(sizes if fits else sizes.replace(" · ", "\n"))

        self._show_truth(dataset)
        each_class = [(_("each class in turn"), None)] if len(dataset.classes) > 2 and dataset.class_scores else []
        self.positive.offer([*each_class, *((name, name) for name in dataset.classes)], source.positive)
        self._show_cases(dataset, several_files=len(analysis.datasets) > 1)
        self.structure.setText(phrases.structure(source))
        self.structure.setVisible(bool(self.structure.text()))
        for row in self.rows.values():
            row.show_analysis(analysis)
        self.scores.show_analysis(analysis)

    def _show_truth(self, dataset: Dataset) -> None:
        source = dataset.source
        is_free = dataset.layout.labels is None
        labels = dict.fromkeys([*dataset.label_candidates, *filter(None, [source.label])] if is_free else [])
        options: list[tuple[str, object]] = [(name, name) for name in labels]
        options += [
            (dataset.truth_name if source.positive_if or not is_free else _("From a condition…"), _BY_CONDITION)
        ]
        if source.truths:
            options.insert(0, (_("{count} truths").format(count=len(set(source.truths))), source.truths))
        self.truth.offer(options, source.truths or source.label or _BY_CONDITION)
        self.truth.setEnabled(is_free)
        if caption := self._lines[self.truth].findChild(widgets.ElidedLabel):
            caption.setText(_("Positive if") if source.positive_if else _("Truth"))
        self._lines[self.positive].setVisible(not source.positive_if or source.positive != "positive")

    def _open_menu(self) -> None:
        self.menu.clear()
        self.menu.addAction(_("Truth from a condition…"), self._edit_truth).setVisible(self.truth.isEnabled())
        for title, row in self.rows.items():
            self.menu.addAction(_(title), row.start).setVisible(row.is_offered())
        combine = self.scores.combine  # a long list of scores pushes it out of sight
        self.menu.addAction(_("Combine scores …"), combine.click).setVisible(not combine.isHidden())
        self.menu.addSeparator()
        self.menu.addAction(_("Columns and layout…"), self._on_options)
        self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _edit_truth(self) -> None:
        from app.dialogs.condition import ask_for_truth

        def change(settings: Settings, edit: Callable[[Source], Source]) -> Settings:
            return edits.with_source_replaced(settings, self._index, edit(settings.sources[self._index]))

        if self._session.analysis:
            dataset, session = self._session.analysis.datasets[self._index], self._session
            self._show_truth(dataset)  # the list shows the present truth until a new one is applied
            ask_for_truth(
                dataset.table, dataset.source, session.jobs, self, lambda edit: session.edit(partial(change, edit=edit))
            )

    def _show_cases(self, dataset: Dataset, *, several_files: bool) -> None:
        source = dataset.source
        models = dict.fromkeys([*filter(None, [source.model]), *dataset.group_candidates])
        self.model.offer([(_("none"), ""), *((name, name) for name in models)], source.model or "")
        ids = dict.fromkeys([*likely_ids(dataset.layout), *filter(None, [source.id])])
        options = [(_("automatic"), None), *((name, name) for name in ids if name != POSITION)]
        self.case.offer([*options, (_("position"), POSITION), (_("different cases"), "")], source.id)
        compares = several_files or source.model or source.id is not None
        for choice, applies in ((self.model, source.model is not None), (self.case, bool(compares))):
            self._lines[choice].setVisible(applies)

    def _on_model(self, column: str) -> None:
        if column != self._session.settings.sources[self._index].model and self._session.analysis:
            source = self._session.analysis.datasets[self._index].with_model(column)
            self._session.edit(partial(edits.with_source_replaced, index=self._index, source=source))

    def _on_case(self, wanted: str | None) -> None:
        self._session.edit(partial(edits.with_source, index=self._index, id=wanted))

    def _on_truth(self, label: object) -> None:
        source = self._session.settings.sources[self._index]
        if label == _BY_CONDITION:
            self._edit_truth()
        elif isinstance(label, str) and (label != source.label or source.truths):
            self._session.edit(partial(edits.with_truth, index=self._index, label=label))

    def _on_positive(self, positive: str | None) -> None:
        if positive != self._session.settings.sources[self._index].positive and self._session.analysis:
            dataset = self._session.analysis.datasets[self._index]
            self._session.edit(partial(edits.with_positive, index=self._index, dataset=dataset, positive=positive))

    def _on_remove(self) -> None:
        self._session.edit(partial(edits.without_source, index=self._index))

    def _on_options(self) -> None:
        self.options_wanted.emit(self._index)


class SourcesPanel(BasePanel):
    options_wanted = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sections: list[SourceSection] = []
        self._sections_layout = widgets.column(spacing=24)
        layout = widgets.column(self._sections_layout, None)
        layout.setContentsMargins(7, 14, 7, 10)
        self.setLayout(layout)
        theme.changed.connect(self._on_changed)

    def show_analysis(self, analysis: Analysis) -> None:
        if len(self.sections) != len(analysis.datasets):
            self.make_sections(len(analysis.datasets))
        for section in self.sections:
            section.show_analysis(analysis)

    def forget(self) -> None:
        for section in self.sections:
            section.scores.forget()

    def make_sections(self, count: int) -> None:
        self.forget()
        widgets.clear(self._sections_layout)
        self.sections = [SourceSection(self.session, index) for index in range(count)]
        for section in self.sections:
            section.options_wanted.connect(self.options_wanted)
            self._sections_layout.addWidget(section)

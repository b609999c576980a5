"""The list of a figure's panels."""

from dataclasses import replace
from string import ascii_uppercase

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QWidget

from app.widgets import Choice, button, column, label, row
from roccore.analysis import Analysis, named
from roccore.i18n import _
from roccore.options.presets import MAX_PANELS, with_panels
from roccore.present.views import VIEWS
from roccore.settings import FigureStyle, Panel

_OFFERED = ("roc", "dots", "pr", "threshold", "matrix")  # an added panel shows the first that is not there yet


class PanelFields(QWidget):
    changed = Signal(FigureStyle)

    def __init__(self) -> None:
        super().__init__()
        self._style, self._view = FigureStyle(), "roc"
        self._analysis: Analysis | None = None
        self.hint = label(_("Put several views, scores or analyses in one file, lettered A, B, C."), "muted", wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName(_("Panels"))
        self.list.setFixedHeight(104)
        self.list.currentRowChanged.connect(self._show_panel)
        self.add = button("+ " + _("Add a panel"), self._add, "link")
        self.earlier = button(_("Move up"), self._move_up, "link")
        self.remove = button(_("Remove"), self._remove, "link")
        self.view = Choice(_("View"), [(_(view.title), key) for key, view in VIEWS.items()])
        self.view.chosen.connect(lambda view: self._edit(view=view))
        self.source = Choice(_("Analysis"))
        self.source.chosen.connect(lambda name: self._edit(analysis=name, score=""))
        self.score = Choice(_("Score"))
        self.score.chosen.connect(lambda score: self._edit(score=score))
        self.title = QLineEdit(placeholderText=_("None"))
        self.title.setAccessibleName(_("The panel's title"))
        self.title.editingFinished.connect(lambda: self._edit(title=self.title.text()))
        self.columns = Choice(_("Per row"), [(_("Automatic"), 0), *((str(count), count) for count in range(1, 5))])
        self.columns.chosen.connect(
            lambda count: self.changed.emit(with_panels(self._style, self._style.panels, count))
        )
        self._fields = QWidget()
        self._form = QFormLayout(self._fields)
        self._form.setContentsMargins(0, 0, 0, 0)
        for choice in (self.view, self.source, self.score):
            self._form.addRow(choice.accessibleName(), choice)
        self._form.addRow(_("Title"), self.title)
        self._form.addRow(_("Per row"), self.columns)
        links = row(self.add, None, self.earlier, self.remove)
        self.setLayout(column(self.hint, self.list, links, self._fields, None))

    def show_style(self, analysis: Analysis, style: FigureStyle) -> None:
        self._analysis, self._style, self._view = analysis, style, analysis.settings.display.view
        names = {result.own_name: result.name for result in analysis.results}
        texts = [
            f"{letter}   " + " · ".join(filter(None, (_title(each), each.analysis, names.get(each.score, each.score))))
            for letter, each in zip(ascii_uppercase, style.panels, strict=False)
        ]
        if texts != [self.list.item(at).text() for at in range(self.list.count())]:
            place = len(texts) - 1 if len(texts) > self.list.count() else min(self.list.currentRow(), len(texts) - 1)
            self.list.clear()
            self.list.addItems(texts)
            self.list.setCurrentRow(place)
        self.hint.setVisible(not texts)
        for widget in (self.list, self.earlier, self.remove, self._fields):
            widget.setVisible(bool(texts))
        self.add.setEnabled(len(texts) < MAX_PANELS)
        self.columns.select(style.panel_columns)
        self._show_panel(self.list.currentRow())

    def _show_panel(self, place: int) -> None:
        if not (self._analysis and 0 <= place < len(self._style.panels)):
            return
        panel, settings = self._style.panels[place], self._analysis.settings
        others = dict(zip(named.names(settings), named.analyses(settings), strict=True))
        del others[named.names(settings)[settings.place]]
        scores = [(result.name, result.own_name) for result in self._analysis.results]
        if other := others.get(panel.analysis):
            scores = [(one.score_names.get(score, score), score) for one in other.sources for score in one.scores]
        self.view.select(panel.view)
        self.source.offer([(_("This analysis"), ""), *((name, name) for name in others)], panel.analysis)
        self.score.offer([(_("The active score"), ""), *scores], panel.score)
        self._form.setRowVisible(self.source, bool(others or panel.analysis))
        self._form.setRowVisible(self.score, len(scores) > 1 or bool(panel.score))
        if self.title.text() != panel.title:
            self.title.setText(panel.title)
        self.earlier.setEnabled(place > 0)

    def _set(self, panels: list[Panel]) -> None:
        self.changed.emit(with_panels(self._style, tuple(panels), self._style.panel_columns))

    def _edit(self, **changes: str) -> None:
        panels, place = list(self._style.panels), self.list.currentRow()
        if 0 <= place < len(panels):
            panels[place] = replace(panels[place], **changes)
            self._set(panels)

    def _add(self) -> None:
        """The figure so far becomes panel A."""
        panels = list(self._style.panels) or [Panel(self._view)]
        shown = {panel.view for panel in panels}
        self._set([*panels, Panel(next((view for view in _OFFERED if view not in shown), "roc"))])

    def _move_up(self) -> None:
        panels, place = list(self._style.panels), self.list.currentRow()
        panels.insert(place - 1, panels.pop(place))
        self._set(panels)
        self.list.setCurrentRow(place - 1)

    def _remove(self) -> None:
        self._set([panel for at, panel in enumerate(self._style.panels) if at != self.list.currentRow()])


def _title(panel: Panel) -> str:
    return _(VIEWS[panel.view].title) if panel.view in VIEWS else panel.view

"""Two or more thresholds, each typed or chosen by a rule, and the matrix of their zones."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from app import widgets
from app.panels.base import BasePanel
from app.plots.painting import PlotRect
from app.shell.theme import theme
from app.state.session import Session
from app.widgets.number_box import NumberBox
from roccore.analysis import Analysis, zones
from roccore.analysis.results import MOST_ZONE_THRESHOLDS, ZoneEdge
from roccore.errors import InputError
from roccore.i18n import _
from roccore.present.plot.figure import Layer, Text
from roccore.present.plot.viewport import Viewport
from roccore.present.text import numbers, phrases
from roccore.present.text.zones import short_of, zone_names
from roccore.present.views.zone_matrix import TEXT_HEIGHT, zone_matrix
from roccore.stats.operating.cutoffs import RULES, parse_rule

_CAPTION_WIDTH = 84
_LOWEST_CELL, _TALLEST_CELL = 44, 70


class EdgeEditor(QWidget):
    """One threshold."""

    entered = Signal()
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._place = 0
        self.caption = widgets.ElidedLabel(role="strong")
        self.score = widgets.ElidedLabel(role="muted")
        self.operator = widgets.label(role="strong")
        self.caption.setFixedWidth(_CAPTION_WIDTH)
        self.score.setFixedWidth(_CAPTION_WIDTH - 20)
        self.operator.setFixedWidth(14)
        self.rule = widgets.Choice(_("Rule for the threshold"), [(_(rule.name), key) for key, rule in RULES.items()])
        self.rule.setPlaceholderText(_("Set by hand"))
        self.rule.chosen.connect(self._on_rule)
        self.limit = NumberBox(_("Limit"), 0, 1, percent=True)
        self.limit.setFixedWidth(72)
        self.limit.entered.connect(self._on_limit)
        self.box = QLineEdit()
        self.box.editingFinished.connect(self._on_typed)
        self.box.returnPressed.connect(self._on_return)
        self.remove = widgets.button(_("Remove"), self._on_remove, "link")
        self.remove.setFixedWidth(72)
        self.setLayout(
            widgets.column(
                widgets.row(self.caption, self.rule, self.limit, spacing=6),
                widgets.row(self.score, self.operator, self.box, self.remove, spacing=6),
                spacing=3,
            )
        )

    def show_edge(self, edge: ZoneEdge, name: str, operator: str) -> None:
        self._place = edge.place
        self.caption.setText(name)
        self.score.setText(edge.at.result.score_name)
        self.operator.setText(operator)
        self.box.setAccessibleName(name)
        self.box.setText(edge.at.threshold_text)
        self.box.setCursorPosition(0)
        key, limit = parse_rule(edge.choice.rule) if edge.choice else (None, None)
        self.rule.select(key)
        self.limit.setVisible(limit is not None and limit <= 1)  # the box holds no number of rows
        self.limit.show_number(limit or 0)

    def _on_rule(self, key: str) -> None:
        self._choose(key if RULES[key].limit is None else f"{key}={RULES[key].limit}")

    def _on_limit(self, limit: float) -> None:
        self._choose(f"{self.rule.value}={limit}")

    def _choose(self, rule: str) -> None:
        if analysis := self._session.analysis:
            self._session.edit(partial(zones.with_edge, key=analysis.active.key, place=self._place, text=rule))

    def _on_typed(self) -> None:
        analysis = self._session.analysis
        if not (analysis and self.box.isModified()):
            return
        self.box.setModified(False)
        try:
            threshold = analysis.active.at(self.box.text()).threshold
        except InputError as error:
            self.refused.emit(str(error))
            return
        self._session.edit(partial(zones.moved, analysis.active, self._place, threshold=threshold, typed=True))

    def _on_return(self) -> None:
        self._on_typed()
        self.entered.emit()

    def _on_remove(self) -> None:
        if analysis := self._session.analysis:
            self._session.edit(partial(zones.without_edge, analysis, self._place))


class ZoneMatrix(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName(_("Zones"))
        self.setMinimumHeight(round(TEXT_HEIGHT) + 2 * _LOWEST_CELL)
        self.setMaximumHeight(round(TEXT_HEIGHT) + 2 * _TALLEST_CELL)

    @property
    def layers(self) -> list[Layer]:
        analysis = self._session.analysis
        if not (analysis and analysis.zones_of(analysis.active)):
            return []
        return zone_matrix(analysis, theme.palette, self.width(), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height, layers = self.width(), self.height(), self.layers
        self.setAccessibleDescription(", ".join(layer.text for layer in layers if isinstance(layer, Text)))
        viewport = Viewport((0, width), (0, height), width, height, self.devicePixelRatioF())
        with QPainter(self) as painter:
            PlotRect(viewport, 0, 0).paint(painter, layers)


class ZonesPanel(BasePanel):
    entered = Signal()
    table_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editors: list[EdgeEditor] = []
        self._editors_layout = widgets.column()
        self.add = widgets.button(_("+ Another threshold"), session.add_threshold, "link")
        self.intervals = widgets.button(_("Intervals …"), self.table_wanted.emit, "link")
        self.matrix = ZoneMatrix(session)
        self.note = widgets.label(role="small", wrap=True)
        layout = widgets.column(
            self._editors_layout, self.matrix, self.note, widgets.row(self.intervals, None, self.add), None
        )
        layout.setStretchFactor(self.matrix, 100)
        self.setLayout(layout)

    def show_point(self, analysis: Analysis) -> None:
        active = analysis.active
        edges = analysis.zone_edges(active)
        names = zone_names(len(edges) + 1)
        while len(self.editors) < len(edges):
            self.editors.append(editor := EdgeEditor(self.session))
            editor.entered.connect(self.entered)
            editor.refused.connect(self._refuse)
            self._editors_layout.addWidget(editor)
        for index, editor in enumerate(self.editors):
            editor.setVisible(index < len(edges))
            if index < len(edges):  # the first closes the lowest zone, and each other opens the zone above it
                name, operator = (names[index + 1], active.operator) if index else (names[0], short_of(active))
                editor.show_edge(edges[index], name, operator)
        self.add.setVisible(len(edges) < MOST_ZONE_THRESHOLDS)
        notes = [phrases.estimated_counts(active)]
        if (prevalence := analysis.settings.costs.prevalence) is not None:
            text = _("Post-test probabilities are for a prevalence of {share}.")
            notes.append(text.format(share=numbers.level(prevalence)))
        self._show_note(" ".join(notes).strip())
        self.matrix.update()

    def _show_note(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))

    def _refuse(self, reason: str) -> None:
        if self.session.analysis:
            self.show_point(self.session.analysis)
        self._show_note(reason)

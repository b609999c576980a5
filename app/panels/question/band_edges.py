"""A pop-up with a box and a slider for each edge between bands. The groups follow each change."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QSlider, QWidget

from app import widgets
from app.widgets.number_box import NumberBox
from roccore.data.dataset import Dataset
from roccore.data.question.bands import parse_edges, quartile_edges
from roccore.data.table.categories import number_text
from roccore.i18n import _

_LARGEST = 1e18
_MOST_EDGES = 12


class BandEdges(QFrame):
    changed = Signal(tuple)  # the edges, as `Source.bins` holds them

    def __init__(self, parent: QWidget, dataset: Dataset, column: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        numbers = dataset.table.head[column].numbers
        quartiles = parse_edges(() if numbers is None else quartile_edges(numbers, None)) or [0]
        spread = quartiles[-1] - quartiles[0] or 1
        step = 10.0 ** math.floor(math.log10(spread / 4))
        self._step = max(1.0, step) if dataset.layout.roles.profiles[column].whole else step
        finite = np.zeros(1) if numbers is None else numbers[np.isfinite(numbers)]
        ends = np.quantile(finite.astype(float), [0.005, 0.995]) if len(finite) else np.zeros(2)
        low, high = np.clip(ends / self._step, -1e9, 1e9)
        self._steps = math.floor(low), math.ceil(high)  # the sliders' range, without the outliers
        self._edges = parse_edges(dataset.bins.get(column, ())) or quartiles
        self.boxes: list[NumberBox] = []
        self.sliders: list[QSlider] = []
        self._rows = widgets.column(spacing=4)
        self.add = widgets.button(_("Add an edge"), self._on_add, "link")
        title = widgets.label(_("A new band of “{column}” starts at").format(column=column))
        layout = widgets.column(title, self._rows, widgets.row(self.add, None, widgets.button(_("Done"), self.close)))
        layout.setContentsMargins(12, 10, 12, 10)
        self.setLayout(layout)
        self._show_edges()

    def open_below(self, anchor: QWidget) -> None:
        self.move(anchor.mapToGlobal(QPoint(0, anchor.height())))
        self.show()
        self.boxes[0].setFocus()
        self._announce()

    def _show_edges(self) -> None:
        widgets.clear(self._rows)
        self.boxes, self.sliders = [], []
        for place, edge in enumerate(self._edges):
            box = NumberBox(_("Edge {number}").format(number=place + 1), -_LARGEST, _LARGEST)
            box.setSingleStep(self._step)
            box.show_number(edge)
            box.entered.connect(partial(self._on_edge, place))
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setTracking(False)  # the groups change when it is let go
            slider.setAccessibleName(box.accessibleName())
            slider.setMinimumWidth(150)
            slider.setRange(*self._steps)
            slider.setValue(self._in_steps(edge))
            slider.sliderMoved.connect(lambda steps, box=box: box.show_number(self._at(steps)))
            slider.valueChanged.connect(lambda steps, place=place: self._on_edge(place, self._at(steps)))
            self.sliders.append(slider)
            remove = widgets.button("✕", partial(self._on_remove, place), "link")
            remove.setAccessibleName(_("Remove this edge"))
            remove.setEnabled(len(self._edges) > 1)
            row = QWidget()
            row.setLayout(widgets.row(box, slider, remove))
            self._rows.addWidget(row)
            self.boxes.append(box)
        self.add.setEnabled(len(self._edges) < _MOST_EDGES)
        self.adjustSize()

    def _at(self, steps: int) -> float:
        return float(f"{steps * self._step:.12g}")

    def _in_steps(self, edge: float) -> int:
        return round(min(max(edge / self._step, self._steps[0]), self._steps[1]))

    def _on_edge(self, place: int, edge: float) -> None:
        self._edges[place] = edge
        self.boxes[place].show_number(edge)
        with QSignalBlocker(self.sliders[place]):
            self.sliders[place].setValue(self._in_steps(edge))
        self._announce()

    def _on_add(self) -> None:
        edges = sorted(set(self._edges))
        gap = edges[-1] - edges[-2] if len(edges) > 1 else 10 * self._step
        self._edges = [*edges, float(f"{edges[-1] + gap:.12g}")]
        self._show_edges()
        self._announce()

    def _on_remove(self, place: int) -> None:
        del self._edges[place]
        self._show_edges()
        self._announce()

    def _announce(self) -> None:
        self.changed.emit(tuple(number_text(float(edge)) for edge in sorted(set(self._edges))))

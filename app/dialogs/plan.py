"""Plan a study: the rows that it needs, with no file."""

from dataclasses import fields

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from app import widgets
from app.plots.frame import paint_frame
from app.plots.painting import PlotRect
from app.shell.theme import theme
from app.widgets.number_box import NumberBox
from roccore.errors import InputError
from roccore.i18n import N_, _
from roccore.present.planning import AIMS, INPUTS, AnyPlan, Input, answer, paragraph, plan_figure
from roccore.present.plot.viewport import Viewport
from roccore.stats.inference.planning import PLANS, AucPlan

_LEFT, _TOP, _RIGHT, _BOTTOM = 66, 14, 22, 50  # around the plot
_EXPECTED = {"auc": Input(N_("Expected AUC")), "rate": Input(N_("Expected rate"), True)}
_STEPS = {"correlation": 0.1, "negatives_per_positive": 1.0}


class PlanPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plan: AnyPlan | None = None
        self.setMinimumSize(420, 280)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plan is None:
            return
        width, height = self.width() - _LEFT - _RIGHT, self.height() - _TOP - _BOTTOM
        figure = plan_figure(self.plan, theme.palette, width, height)
        viewport = Viewport((0, figure.x.high), (0, figure.y.high), width, height, self.devicePixelRatioF())
        plot_rect = PlotRect(viewport, _LEFT, _TOP)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.palette.paper))
            paint_frame(painter, plot_rect, figure, theme.palette, QRectF(self.rect()))
            plot_rect.paint(painter, figure.layers)


class PlanDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Plan a study"))
        self.aim = widgets.Choice(_("Aim"), [(_(name), key) for key, name in AIMS.items()], "auc")
        self.aim.setMinimumContentsLength(30)
        self.aim.chosen.connect(self._on_aim)
        self._form = QFormLayout()
        self._in_use: dict[str, NumberBox] = {}  # by the plan's fields
        self.boxes: dict[str, NumberBox] = {}
        for key, each in (_EXPECTED | {key: each for key, each in INPUTS.items() if key != "expected"}).items():
            low, high = -1 if key == "correlation" else 0, 1e6 if key == "negatives_per_positive" else 1
            box = self.boxes[key] = NumberBox(_(each.name), low, high, percent=each.is_percent)
            box.setSingleStep(1 if each.is_percent else _STEPS.get(key, 0.01))
            box.entered.connect(self._update)
            self._form.addRow(_(each.name), box)
        self.problem = widgets.label(role="strong", wrap=True)
        self.answer = widgets.label(role="title")
        self.plot = PlanPlot()
        self.text = widgets.label(role="muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.copy = widgets.button(_("Copy the text"), lambda: QGuiApplication.clipboard().setText(self.text.text()))
        result = widgets.column(self.answer, self.plot, self.text)
        result.setStretchFactor(self.plot, 1)
        body = widgets.row(widgets.column(self.aim, self._form, self.problem, None, spacing=12), result, spacing=20)
        body.setStretch(1, 1)
        layout = widgets.column(body, widgets.row(None, self.copy, widgets.button(_("Close"), self.reject)))
        layout.setContentsMargins(16, 16, 16, 14)
        self.setLayout(layout)
        self.resize(860, 500)
        self._on_aim("auc")

    def _on_aim(self, aim: str) -> None:
        usual = PLANS[aim]()
        self._in_use = {
            each.name: self.boxes.get(each.name) or self.boxes["auc" if isinstance(usual, AucPlan) else "rate"]
            for each in fields(usual)
        }
        for box in self.boxes.values():
            self._form.setRowVisible(box, box in self._in_use.values())
        for key, box in self._in_use.items():
            box.show_number(getattr(usual, key))
        self._update()

    def _update(self) -> None:
        """Bad input keeps the last good plan, greyed out."""
        kind, problem = PLANS[str(self.aim.value)], ""
        try:
            plan = kind(**{key: box.number for key, box in self._in_use.items()})
            self.answer.setText(answer(plan))
            self.text.setText(paragraph(plan))
            self.plot.plan = plan
            self.plot.setAccessibleName(self.answer.text())
            self.plot.update()
        except InputError as error:
            problem = str(error)
        self.problem.setText(problem)
        for part in (self.answer, self.text, self.copy):
            part.setEnabled(not problem)

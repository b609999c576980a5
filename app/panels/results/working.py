"""For someone learning what an ROC curve is: the scores in order, the formulas filled in, and a sweep."""

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app import widgets
from app.panels.base import BasePanel
from app.shell.theme import theme
from app.state.session import Session
from roccore.analysis import Analysis
from roccore.i18n import _
from roccore.present.sections import working
from roccore.present.sections.working import Rung
from roccore.stats.core.measures import MEASURES

_ROW = 20
_LINE = 22
_SLOWEST_STEP_MS = 900
_SWEEP_MS = 9000
_MOST_STEPS = 200


class ScoreList(QWidget):
    """Scores from highest to lowest, each marked with its cell, and a line at the threshold."""

    def __init__(self) -> None:
        super().__init__()
        self.above: list[Rung] = []
        self.below: list[Rung] = []
        self._condition = ""
        self.setAccessibleName(_("The scores in descending order"))

    def show_point(self, analysis: Analysis) -> None:
        self.above, self.below = working.ladder(analysis.operating)
        self._condition = analysis.operating.condition
        lines = [*map(str, self.above), self._condition, *map(str, self.below)]
        self.setAccessibleDescription("\n".join(lines))
        self.setFixedHeight(self.sizeHint().height())
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(240, _ROW * (len(self.above) + len(self.below)) + _LINE)

    def paintEvent(self, event: QPaintEvent) -> None:
        line_top = _ROW * len(self.above)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, rung in enumerate([*self.above, *self.below]):
                self._draw(painter, rung, _ROW * index + (_LINE if index >= len(self.above) else 0))
            metrics = painter.fontMetrics()
            text = metrics.elidedText(self._condition, Qt.TextElideMode.ElideMiddle, self.width() - 60)
            middle = line_top + _LINE // 2
            painter.setPen(QPen(QColor(theme.palette.ink), 2))
            painter.drawLine(0, middle, self.width() - metrics.horizontalAdvance(text) - 8, middle)
            self._draw_text(painter, QRectF(0, line_top, self.width(), _LINE), text, Qt.AlignmentFlag.AlignRight)

    def _draw(self, painter: QPainter, rung: Rung, top: int) -> None:
        palette, width = theme.palette, self.width()
        painter.setPen(QColor(palette.ink if rung.score else palette.muted))
        self._draw_text(painter, QRectF(0, top, width * 0.46, _ROW), rung.score or "⋮", Qt.AlignmentFlag.AlignRight)
        left = width * 0.46 + 12
        room = (width - left) / 2
        for index, (cell, text) in enumerate(rung.marks):
            size = min(room - 3, max(34, painter.fontMetrics().horizontalAdvance(text) + 12))
            chip = QRectF(left + index * room, top + 1, size, _ROW - 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette.cells[cell]))
            painter.drawRoundedRect(chip, 4, 4)
            painter.setPen(QColor(palette.on_cells[cell]))
            self._draw_text(painter, chip, text, Qt.AlignmentFlag.AlignHCenter)

    @staticmethod
    def _draw_text(painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag) -> None:
        fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, fitted)


class WorkingPanel(BasePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.play = widgets.button("", self._toggle)
        self.scores = ScoreList()
        self.formulas = [widgets.label(wrap=True) for _measure in working.WORKED]
        for formula in self.formulas:
            formula.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.own_prevalence = widgets.label(
            _("These formulas are at the data's own prevalence, not the one you set."), "small", wrap=True
        )
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self._share = 0.0
        self._stepping = False
        self.scores.setFixedWidth(300)
        formulas = widgets.column(widgets.row(self.play, None), *self.formulas, self.own_prevalence, None, spacing=6)
        layout = widgets.row(widgets.column(self.scores, None), formulas, spacing=32)
        layout.setStretch(1, 1)
        self.setLayout(widgets.page(layout))
        session.settled.connect(self._stop)
        self._update_button()

    def show_analysis(self, analysis: Analysis) -> None:
        self.own_prevalence.setVisible(analysis.settings.costs.prevalence is not None)

    def show_point(self, analysis: Analysis) -> None:
        if not self._stepping:
            self._stop()  # the user moved the marker
        self.scores.show_point(analysis)
        for label, key in zip(self.formulas, working.WORKED, strict=True):
            label.setText(" ".join(working.formula(key, analysis.point)))
            label.setToolTip(widgets.tooltip(_(MEASURES[key].explanation)))

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def _toggle(self) -> None:
        if self._timer.isActive() or not self.session.analysis:
            self._stop()
            return
        curve = self.session.analysis.active.curve
        steps = min(_MOST_STEPS, len(curve.few_points) - 1) if curve.few_points else _MOST_STEPS
        self._share = 0 if steps < _MOST_STEPS else 1 / _MOST_STEPS
        self.session.begin_drag()
        self.session.tracing.emit(True)
        self._move(curve.strictest.threshold)
        self._timer.start(min(_SLOWEST_STEP_MS, _SWEEP_MS // steps))
        self._update_button()

    def _advance(self) -> None:
        analysis = self.session.analysis
        if analysis is None or analysis.point.fn + analysis.point.tn == 0:
            self._stop()
            return
        curve, here = analysis.active.curve, analysis.point.threshold
        self._move((curve.jump(here, self._share) if self._share else curve.step(here, 1)).threshold)

    def _move(self, threshold: float) -> None:
        self._stepping = True
        self.session.move_to(threshold)
        self._stepping = False

    def _stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._update_button()
            self.session.tracing.emit(False)
            self.session.end_drag()

    def _update_button(self) -> None:
        self.play.setText("■  " + _("Stop") if self._timer.isActive() else "▶  " + _("Trace the curve"))

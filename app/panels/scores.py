"""The list of a source's scores: which are drawn, which is active, and which way each runs."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QWidget

from app import widgets
from app.session import Session
from app.theme import theme
from roccore.analysis import Analysis, edits
from roccore.errors import InputError
from roccore.i18n import _
from roccore.present import numbers
from roccore.present.views import score_colour
from roccore.settings import ScoreKey

_LISTED_AT_FIRST = 12


class Swatch(QAbstractButton):
    """A check box that is filled with its curve's colour."""

    def __init__(self) -> None:
        super().__init__()
        self.colour = ""
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(QSize(22, 22))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(QColor(theme.palette.accent))
                painter.drawRoundedRect(QRectF(1.5, 1.5, 19, 19), 4, 4)
            painter.setPen(QPen(QColor(self.colour or theme.palette.muted), 1))
            painter.setBrush(QColor(self.colour or theme.palette.paper))
            painter.drawRoundedRect(QRectF(4.5, 4.5, 13, 13), 2, 2)


class ScoreRow(QFrame):
    def __init__(self, session: Session, key: ScoreKey) -> None:
        super().__init__()
        self._session, self.key = session, key
        self.setProperty("role", "score")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(key.score)
        self.setAccessibleDescription(_("Press Space to make this the active score."))
        self.swatch = Swatch()
        self.swatch.setAccessibleName(_("Draw {score}").format(score=key.score))
        self.swatch.setToolTip(widgets.tooltip(_("Show or hide this curve")))
        self.swatch.clicked.connect(self._on_swatch)
        self.name = widgets.ElidedLabel(key.score)
        self.auc = widgets.label()
        self.direction = widgets.button("", self._flip, "link")
        self.direction.setProperty("quiet", True)
        self.direction.setToolTip(widgets.tooltip(_("Click to turn the direction round")))
        self.missing = widgets.ElidedLabel(role="small")
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 4, 8, 5)
        grid.setHorizontalSpacing(5)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.swatch, 0, 0)
        grid.addWidget(self.name, 0, 1)
        grid.addWidget(self.auc, 0, 2)
        grid.addLayout(widgets.row(self.direction, self.missing, None, spacing=2), 1, 1, 1, 2)
        grid.setColumnStretch(1, 1)

    def show_analysis(self, analysis: Analysis) -> None:
        result = next((each for each in analysis.results if each.key == self.key), None)
        higher = analysis.settings.sources[self.key.source].direction_of(self.key.score) == "higher"
        self.direction.setText((_("higher is positive") if higher else _("lower is positive")) + " ⇅")
        self.swatch.setChecked(result is not None)
        self.swatch.colour = score_colour(analysis, self.key, theme.palette) if result else ""
        self.swatch.update()
        self.show_figures(*((result.curve.auc, result.sample.account.left_out) if result else (None, 0)))
        active = self.key == analysis.active.key
        widgets.restyle(self, active=active)
        widgets.restyle(self.name, role="strong" if active else "")

    def show_figures(self, auc: float | None, left_out: int) -> None:
        self.auc.setText("" if auc is None else numbers.rate(auc))
        self.missing.setText(_("· {count} left out").format(count=numbers.count(left_out)) if left_out else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._activate()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self._activate()
        else:
            super().keyPressEvent(event)

    def _activate(self) -> None:
        self._session.edit(partial(edits.activated, key=self.key))

    def _flip(self) -> None:
        self._session.edit(partial(edits.flipped, key=self.key))

    def _on_swatch(self, checked: bool) -> None:
        self._session.edit(partial(edits.shown, key=self.key, show=checked))


class ScoreList(QWidget):
    def __init__(self, session: Session, source: int) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._job = f"other scores {source}"
        self._list_all = False
        self.rows: dict[str, ScoreRow] = {}
        self._rows_layout = widgets.column(spacing=2)
        self._more = widgets.button("", self._show_all, "link")
        heading = widgets.row(widgets.label(_("Scores"), "strong"), None, widgets.label(_("AUC"), "muted"))
        heading.setContentsMargins(8, 0, 8, 0)
        self.setLayout(widgets.column(heading, self._rows_layout, self._more, spacing=6))

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self._source]
        names = [
            name
            for index, name in enumerate(dataset.score_candidates)
            if self._list_all or index < _LISTED_AT_FIRST or name in dataset.source.scores
        ]
        if set(names) != set(self.rows):
            widgets.clear(self._rows_layout)
            self.rows = {name: ScoreRow(self._session, ScoreKey(self._source, name)) for name in names}
            for row in self.rows.values():
                self._rows_layout.addWidget(row)
        for row in self.rows.values():
            row.show_analysis(analysis)
        unlisted = len(dataset.score_candidates) - len(names)
        self._more.setText(_("Show {count} more").format(count=unlisted))
        self._more.setVisible(unlisted > 0)
        self._measure([name for name in names if name not in dataset.source.scores])

    def forget(self) -> None:
        self._session.jobs.cancel(self._job)

    def _measure(self, names: list[str]) -> None:
        """Fill in the AUCs of the scores that are not drawn, one after another."""
        self.forget()
        analysis, analyzer = self._session.analysis, self._session.analyzer
        if not (names and analysis):
            return
        dataset, name = analysis.datasets[self._source], names[0]

        def show(figures: tuple[float | None, int]) -> None:
            self.rows[name].show_figures(*figures)
            self._measure(names[1:])

        def skip(_error: InputError) -> None:
            self._measure(names[1:])  # the message comes if the user picks this score

        self._session.jobs.submit(self._job, lambda: analyzer.glance(dataset, name), show, skip)

    def _show_all(self) -> None:
        self._list_all = True
        if self._session.analysis:
            self.show_analysis(self._session.analysis)

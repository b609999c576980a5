"""The list of a source's scores: which are drawn, which is active, and which way each runs."""

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QFrame, QGridLayout, QLineEdit, QScrollBar, QWidget

from app import widgets
from app.shell.theme import theme
from app.state.session import Session
from roccore.analysis import Analysis, edits
from roccore.analysis.recalibrating import without_recalibration
from roccore.analysis.score_names import given_name
from roccore.data.question.combined_scores import why_not_combine
from roccore.data.table.column_names import listed
from roccore.errors import InputError
from roccore.i18n import _
from roccore.present.text import numbers
from roccore.present.views import score_colour
from roccore.settings import ScoreKey, Source

_LISTED_AT_FIRST = 12
_LISTED_WHOLE = 24  # a longer list scrolls by itself, and has widgets only for the rows in sight
_IN_SIGHT = 8
_WHEEL_STEP = 40  # three rows a notch


def _ask_to_combine(parent: QWidget, session: Session, source: int, editing: str | None = None) -> None:
    from app.dialogs.combine import CombineDialog

    if session.analysis:
        widgets.ask(CombineDialog(session, source, editing, parent.window()))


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
        self.setAccessibleDescription(_("Press Space to make this the active score."))
        self.swatch = Swatch()
        self.swatch.setToolTip(widgets.tooltip(_("Show or hide this curve")))
        self.swatch.clicked.connect(self._on_swatch)
        self.name = widgets.ElidedLabel()
        self.rename = widgets.button("✎", self._rename, "link")
        self.rename.setProperty("quiet", True)
        self.rename.setAccessibleName(_("Name and unit"))
        self.rename.setToolTip(widgets.tooltip(_("Rename this score, and give it a unit")))
        self.auc = widgets.label()
        self.direction = widgets.button("", self._on_caption, "link")
        self.direction.setProperty("quiet", True)
        self.missing = widgets.ElidedLabel(role="small")
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 4, 8, 5)
        grid.setHorizontalSpacing(5)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.swatch, 0, 0)
        grid.addLayout(widgets.row(self.name, self.rename, None, spacing=2), 0, 1)
        grid.addWidget(self.auc, 0, 2)
        self._captions = widgets.row(self.direction, self.missing, None, spacing=2)
        grid.addLayout(self._captions, 1, 1, 1, 2)
        grid.setColumnStretch(1, 1)

    def show_score(self, analysis: Analysis, key: ScoreKey) -> None:
        self.key = key
        dataset = analysis.datasets[key.source]
        own = dataset.without_horizon(key.score)
        name = (given_name(dataset, key.score) or own) + key.score.removeprefix(own)
        self.name.setText(name)
        self.setAccessibleName(name)
        self.swatch.setAccessibleName(_("Draw {score}").format(score=name))
        result = next((each for each in analysis.results if each.key == self.key), None)
        self._show_caption(analysis.settings.sources[key.source])
        self.swatch.setChecked(result is not None)
        self.swatch.colour = score_colour(analysis, self.key, theme.palette) if result else ""
        self.swatch.update()
        self.show_figures(*((result.curve.auc, result.sample.account.lost) if result else (None, 0)))
        active = self.key == analysis.active.key
        self.rename.setVisible(active)
        widgets.restyle(self, active=active)
        widgets.restyle(self.name, role="strong" if active else "")

    def _show_caption(self, source: Source) -> None:
        if columns := source.combinations.get(self.key.score):
            text = _("{count} combined, cross-validated").format(count=len(columns))
            hint = _("Click to change or remove this combination of {columns}").format(columns=listed(columns))
        elif self.key.score in source.recalibrations:
            text, hint = _("recalibrated, out of fold") + " ×", _("Click to remove this score")
        else:
            higher = source.direction_of(self.key.score) == "higher"
            text = (_("higher is positive") if higher else _("lower is positive")) + " ⇅"
            hint = _("Click to turn the direction round")
        # A fitted score's caption fills its line, so the rows left out go on another.
        is_fitted = self.key.score in source.combinations or self.key.score in source.recalibrations
        self._captions.setDirection(QBoxLayout.Direction.TopToBottom if is_fitted else QBoxLayout.Direction.LeftToRight)
        self.direction.setText(text)
        self.direction.setToolTip(widgets.tooltip(hint))

    def show_figures(self, auc: float | None, left_out: int) -> None:
        self.auc.setText("" if auc is None else numbers.rate(auc))
        self.missing.brief = _("· {count} out").format(count=numbers.count(left_out))
        text = _("· {count} left out").format(count=numbers.count(left_out)) if left_out else ""
        is_below = self._captions.direction() == QBoxLayout.Direction.TopToBottom
        self.missing.setText(text.removeprefix("· ") if is_below else text)
        self.missing.setContentsMargins(2 * is_below, 0, 0, 0)
        self.missing.setVisible(left_out > 0)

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

    def _rename(self) -> None:
        from app.dialogs.rename_score import RenameScoreDialog

        if self._session.analysis:
            widgets.ask(RenameScoreDialog(self._session, self.key, self.window()))

    def _on_caption(self) -> None:
        if self.key.score in self._session.settings.sources[self.key.source].combinations:
            _ask_to_combine(self, self._session, self.key.source, self.key.score)
        elif self.key.score in self._session.settings.sources[self.key.source].recalibrations:
            self._session.edit(partial(without_recalibration, key=self.key))
        else:
            self._session.edit(partial(edits.flipped, key=self.key))

    def _on_swatch(self, checked: bool) -> None:
        self._session.edit(partial(edits.shown, key=self.key, show=checked))


class ScoreList(QWidget):
    def __init__(self, session: Session, source: int) -> None:
        super().__init__()
        self._session, self._source = session, source
        self._job = f"other scores {source}"
        self._list_all = False
        self._names: list[str] = []
        self._wheel = 0
        self.rows: dict[str, ScoreRow] = {}  # those in sight
        self._rows_layout = widgets.column(spacing=2)
        self.search = QLineEdit(placeholderText=_("Find a score"))
        self.search.setAccessibleName(_("Find a score"))
        self.search.textChanged.connect(self._list_from_top)
        self.bar = QScrollBar()
        self.bar.setPageStep(_IN_SIGHT)
        self.bar.setAccessibleName(_("Scores"))
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.valueChanged.connect(self._show_rows)
        self.more = widgets.button("", self._show_all, "link")
        self.combine = widgets.button("+ " + _("Combine scores …"), self._combine, "link")
        footer = widgets.row(self.combine, None)
        footer.setContentsMargins(8, 0, 8, 0)
        heading = widgets.row(widgets.label(_("Scores"), "strong"), None, widgets.label(_("AUC"), "muted"))
        heading.setContentsMargins(8, 0, 8, 0)
        rows = widgets.row(self._rows_layout, self.bar, spacing=0)
        self.setLayout(widgets.column(heading, self.search, rows, self.more, footer, spacing=6))
        session.opened.connect(self._start_afresh)

    def show_analysis(self, analysis: Analysis) -> None:
        dataset = analysis.datasets[self._source]
        drawn = set(dataset.source.scores)
        candidates = sorted(dataset.score_candidates, key=lambda name: name not in dataset.source.combinations)
        names = [
            name for index, name in enumerate(candidates) if self._list_all or index < _LISTED_AT_FIRST or name in drawn
        ]
        unlisted, scrolls = len(dataset.score_candidates) - len(names), len(names) > _LISTED_WHOLE
        self.more.setText(_("Show {count} more").format(count=numbers.count(unlisted)))
        self.more.setVisible(unlisted > 0)
        self.search.setVisible(scrolls)
        self.search.setClearButtonEnabled(scrolls)  # only now, as its icon takes Qt 50 ms to find
        has_columns = len({*dataset.score_candidates, *dataset.group_candidates}) > 1
        self.combine.setVisible(has_columns and not dataset.is_multiclass and not why_not_combine(dataset.source))
        wanted = self.search.text().strip().casefold() if scrolls else ""
        given = dataset.source.score_names
        found = (name for name in names if wanted in f"{name}\n{given.get(name, '')}".casefold())
        self._names = list(found) if wanted else names
        with QSignalBlocker(self.bar):
            self.bar.setMaximum(max(0, len(self._names) - _IN_SIGHT) if scrolls else 0)
        self.bar.setVisible(self.bar.maximum() > 0)
        self._show_rows()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, before = event.angleDelta().y(), self.bar.value()
        if before == (self.bar.maximum() if turn < 0 else 0):
            event.ignore()  # the panel scrolls on
            return
        rows, self._wheel = divmod(self._wheel - turn, _WHEEL_STEP)
        self.bar.setValue(before + rows)

    def _show_rows(self) -> None:
        analysis = self._session.analysis
        if analysis is None:
            return
        first = self.bar.value()
        names = self._names[first : first + _IN_SIGHT] if self.bar.maximum() else self._names
        rows = list(self.rows.values())
        for name in names[len(rows) :]:
            rows.append(ScoreRow(self._session, ScoreKey(self._source, name)))
            self._rows_layout.addWidget(rows[-1])
        for row in rows[len(names) :]:
            row.hide()
            row.deleteLater()
        self.rows = dict(zip(names, rows, strict=False))
        for name, row in self.rows.items():
            row.show_score(analysis, ScoreKey(self._source, name))
        drawn = analysis.datasets[self._source].source.scores
        self._measure([name for name in names if name not in drawn])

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

        self._session.jobs.submit(self._job, lambda: analyzer.hidden_auc(dataset, name), show, skip)

    def _combine(self) -> None:
        _ask_to_combine(self, self._session, self._source)

    def _show_all(self) -> None:
        self._list_all = True
        self._list_from_top()

    def _start_afresh(self) -> None:
        if self._list_all or self.search.text() or self.bar.value():
            self._list_all = False
            with QSignalBlocker(self.search):
                self.search.clear()
            self._list_from_top()

    def _list_from_top(self) -> None:
        with QSignalBlocker(self.bar):
            self.bar.setValue(0)
        analysis = self._session.analysis
        if analysis and self._source < len(analysis.datasets):
            self.show_analysis(analysis)

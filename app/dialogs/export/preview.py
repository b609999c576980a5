"""The exported figure as a sheet of paper, and its way to the clipboard."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.shell.theme import theme
from app.state.session import Session
from roccore.analysis import Analysis
from roccore.errors import InputError
from roccore.i18n import _
from roccore.settings import FigureStyle

_BORDER = 14


def rendered_png(analysis: Analysis, dpi: float | None = None) -> tuple[bytes, tuple[str, ...], str]:
    """For a job: the image, its warnings, and the reason if the view has nothing to show."""
    from roccore.export.figure.render import render

    rendered = render(analysis, "png", dpi=dpi)
    return rendered.data, rendered.warnings, rendered.figure.message


def copy_figure(
    session: Session,
    copied: Callable[[str], object] | None = None,
    failed: Callable[[InputError], object] | None = None,
    *,
    analysis: Analysis | None = None,
    job: str = "copy figure",
) -> None:
    """Put the figure on the clipboard as it would be exported. `copied` gets a line for the status bar."""
    chosen = analysis or session.analysis
    if chosen is None:
        return

    def draw() -> tuple[QImage, tuple[str, ...]]:
        png, warnings, refusal = rendered_png(chosen)
        if refusal:
            raise InputError(refusal)
        return QImage.fromData(png), warnings  # a plain value, safe on any thread, and slow to unpack

    def place(result: tuple[QImage, tuple[str, ...]]) -> None:
        QGuiApplication.clipboard().setImage(result[0])
        if copied:
            copied(" ".join((_("Copied the figure."), *result[1])))

    session.jobs.submit(job, draw, place, failed, foreground=True)


class PaperPreview(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._waiting = _("Drawing…")
        self.setAccessibleName(_("Preview of the figure"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(280, 200)

    def dpi_for(self, style: FigureStyle) -> float:
        """The resolution at which the figure just fills this widget."""
        room = self._room().size() * self.devicePixelRatioF()
        return 25.4 * min(room.width() / style.width_mm, room.height() / style.height_mm)

    def show_png(self, png: bytes | None) -> None:
        self.image, self._waiting = QImage.fromData(png) if png else None, ""
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.palette.border))
            painter.drawRoundedRect(self.rect(), 6, 6)
            if self.image is None:
                painter.setPen(QColor(theme.palette.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._waiting)
                return
            sheet = QRectF()
            sheet.setSize(QSizeF(self.image.size()).scaled(self._room().size(), Qt.AspectRatioMode.KeepAspectRatio))
            sheet.moveCenter(self._room().center())
            painter.drawImage(QRectF(sheet.toRect()), self.image)

    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_BORDER, _BORDER, -_BORDER, -_BORDER)

"""The pictures of the row list. Each is read on a worker, when it first comes on screen."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPen, QPixmap

from app.shell.theme import theme
from app.state.jobs import Jobs
from roccore.data.images import Picture, thumbnail
from roccore.tasks import checkpoint

SMALL = 44  # pixels, in the list
_READ_SIZE = 256
_KEPT = 200
_AT_ONCE = 60  # the latest requests; earlier ones have scrolled out of sight
_JOB = "row pictures"


class Thumbnails(QObject):
    loaded = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self._jobs, self._folder = jobs, Path()
        self._known: dict[str, QImage | str] = {}  # the least recently used first
        self._wanted: list[str] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._load)

    def start_in(self, folder: Path) -> None:
        self._jobs.cancel(_JOB)
        self._folder, self._known, self._wanted = folder, {}, []

    def found(self, text: str) -> QImage | str | None:
        """The picture, or why there is none; None until it has been read."""
        if text in self._known:
            self._known[text] = self._known.pop(text)
        elif text not in self._wanted:
            self._wanted = [*self._wanted, text][-_AT_ONCE:]
            self._timer.start()
        return self._known.get(text)

    def pixmap(self, text: str, side: int) -> QPixmap:
        """A square with the picture in it, or with a frame, which is crossed if the picture cannot be had."""
        found, ratio = self.found(text), QGuiApplication.primaryScreen().devicePixelRatio()
        pixels = round(side * ratio)
        pixmap = QPixmap(pixels, pixels)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            if isinstance(found, QImage):
                is_tiny = 2 * max(found.width(), found.height()) <= pixels  # enlarged without blur
                mode = (
                    Qt.TransformationMode.FastTransformation if is_tiny else Qt.TransformationMode.SmoothTransformation
                )
                image = found.scaled(pixels, pixels, Qt.AspectRatioMode.KeepAspectRatio, mode)
                painter.drawImage((pixels - image.width()) // 2, (pixels - image.height()) // 2, image)
            else:
                painter.setPen(QPen(QColor(theme.palette.muted), 1, Qt.PenStyle.DotLine))
                painter.drawRect(0, 0, pixels - 1, pixels - 1)
                if found:
                    painter.drawLine(0, 0, pixels, pixels)
                    painter.drawLine(0, pixels, pixels, 0)
        pixmap.setDevicePixelRatio(ratio)
        return pixmap

    def _load(self) -> None:
        self._jobs.submit(_JOB, partial(_read, list(self._wanted), self._folder), self._keep)

    def _keep(self, pictures: dict[str, Picture | str]) -> None:
        for text, one in pictures.items():
            self._known[text] = (
                one
                if isinstance(one, str)
                else QImage(one.rgba, one.width, one.height, QImage.Format.Format_RGBA8888).copy()
            )
        self._known = dict([*self._known.items()][-_KEPT:])
        self._wanted = [text for text in self._wanted if text not in pictures]
        self.loaded.emit()


def _read(texts: list[str], folder: Path) -> dict[str, Picture | str]:
    pictures = {}
    for text in texts:
        checkpoint()
        pictures[text] = thumbnail(text, folder, _READ_SIZE)
    return pictures

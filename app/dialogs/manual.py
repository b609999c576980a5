"""The manual, from the pages that ship with the app. It needs no network."""

import re
from itertools import product

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from app import widgets
from app.shell.theme import theme
from roccore.i18n import _
from roccore.resources import manual_folder

_CONTENTS = "README.md"
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\(([\w.-]+\.md)\)")
_PICTURE = re.compile(r"!\[[^\]]*\]\(([^)]+)\)")


class ManualPage(QTextBrowser):
    """Shrinks pictures to its width. Qt would scroll sideways, or scale them without smoothing."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that the width is settled
        self._pictures: dict[str, QImage] = {}

    def show_page(self, name: str) -> None:
        path = manual_folder() / name
        self.setSource(QUrl.fromLocalFile(path))
        links = _PICTURE.findall(path.read_text(encoding="utf-8"))
        self._pictures = {link: QImage(manual_folder() / link) for link in links}
        self._fit_pictures()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def _fit_pictures(self) -> None:
        document, ratio = self.document(), self.devicePixelRatio()
        room = max(100, self.viewport().width() - 2 * document.documentMargin() - 2)
        for link, picture in self._pictures.items():
            width = int(min(room, picture.width()) * ratio)
            fitted = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            document.addResource(
                QTextDocument.ResourceType.ImageResource, document.baseUrl().resolved(QUrl(link)), fitted
            )
        if self._pictures:
            document.markContentsDirty(0, document.characterCount())


class ManualDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Manual"))
        self.resize(1140, 660)
        links = _PAGE_LINK.findall((manual_folder() / _CONTENTS).read_text(encoding="utf-8"))
        self._pages = [page for _title, page in links]
        self._headings: dict[str, int] = {}  # where each is on the open page, by the name that links use
        self.contents = QListWidget()
        self.contents.setAccessibleName(_("Pages"))
        self.contents.setFixedWidth(210)
        self.contents.setSpacing(2)
        self.contents.addItems([title for title, _page in links])
        self.search = QLineEdit(placeholderText=_("Find on this page"))
        self.search.setAccessibleName(_("Find on this page"))
        self.search.setFixedWidth(210)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.page = ManualPage()
        self.page.setAccessibleName(_("Manual"))
        self.page.document().setDocumentMargin(20)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show)
        self.contents.setCurrentRow(0)
        layout = widgets.row(widgets.column(self.contents, self.search), self.page)
        layout.setContentsMargins(10, 10, 10, 10)
        self.setLayout(layout)

    def _show(self, row: int) -> None:
        self.page.show_page(self._pages[row])
        document = self.page.document()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setBorderCollapse(True)
                style.setBorderBrush(QColor(theme.palette.border))
                style.setCellPadding(5)
                style.setTopMargin(8)
                style.setBottomMargin(8)
                frame.setFormat(style)
                _rule_rows(frame)
        self._headings = {}
        block = document.begin()
        while block.isValid():
            look = block.blockFormat()
            if look.headingLevel():
                self._headings[re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")] = block.position()
                look.setTopMargin(18)
                look.setBottomMargin(6)
            elif block.text() == "\N{OBJECT REPLACEMENT CHARACTER}":  # a picture
                look.setTopMargin(10)
                look.setBottomMargin(12)
            elif look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                look.setBackground(QColor(theme.palette.panel))
                look.setNonBreakableLines(False)
            QTextCursor(block).setBlockFormat(look)
            block = block.next()

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if link.fileName() in self._pages:
            self.contents.setCurrentRow(self._pages.index(link.fileName()))
        if link.fragment() in self._headings:
            document = self.page.document()
            heading = document.findBlock(self._headings[link.fragment()])
            self.page.verticalScrollBar().setValue(round(document.documentLayout().blockBoundingRect(heading).top()))

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())
        self.search.setFocus(Qt.FocusReason.OtherFocusReason)


def _rule_rows(table: QTextTable) -> None:
    for row, column in product(range(table.rows()), range(table.columns())):
        cell = table.cellAt(row, column)
        look = cell.format().toTableCellFormat()
        look.setBottomBorder(1)
        look.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        look.setBottomBorderBrush(QColor(theme.palette.border))
        if row == 0:
            look.setBackground(QColor(theme.palette.panel))
        cell.setFormat(look)

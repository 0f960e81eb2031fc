"""The manual, read from Footwall's own folder."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

import resources
from algorithms.messages import tr
from desktop_app import language
from ui.widgets.controls import named, row
from ui.widgets.theme import colours

PICTURE_WIDTH = 740


def manual_folder() -> Path:
    """An installed Footwall carries the pages among its resources; a checkout has them in docs."""
    packed = resources.FOLDER / "manual"
    return packed if packed.is_dir() else resources.FOLDER.parent / "docs"


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Footwall manual"))
        self._pages = _listed_in(manual_folder() / "zh") if language.current == "zh" else {}
        # The pages that have no translation follow, in English.
        translated = {page.name for page in self._pages}
        self._pages |= {
            page: title for page, title in _listed_in(manual_folder()).items() if page.name not in translated
        }
        self._contents = named(QListWidget(), tr("Pages"))
        self._contents.addItems(list(self._pages.values()))
        self._contents.setFixedWidth(210)
        self._contents.setSpacing(2)
        self._contents.currentRowChanged.connect(self._show_page)
        self.browser = named(QTextBrowser(openLinks=False), tr("Manual"))
        self.browser.anchorClicked.connect(lambda url: self.turn_to(url.fileName()))
        row(self._contents, (self.browser, 1), into=self)
        self.setContentsMargins(8, 8, 8, 8)
        self.resize(1040, 680)

    def turn_to(self, file: str) -> None:
        if file in (names := [page.name for page in self._pages]):
            self._contents.setCurrentRow(names.index(file))

    def _show_page(self, position: int) -> None:
        page = list(self._pages)[position]
        text = page.read_text(encoding="utf-8")
        document = QTextDocument(self.browser)
        document.setDocumentMargin(18)
        document.setMarkdown(text)
        for name in re.findall(r"!\[[^\]]*\]\(([^)]+)\)", text):
            ratio = self.devicePixelRatio()
            picture = QImage(str(page.parent / name))
            picture = picture.scaledToWidth(round(PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        _loosen(document)
        self.browser.setDocument(document)


def _listed_in(folder: Path) -> dict[Path, str]:
    """The titles of a contents page and of the pages beside it that it links to."""
    index = folder / "README.md"
    links = re.findall(r"\[([^\]]+)\]\(([\w-]+\.md)\)", index.read_text(encoding="utf-8"))
    return {index: tr("Contents")} | {folder / file: title for title, file in links}


def _loosen(document: QTextDocument) -> None:
    """Qt sets Markdown tight and lets code run off the page."""
    block = document.begin()
    while block.isValid():
        style = block.blockFormat()
        style.setNonBreakableLines(False)
        if style.headingLevel():
            style.setTopMargin(18)
            style.setBottomMargin(6)
        QTextCursor(block).setBlockFormat(style)
        block = block.next()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            look = frame.format()
            look.setCellPadding(4)
            look.setBorderCollapse(True)
            look.setBorderBrush(QColor(colours().border))
            frame.setFormat(look)

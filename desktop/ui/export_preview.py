"""The export dialog's preview: pages side by side, or text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QStackedWidget

from desktop.ui.look import fonts

PAGE_WIDTH = 330


class ExportPreview(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setStyleSheet("QListWidget, QPlainTextEdit { background: transparent; border: none; }")
        self.pages = QListWidget()
        self.pages.setViewMode(QListWidget.ViewMode.IconMode)
        self.pages.setMovement(QListWidget.Movement.Static)
        self.pages.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.pages.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.pages.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.setIconSize(QSize(PAGE_WIDTH, 2 * PAGE_WIDTH))
        self.pages.setSpacing(7)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.document().setDocumentMargin(22)
        for view in (self.pages, self.text):
            view.setAccessibleName("Preview")
            self.addWidget(view)
        self.setContentsMargins(10, 8, 2, 8)
        self.setMinimumWidth(PAGE_WIDTH + 60)

    def show_page(self, number: int, image: QImage) -> None:
        """The first page takes the place of the earlier preview."""
        if number == 0:
            self.pages.clear()
            self.setCurrentWidget(self.pages)
        item = QListWidgetItem(QIcon(QPixmap.fromImage(image)), "", self.pages)
        item.setSizeHint(QSize(PAGE_WIDTH, PAGE_WIDTH * image.height() // image.width()))
        item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Page {number + 1}")

    def show_text(self, text: str, code: bool) -> None:
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.text.setFont(fixed if code else fonts.serif(1.25))
        self.text.setPlainText(text)
        self.setCurrentWidget(self.text)

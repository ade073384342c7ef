"""How a gallery's cards, photos and headings are drawn."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop import wording
from desktop.library.records import Event
from desktop.ui.gallery.layout import CARD_ASPECT, Metrics, Section
from desktop.ui.gallery.model import GalleryModel, Index
from desktop.ui.gallery.sheet import facts_of, picture_of, title_of
from desktop.ui.look import fonts, theme
from desktop.ui.look.glyphs import paint_glyph
from desktop.ui.look.painting import paint_line, paint_photo, paint_ring
from desktop.ui.services.pictures import Pictures

_State = QStyle.StateFlag
_SHADE, _WHITE = QColor(20, 18, 16, 130), QColor("white")


class GalleryDelegate(QStyledItemDelegate):
    def __init__(self, pictures: Pictures, model: GalleryModel, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._pictures, self._model, self._view = pictures, model, view
        self.measure(0)

    def measure(self, width: int) -> Metrics:
        self._scale = scale = fonts.page_scale(width + 300)
        # Spacing follows the type, which follows the system's font size.
        self._px = Metrics(scale * fonts.pixels(fonts.sans()) / fonts.USUAL_PIXELS)
        self._title, self._small = fonts.serif(1.4 * scale), fonts.sans(0.95 * scale)
        return self._px

    def tick(self, tile: QRect) -> QRect:
        """Where a click picks the tile instead of opening it."""
        return QRect(tile.left(), tile.top(), self._px(44), self._px(44))

    def paint_heading(self, painter: QPainter, rect: QRect, section: Section) -> None:
        px, left, width = self._px, rect.left(), rect.width()
        if not section.title:  # a rule, to show where a trip ends
            painter.fillRect(left, rect.top(), width, 1, theme.colour(theme.RULE))
            return
        baseline = rect.bottom() - px(20 if section.major else 18)
        if section.overline:
            font, ink = fonts.capitals(0.8 * self._scale), theme.colour(theme.ACCENT)
            paint_line(painter, left, baseline - px(31), width, section.overline, font, ink)
        font = fonts.serif((2.9 if section.major else 1.85) * self._scale)
        used = paint_line(
            painter, left, baseline, width, section.title, font, theme.colour(theme.INK)
        )
        used += px(16)
        muted = theme.colour(theme.MUTED)
        paint_line(painter, left + used, baseline, width - used, section.note, self._small, muted)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        subject, px, frame = self._model.sheet.subjects[index.row()], self._px, QRect(option.rect)
        radius = px(3)
        if isinstance(subject, Event):
            radius = px(8)
            if frame.width() > 2 * frame.height():
                frame.setWidth(round(frame.height() * CARD_ASPECT))
                self._paint_beside(
                    painter, option.rect.adjusted(frame.width() + px(40), 0, 0, 0), subject
                )
            else:
                frame.setHeight(frame.height() - px.caption)
                self._paint_below(painter, frame, subject)
        pixmap = self._pictures.get(picture_of(subject), frame.size(), self._view)
        paint_photo(painter, frame, pixmap, radius)
        offline = not isinstance(subject, Event) and not subject.available
        badges = ["heart-filled"] * subject.favourite + ["offline"] * offline
        for n, glyph in enumerate(badges):
            spot = QRect(frame.right() - px(36 + 32 * n), frame.top() + px(9), px(27), px(27))
            self._paint_badge(painter, spot, glyph, _SHADE, _WHITE)
        selected = bool(option.state & _State.State_Selected)
        if option.state & _State.State_HasFocus:
            paint_ring(painter, frame, radius, theme.INK)
        elif selected:
            paint_ring(painter, frame, radius, theme.ACCENT)
        spot = self.tick(frame).adjusted(px(10), px(10), -px(10), -px(10))
        if selected:
            fill, ink = theme.colour(theme.ACCENT), theme.colour(theme.ON_ACCENT)
            self._paint_badge(painter, spot, "check", fill, ink, rim=True)
        elif option.state & _State.State_MouseOver:
            self._paint_badge(painter, spot, "check", _SHADE, _WHITE, rim=True)

    def _paint_badge(
        self,
        painter: QPainter,
        spot: QRect,
        glyph: str,
        fill: QColor,
        ink: QColor,
        rim: bool = False,
    ) -> None:
        painter.setPen(QPen(_WHITE, 1.5) if rim else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(fill)
        painter.drawEllipse(spot)
        inset = spot.width() // 5
        paint_glyph(painter, glyph, spot.adjusted(inset, inset, -inset, -inset), ink)

    def _paint_below(self, painter: QPainter, frame: QRect, event: Event) -> None:
        left, top, width = frame.left() + 2, frame.bottom(), frame.width() - 4
        ink, muted = theme.colour(theme.INK), theme.colour(theme.MUTED)
        paint_line(painter, left, top + self._px(29), width, title_of(event), self._title, ink)
        facts = wording.dotted(*facts_of(event)[:2])
        paint_line(painter, left, top + self._px(50), width, facts, self._small, muted)

    def _paint_beside(self, painter: QPainter, area: QRect, event: Event) -> None:
        middle = area.center().y() + self._px(4)
        painter.setFont(fonts.serif(2.2 * self._scale))
        painter.setPen(theme.colour(theme.INK))
        above = QRect(area.left(), area.top(), area.width(), middle - area.top())
        painter.drawText(
            above, Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap, title_of(event)
        )
        facts, muted = wording.dotted(*facts_of(event)), theme.colour(theme.MUTED)
        paint_line(
            painter, area.left(), middle + self._px(24), area.width(), facts, self._small, muted
        )

"""A story laid out as the page of a book: its title, then rows of photos over their sentences."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop.ui.gallery.sheet import aspect_of
from desktop.ui.look import fonts
from desktop.ui.session import Session
from desktop.ui.story.editor import Editor
from desktop.ui.story.plate import Plate
from desktop.ui.story.prose_edit import ProseEdit
from desktop.ui.story.rows import rows_of
from desktop.ui.widgets.basics import Button, label
from engine.story import MAX_PHOTOS


class Spread(QScrollArea):
    def __init__(self, session: Session, editor: Editor) -> None:
        super().__init__()
        self._session, self._editor = session, editor
        self.setAccessibleName("Story")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.plates: dict[int, Plate] = {}
        self.sentences: dict[int, ProseEdit] = {}
        self._slots: list[QRect] = []
        self._story_id, self._arranging = 0, False
        self.preparing = False  # whether writing is about to begin
        self._paper = QWidget()
        self.setWidget(self._paper)
        self._dateline = label(tone="accent", centred=True)
        self._dateline.setParent(self._paper)
        self.title = self._prose("Title", None)
        self.add = Button("Add a photo", editor.add, glyph="plus", look="quiet")
        self.add.setParent(self._paper)
        editor.acting.connect(self.save_now)

    def save_now(self) -> None:
        for edit in (self.title, *self.sentences.values()):
            edit.save_now()

    def show_photos(self) -> None:
        """Match the editor's story, keeping the widgets of photos that stay, and their focus."""
        tale = self._editor.tale
        if another := tale.id != self._story_id:
            self._story_id = tale.id
            self.title.start_afresh()
            self.verticalScrollBar().setValue(0)
        for gone in [each for each in self.plates if another or each not in tale.photo_ids]:
            for widget in (self.plates.pop(gone), self.sentences.pop(gone)):
                if widget.hasFocus():
                    self.setFocus()
                widget.hide()
                widget.deleteLater()
        chain: list[QWidget] = [self, self.title]
        for number, photo in enumerate(tale.photos, 1):
            if photo.id not in self.plates:
                plate = self.plates[photo.id] = Plate(
                    photo, self._session.pictures, self._editor, self._paper
                )
                plate.clicked.connect(partial(self._view, photo.id))
                plate.dragged.connect(self._aim)
                plate.dropped.connect(partial(self._drop, photo.id))
                plate.show()
                self.sentences[photo.id] = self._prose("", photo.id)
            self.plates[photo.id].show_photo(photo)
            self.sentences[photo.id].setAccessibleName(f"Sentence {number}")
            chain += [self.plates[photo.id], self.sentences[photo.id]]
        for first, second in pairwise([*chain, self.add]):
            QWidget.setTabOrder(first, second)
        self._dateline.setText(tale.dateline)
        self.add.setVisible(len(tale.lines) < MAX_PHOTOS)
        for edit in (self.title, *self.sentences.values()):
            edit.catch_up()
        self.show_words()

    def show_words(self) -> None:
        """The stored words, with the writer's draft wherever it is about to replace them."""
        tale, scribe = self._editor.tale, self._session.scribe
        jobs = scribe.jobs(tale.id)
        title, texts = tale.title, [line.text for line in tale.lines]
        for job in jobs:
            draft = scribe.draft(job)
            if draft is None or len(draft.sentences) != len(texts):
                continue
            if not title or (job.only_photo is None and (job.replace_own or not tale.own_title)):
                title = draft.title or title
            for n, line in enumerate(tale.lines):
                asked = job.only_photo in (None, line.photo.id) and (
                    job.replace_own or not line.own
                )
                if asked or not line.text:
                    texts[n] = draft.sentences[n]
        self._arranging, coming = True, jobs or self.preparing
        self.title.show_text(title, "Finding a title…" if coming else "Add a title")
        for photo_id, text in zip(tale.photo_ids, texts, strict=True):
            self.sentences[photo_id].show_text(text, "Writing…" if coming else "Write a sentence")
        self._arranging = False
        self._arrange()

    def _prose(self, name: str, photo_id: int | None) -> ProseEdit:
        edit = ProseEdit(name, self._paper)
        edit.edited.connect(
            lambda t: self._editor.type(photo_id, t, edit.run, partial(edit.mark_saved, t))
        )
        edit.grew.connect(self._arrange)
        edit.left.connect(self.setFocus)
        edit.show()
        return edit

    def _view(self, photo_id: int) -> None:
        tale = self._editor.tale
        self._session.photos_wanted.emit(tale.photos, tale.photo_ids.index(photo_id))

    def _slot_at(self, point: QPoint) -> int:
        return min(
            range(len(self._slots)),
            key=lambda n: (self._slots[n].center() - point).manhattanLength(),
        )

    def _aim(self, point: QPoint | None) -> None:
        target = self._editor.tale.photo_ids[self._slot_at(point)] if point is not None else None
        for photo_id, plate in self.plates.items():
            plate.targeted = photo_id == target and not plate.carried
            plate.update()
        if point is not None:
            self.ensureVisible(point.x(), point.y(), 0, 40)

    def _drop(self, photo_id: int, point: QPoint) -> None:
        self._aim(None)
        self._editor.move(photo_id, self._slot_at(point))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        if self._arranging:
            return
        self._arranging = True
        full = self.viewport().width()
        scale = fonts.page_scale(full)
        span = min(full - round(2 * 56 * scale), round(1240 * scale))
        left, top = (full - span) // 2, round(14 * scale)
        self._dateline.setFont(fonts.capitals(0.85 * scale))
        self._dateline.setGeometry(left, top, span, self._dateline.heightForWidth(span))
        top += self._dateline.height()
        self.title.setGeometry(left, top, span, self.title.fit(span, fonts.serif(3.3 * scale)))
        top += self.title.height() + round(14 * scale)
        self.verticalScrollBar().setSingleStep(round(40 * scale))
        self._slots = []
        ids = [each for each in self._editor.tale.photo_ids if each in self.plates]
        for count in rows_of(self._aspects(ids)):
            top = self._arrange_row(ids[:count], QRect(left, top, span, 0), scale)
            ids = ids[count:]
        self.add.adjustSize()
        self.add.move((full - self.add.width()) // 2, top)
        self._paper.resize(full, top + self.add.height() + round(40 * scale))
        self.verticalScrollBar().setEnabled(self._paper.height() > self.viewport().height())
        self._arranging = False

    def _aspects(self, ids: Sequence[int]) -> list[float]:
        return [aspect_of(self.plates[each].photo, 0.66, 2.8) for each in ids]

    def _arrange_row(self, ids: Sequence[int], area: QRect, scale: float) -> int:
        """Place one row, with its photos equally tall, and return where the next begins."""
        gap, font = round(28 * scale), fonts.serif(1.3 * scale)
        aspects = self._aspects(ids)
        # The window's height and not the view's, which changes as the activity bar comes and goes.
        tallest = max(self.window().height() * 0.54, 220)
        gaps = gap * (len(ids) - 1)
        height = min((area.width() - gaps) / sum(aspects), tallest)
        left = area.left() + (area.width() - gaps - height * sum(aspects)) / 2
        below = words = area.top() + round(height + 10 * scale)
        for photo_id, aspect in zip(ids, aspects, strict=True):
            slot = QRect(round(left), area.top(), round(aspect * height), round(height))
            self._slots.append(slot)
            if not self.plates[photo_id].carried:
                self.plates[photo_id].setGeometry(slot)
            edit = self.sentences[photo_id]
            edit.setGeometry(slot.left(), words, slot.width(), edit.fit(slot.width(), font))
            # Room for two lines from the start, so that the page holds still while it is written.
            below = max(
                below, words + max(edit.height(), 2 * edit.fontMetrics().lineSpacing() + 14)
            )
            left += aspect * height + gap
        return below + round(26 * scale)

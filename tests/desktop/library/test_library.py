"""Whatever happens to the files and whatever the user does, in any order, the promises hold."""

import shutil
import tempfile
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from desktop.library import Library
from tests.albums import write
from tests.pictures import make_photo

anyone = st.integers(0, 1000)
folders = st.sampled_from(["a", "b", "a/deep"])
hours = st.sampled_from([0, 1, 3, 5, 24, 24 * 30])
START = datetime(2021, 6, 5, 10)


def pick(items, index):
    items = sorted(items)
    return items[index % len(items)] if items else None


class AnyLife(RuleBasedStateMachine):
    """A picture is known to the model by its caption, which moves with its file."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.root, self.serial = self.folder / "Pictures", count()
        self.library = Library.open(self.folder / "library")
        self.files, self.binned = {}, {}  # a picture's path, by its name
        self.ids, self.hidden = {}, set()
        self.own = {}  # the user's sentence, by story and photo
        self.orders = {}  # of the stories that the user touched
        self.together = []  # sets of photos that the user put in one event

    def teardown(self):
        self.library.close()
        shutil.rmtree(self.folder)

    def scan(self):
        self.library.scan([self.root])
        found = {photo.caption: photo for photo in self.library.photos.each()}
        assert {name: photo.path for name, photo in found.items()} == self.files
        for name, photo in found.items():
            assert self.ids.setdefault(name, photo.id) == photo.id

    def fresh_path(self, folder):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        return self.root / folder / f"{next(self.serial)}.jpg"

    def shown(self):
        return {self.ids[name] for name in self.files} - self.hidden

    def streams(self):
        events = self.library.events.timeline()
        return [s.id for event in events for s in self.library.streams.of_event(event.id)]

    def members(self, stream_id):
        sql = (
            "SELECT photo_id FROM lines WHERE stream_id = ? AND position NOT NULL ORDER BY position"
        )
        return self.library._store.column(sql, stream_id)

    @initialize()
    def begin(self):
        self.shoot("a", 0, 6)
        self.write_all()
        self.edit(0, 1)

    @rule(folder=folders, hour=hours, photos=st.integers(1, 6))
    def shoot(self, folder, hour, photos):
        for index in range(photos):
            path = self.fresh_path(folder)
            taken = START + timedelta(hours=hour, minutes=5 * index, seconds=int(path.stem))
            self.files[path.stem] = make_photo(path, taken, caption=path.stem, size=(24, 16))
        self.scan()

    @rule(index=anyone, folder=folders)
    def move(self, index, folder):
        name = pick(self.files, index)
        self.files[name] = self.files[name].rename(self.fresh_path(folder))
        self.scan()

    @precondition(lambda self: len(self.files) > 1)
    @rule(index=anyone)
    def delete(self, index):
        name = pick(self.files, index)
        self.binned[name] = self.files.pop(name).rename(self.folder / f"{name}.binned")
        self.scan()

    @precondition(lambda self: self.binned)
    @rule(index=anyone, folder=folders)
    def undelete(self, index, folder):
        name = pick(self.binned, index)
        self.files[name] = self.binned.pop(name).rename(self.fresh_path(folder))
        self.scan()

    @rule()
    def unplug_and_plug_in(self):
        away = self.root.rename(self.folder / "away")
        self.library.scan()
        self.the_promises_hold()
        away.rename(self.root)
        self.scan()

    @rule()
    def remove_the_folder_and_add_it_again(self):
        self.library.folders.remove(self.root)
        cared_for = {photo.id for photo in self.library.photos.by_ids(self.ids.values())}
        self.ids = {name: key for name, key in self.ids.items() if key in cared_for}
        self.scan()

    @rule(seed=anyone)
    def embed(self, seed):
        photo_ids = sorted(self.shown())
        scenes = np.random.default_rng(seed).integers(0, 3, len(photo_ids))
        self.library.embeddings.store(photo_ids, np.eye(3)[scenes], "model")
        self.library.events.regroup()

    @rule()
    def write_all(self):
        for stream_id in self.streams():
            write(self.library, stream_id, f"Take {next(self.serial)}")

    @rule(story=anyone, index=anyone)
    def edit(self, story, index):
        if story_id := pick(self.streams(), story):
            photo_id = pick(self.library.streams.get(story_id).photo_ids, index)
            self.own[story_id, photo_id] = text = f"Mine {next(self.serial)}."
            self.library.stories.edit(story_id, sentences={photo_id: text})
            self.orders[story_id] = self.members(story_id)

    @rule(story=anyone, indices=st.lists(anyone, min_size=1, max_size=5))
    def rearrange(self, story, indices):
        if (story_id := pick(self.streams(), story)) and self.shown():
            before = self.library.streams.get(story_id).photo_ids
            order = tuple(dict.fromkeys(pick(self.shown(), index) for index in indices))
            self.library.streams.set_photos(story_id, order)
            assert self.library.streams.get(story_id).photo_ids == order
            if order != before:
                self.orders[story_id] = self.members(story_id)

    @rule(index=anyone)
    def hide_or_unhide(self, index):
        photo_id, hiding = self.ids[pick(self.files, index)], self.library.hiding
        (hiding.unhide_photos if photo_id in self.hidden else hiding.hide_photos)([photo_id])
        self.hidden ^= {photo_id}

    @rule(one=anyone, other=anyone)
    def merge(self, one, other):
        events = [event.id for event in self.library.events.timeline()]
        if len(chosen := {pick(events, one), pick(events, other)}) == 2:
            merged = self.library.events.merge(sorted(chosen))
            self.together.append(set(self.library.photos.ids_of_event(merged)))

    @rule(index=anyone, hour=hours)
    def redate(self, index, hour):
        if photo_id := pick(self.shown(), index):
            self.library.photos.set_date([photo_id], START + timedelta(hours=hour, minutes=2))
            self.together = [group - {photo_id} for group in self.together]

    @rule()
    def restart_and_restore_a_backup(self):
        self.library.backups.save(self.folder / "backup.json", overwrite=True)
        self.library.close()
        self.library = Library.open(self.folder / "library")
        before = list(self.library.stories.each())
        self.library.backups.restore(self.folder / "backup.json")
        assert [(s.id, s.title) for s in self.library.stories.each()] == [
            (s.id, s.title) for s in before
        ]

    @invariant()
    def the_promises_hold(self):
        library, shown = self.library, self.shown()
        events = {e: library.photos.ids_of_event(e.id) for e in library.events.timeline()}
        assert sorted(photo for photos in events.values() for photo in photos) == sorted(shown)
        for event, photos in events.items():
            assert event.photo_count == len(photos) and event.cover_id in photos
        for group in self.together:
            assert sum(bool(group.intersection(photos)) for photos in events.values()) <= 1

        stories = {story.id: story for story in library.stories.each(with_deleted=True)}
        for story_id, order in self.orders.items():
            assert self.members(story_id) == order
        for (story_id, photo_id), text in self.own.items():
            lines = stories[story_id].sentences if story_id in stories else ()
            expected = photo_id in self.orders[story_id] and photo_id not in self.hidden
            assert [line.text for line in lines if line.photo.id == photo_id] == [text] * expected
        for story in library.stories.each():
            assert {line.photo.id for line in story.sentences} <= shown
            assert story.id in self.streams()  # so the timeline leads to it

        chosen = library._store.column("SELECT photo_id FROM lines WHERE chosen")
        assert len(chosen) == len(set(chosen))  # no stretch of an event is told twice


TestAnyLife = AnyLife.TestCase
TestAnyLife.settings = settings(max_examples=15, stateful_step_count=20)

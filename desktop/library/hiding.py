"""Hiding photos, folders and ranges of days. It all comes down to one flag, `photos.hidden`."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from pathlib import Path

from desktop.library.folders import new_path, stored_path
from desktop.library.records import HideRule
from desktop.library.regrouping import restream
from desktop.library.spelling import respelled
from desktop.library.store import IDS, Row, Store, ids
from desktop.library.summaries import refresh_around
from desktop.library.values import below, to_path, to_seconds
from engine.errors import AlbumtaleError

# Deleted photos, and those of a removed folder, have no files but still have sentences.
_IN_FOLDER = """SELECT id AS caught FROM photos WHERE folder = ? OR folder BETWEEN ? AND ?
    UNION SELECT photo_id FROM files WHERE path BETWEEN ? AND ?"""


def apply_rules(store: Store, photo_ids: Sequence[int]) -> None:
    """Let the folder and date rules catch photos that are new, moved or redated."""
    if rules := store.rows("SELECT * FROM hide_rules WHERE photo_id IS NULL"):
        for rule in rules:
            _catch(store, rule, photo_ids)
        update_flags(store, photo_ids)


def add_rule(store: Store, **values: object) -> int:
    """The id of the rule with these values, once it has caught all that it covers."""
    same = " AND ".join(f"{name} = ?" for name in values)
    rule_id = store.value(f"SELECT id FROM hide_rules WHERE {same}", *values.values())
    rule_id = rule_id or store.insert("hide_rules", values)
    _catch(store, store.require("hide_rules", "rule", rule_id))
    return rule_id


def update_flags(store: Store, photo_ids: Iterable[int]) -> list[int]:
    """Returns the events that changed."""
    changed = store.column(
        f"""SELECT id FROM photos WHERE id IN {IDS} AND hidden != EXISTS (
            SELECT 1 FROM hidings WHERE photo_id = photos.id AND NOT lifted
        )""",
        ids(photo_ids),
    )
    store.run(f"UPDATE photos SET hidden = NOT hidden WHERE id IN {IDS}", ids(changed))
    return refresh_around(store, changed)


def respell_rules(store: Store) -> None:
    """Mend the rules whose folder is in another letter case than a scan finds it in."""
    for old, folder in store.rows("SELECT id, folder FROM hide_rules WHERE folder NOT NULL"):
        if (spelling := respelled(store, to_path(folder))) == folder:
            continue
        with store.writing():
            store.run("UPDATE OR IGNORE hide_rules SET folder = ? WHERE id = ?", spelling, old)
            if (new := add_rule(store, folder=spelling)) != old:
                store.run("UPDATE OR IGNORE hidings SET rule_id = ? WHERE rule_id = ?", new, old)
                store.run("DELETE FROM hide_rules WHERE id = ?", old)
            caught = store.column("SELECT photo_id FROM hidings WHERE rule_id = ?", new)
            restream(store, update_flags(store, caught))


def _catch(store: Store, rule: Row, among: Sequence[int] | None = None) -> None:
    parameters: list[object]
    if rule["folder"] is not None and among is None:
        sql, parameters = _IN_FOLDER, [rule["folder"], *below(rule["folder"]) * 2]
    elif rule["folder"] is not None:
        # The plus keeps SQLite from reading the whole folder to check a few photos.
        sql = "SELECT photo_id AS caught FROM files WHERE +path BETWEEN ? AND ?"
        parameters = [*below(rule["folder"])]
    elif rule["first"] is not None:
        sql = "SELECT id AS caught FROM photos WHERE time BETWEEN ? AND ?"
        parameters = [
            to_seconds(datetime.combine(date.fromisoformat(rule[day]), hour))
            for day, hour in (("first", time.min), ("last", time.max))
        ]
    else:
        sql, parameters = "SELECT id AS caught FROM photos WHERE id = ?", [rule["photo_id"]]
    if among is not None:
        sql, parameters = f"{sql} AND caught IN {IDS}", [*parameters, ids(among)]
    store.run(
        f"INSERT OR IGNORE INTO hidings (rule_id, photo_id) SELECT ?, caught FROM ({sql})",
        rule["id"],
        *parameters,
    )


class Hiding:
    def __init__(self, store: Store) -> None:
        self._store = store

    def hide_photos(self, photo_ids: Sequence[int]) -> None:
        with self._store.editing():
            for photo_id in photo_ids:
                self._store.require("photos", "photo", photo_id)
            self._hide([{"photo_id": photo_id} for photo_id in photo_ids])

    def hide_dates(self, first: date, last: date) -> None:
        """Both days are included. Photos of those days that are found later are hidden too."""
        if last < first:
            raise AlbumtaleError(f"The range of dates ends ({last}) before it begins ({first}).")
        self._hide([{"first": first.isoformat(), "last": last.isoformat()}])

    def hide_path(self, path: Path) -> bool:
        """A photo, or a folder with all that it holds now and later. False if it holds none yet."""
        with self._store.editing():
            stored, photo_id = self._resolve(path)
            self._hide([{"photo_id": photo_id} if photo_id else {"folder": stored}])
            return bool(photo_id or self._store.value(_IN_FOLDER, stored, *below(stored) * 2))

    def unhide_photos(self, photo_ids: Sequence[int]) -> None:
        """Show them again, as exceptions to any folder or dates that hide them."""
        store, photos = self._store, ids(photo_ids)
        with store.editing():
            store.run(f"DELETE FROM hide_rules WHERE photo_id IN {IDS}", photos)
            store.run(f"UPDATE hidings SET lifted = 1 WHERE photo_id IN {IDS}", photos)
            self._settle(photo_ids)

    def unhide_path(self, path: Path) -> None:
        """Undo `hide_path`. Photos that were hidden singly or by date stay hidden in a folder that
        was hidden itself; in any other folder, all are shown.
        """
        store = self._store
        with store.editing():
            stored, photo_id = self._resolve(path)
            if photo_id:
                return self.unhide_photos([photo_id])
            if rule_id := store.value("SELECT id FROM hide_rules WHERE folder = ?", stored):
                return self.remove(rule_id)
            inside = below(stored)
            for rule_id in store.column(
                "SELECT id FROM hide_rules WHERE folder BETWEEN ? AND ?", *inside
            ):
                self.remove(rule_id)
            return self.unhide_photos(store.column(_IN_FOLDER, stored, *inside * 2))

    def unhide_dates(self, first: date, last: date) -> None:
        sql = "SELECT id FROM hide_rules WHERE first = ? AND last = ?"
        if (rule_id := self._store.value(sql, first.isoformat(), last.isoformat())) is None:
            raise AlbumtaleError(f"The dates {first} to {last} are not a hidden range.")
        self.remove(rule_id)

    def rules(self) -> list[HideRule]:
        """Newest first."""
        rows = self._store.rows(
            """SELECT id, photo_id, folder, first, last, (
                SELECT count(*) FROM hidings JOIN photos ON photos.id = hidings.photo_id
                WHERE rule_id = hide_rules.id AND NOT lifted AND state != 'deleted'
            ) FROM hide_rules ORDER BY id DESC"""
        )
        return [
            HideRule(
                rule_id,
                photo_id,
                folder and to_path(folder),
                first and date.fromisoformat(first),
                last and date.fromisoformat(last),
                count,
            )
            for rule_id, photo_id, folder, first, last, count in rows
            if count or photo_id is None
        ]

    def remove(self, rule_id: int) -> None:
        with self._store.editing():
            caught = self._store.column("SELECT photo_id FROM hidings WHERE rule_id = ?", rule_id)
            self._store.run("DELETE FROM hide_rules WHERE id = ?", rule_id)
            self._settle(caught)

    def _hide(self, rules: Sequence[dict[str, object]]) -> None:
        store = self._store
        with store.editing():
            added = ids(add_rule(store, **values) for values in rules)
            store.run(f"UPDATE hidings SET lifted = 0 WHERE rule_id IN {IDS}", added)
            self._settle(
                store.column(f"SELECT photo_id FROM hidings WHERE rule_id IN {IDS}", added)
            )

    def _settle(self, photo_ids: Sequence[int]) -> None:
        restream(self._store, update_flags(self._store, photo_ids))

    def _resolve(self, path: Path) -> tuple[bytes, int | None]:
        """The path as stored, and its photo if it is a photo's."""
        if path.is_dir():  # a rule in the wrong case must not answer for it
            respell_rules(self._store)
        stored = stored_path(self._store, path)
        if stored is None:
            if not path.is_dir():
                problem = "is not a photo in the library" if path.exists() else "does not exist"
                raise AlbumtaleError(f"{path} {problem}.")
            stored = new_path(self._store, path)
        return stored, self._store.value("SELECT photo_id FROM files WHERE path = ?", stored)

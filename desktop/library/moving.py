"""Following a folder that was renamed, or that is somewhere else on a new computer."""

import os
from collections.abc import Mapping
from itertools import groupby

from desktop.library.folders import Boundaries
from desktop.library.hiding import apply_rules
from desktop.library.store import Store
from desktop.library.values import below, within


def moved_files(store: Store, newest_file: int) -> dict[bytes, bytes]:
    """For each file that has gone, the one found after `newest_file` that holds its photo now."""
    rows = store.rows(
        """SELECT photo_id, id, path FROM files
        WHERE photo_id IN (SELECT photo_id FROM files WHERE id > ?) ORDER BY photo_id, path""",
        newest_file,
    )
    moves: dict[bytes, bytes] = {}
    for _, group in groupby(rows, key=lambda row: row["photo_id"]):
        files = list(group)
        gone = [path for _, key, path in files if key <= newest_file and not os.path.lexists(path)]
        found = [path for _, key, path in files if key > newest_file]
        moves |= zip(gone, found, strict=False)  # a renamed folder keeps its files in order
    return moves


def follow_folders(store: Store, moves: Mapping[bytes, bytes], newest_file: int) -> None:
    """Give a folder's hint and hide rule to the one folder that its files all went to.

    That folder has the same name, or only files found after `newest_file`: emptying a hidden
    folder into the rest of the pictures must not hide them all.
    """
    if not moves:
        return
    boundaries = Boundaries(store)
    for table, column in (("hide_rules", "folder"), ("folder_hints", "path")):
        for folder in store.column(f"SELECT {column} FROM {table} WHERE {column} NOT NULL"):
            if os.path.isdir(folder) and boundaries.root_of(folder):
                continue
            inside = "FROM files WHERE path BETWEEN ? AND ?"
            moved = {old: new for old, new in moves.items() if within(old, folder)}
            # A few copies from a drive that is unplugged are no move of its folder.
            if 2 * len(moved) < store.value(f"SELECT count(*) {inside}", *below(folder)):
                continue
            targets = {new.removesuffix(old[len(folder) :]) for old, new in moved.items()}
            if len(targets) != 1 or not os.path.isdir(target := targets.pop()):
                continue
            is_new = store.value(f"SELECT min(id) > ? {inside}", newest_file, *below(target))
            if is_new or os.path.basename(target) == os.path.basename(folder):
                sql = f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?"
                store.run(sql, target, folder)
                apply_rules(store, store.column(f"SELECT photo_id {inside}", *below(target)))

-- Version 1. A released file never changes: the next version is 2.sql, applied after this one.
-- Paths are the file system's bytes. Times of photos are local wall-clock seconds since 1970.
-- Columns named own_* hold what the user said, which outranks what a file says.

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID; -- JSON values
INSERT INTO settings VALUES ('library.name', json_quote(lower(hex(randomblob(4)))));

CREATE TABLE folders (
    path BLOB PRIMARY KEY,
    -- Inside an added folder, 'excluded' was removed and 'mount' is on another drive.
    kind TEXT NOT NULL,
    offline INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE folder_hints (path BLOB PRIMARY KEY, hint TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- 'present', 'deleted' (no file holds it now) or 'removed' (with its folder).
    state TEXT NOT NULL DEFAULT 'deleted',
    offline INTEGER NOT NULL DEFAULT 0,
    hidden INTEGER NOT NULL DEFAULT 0, -- follows from hidings
    favourite INTEGER NOT NULL DEFAULT 0,
    event_id INTEGER REFERENCES events ON DELETE SET NULL,
    dirty INTEGER NOT NULL DEFAULT 0, -- the photos around it need regrouping
    path BLOB NOT NULL DEFAULT x'', -- of the file that is shown, or was last
    folder BLOB NOT NULL DEFAULT x'',
    picture TEXT NOT NULL DEFAULT '', -- what the thumbnail and the embedding were made from
    revision INTEGER NOT NULL DEFAULT 0, -- counts changes of picture, and names the thumbnail
    width INTEGER NOT NULL DEFAULT 0,
    height INTEGER NOT NULL DEFAULT 0,
    sharpness REAL,
    look INTEGER,
    screenshot INTEGER NOT NULL DEFAULT 0,
    file_time REAL,
    file_offset INTEGER,
    file_source TEXT,
    file_weak INTEGER NOT NULL DEFAULT 0,
    own_time REAL,
    lat REAL,
    lon REAL,
    file_place TEXT,
    country TEXT,
    own_place TEXT,
    rating INTEGER,
    caption TEXT,
    people TEXT NOT NULL DEFAULT '', -- one a line, as are keywords and albums
    keywords TEXT NOT NULL DEFAULT '',
    albums TEXT NOT NULL DEFAULT '', -- album titles, and its folders' names
    hint TEXT NOT NULL DEFAULT '',
    shown INTEGER AS (state = 'present' AND NOT hidden),
    time REAL AS (coalesce(own_time, file_time)),
    weak INTEGER AS (own_time IS NULL AND file_weak),
    -- The time to group by. A file's own time says nothing about when it was taken.
    moment REAL AS (coalesce(own_time, CASE WHEN file_source != 'file' THEN file_time END)),
    place TEXT AS (coalesce(own_place, file_place)),
    words TEXT AS (trim(printf(
        '%s %s %s %s %s %s %s',
        coalesce(own_place, file_place), country, caption, people, keywords, albums, hint
    )))
);
CREATE INDEX photos_by_event ON photos (event_id);
CREATE INDEX photos_by_folder ON photos (folder, state, hidden, event_id);
CREATE INDEX photos_by_moment ON photos (moment) WHERE state = 'present';
CREATE INDEX photos_by_place ON photos (place);
CREATE INDEX photos_by_country ON photos (country);
CREATE INDEX photos_dirty ON photos (moment) WHERE dirty;
CREATE INDEX photos_favourite ON photos (id) WHERE favourite;
CREATE INDEX photos_withheld ON photos (id) WHERE NOT shown;

CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    stamp TEXT NOT NULL,
    offline INTEGER NOT NULL DEFAULT 0,
    broken INTEGER NOT NULL DEFAULT 0, -- its header can be read, and its picture cannot
    content TEXT NOT NULL,
    capture TEXT NOT NULL,
    shot TEXT NOT NULL,
    rank INTEGER NOT NULL, -- of a photo's files, the highest is shown
    facts TEXT NOT NULL -- JSON: what it and its sidecars say, by the columns of photos
);
CREATE INDEX files_by_photo ON files (photo_id, rank DESC, offline);
CREATE INDEX files_by_shot ON files (shot, photo_id);

CREATE TABLE skipped (
    path BLOB PRIMARY KEY,
    reason TEXT NOT NULL,
    file_id INTEGER REFERENCES files ON DELETE CASCADE -- if it holds until that file changes
) WITHOUT ROWID;
CREATE INDEX skipped_by_file ON skipped (file_id);

-- Hashes of the pixels, and of the camera's record, of every file that a photo has had.
CREATE TABLE identities (
    content TEXT NOT NULL,
    capture TEXT NOT NULL, -- empty if there is no record
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    PRIMARY KEY (content, capture, photo_id)
) WITHOUT ROWID;
CREATE INDEX identities_by_capture ON identities (capture) WHERE capture != '';
CREATE INDEX identities_by_photo ON identities (photo_id);

CREATE TABLE embeddings (
    serial INTEGER PRIMARY KEY AUTOINCREMENT, -- lets a search load only what is new
    photo_id INTEGER NOT NULL UNIQUE REFERENCES photos ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    clutter INTEGER NOT NULL,
    vector BLOB NOT NULL -- little-endian float16, unit length
);
CREATE INDEX embeddings_by_model ON embeddings (fingerprint, photo_id);

CREATE TABLE hide_rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    photo_id INTEGER UNIQUE REFERENCES photos ON DELETE CASCADE,
    folder BLOB UNIQUE,
    first TEXT, -- ISO days, both included
    last TEXT,
    UNIQUE (first, last)
);

-- A rule keeps the photos that it has caught, wherever they move.
CREATE TABLE hidings (
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    rule_id INTEGER NOT NULL REFERENCES hide_rules ON DELETE CASCADE,
    lifted INTEGER NOT NULL DEFAULT 0, -- the user made an exception
    PRIMARY KEY (photo_id, rule_id)
) WITHOUT ROWID;
CREATE INDEX hidings_by_rule ON hidings (rule_id);

CREATE TABLE trips (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT,
    hint TEXT NOT NULL DEFAULT '',
    anchor_id INTEGER REFERENCES photos ON DELETE SET NULL -- ties a name or hint to a photo
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT,
    favourite INTEGER NOT NULL DEFAULT 0,
    locked INTEGER NOT NULL DEFAULT 0, -- the user touched it, so its photos stay together
    stale INTEGER NOT NULL DEFAULT 1, -- its streams need choosing again
    trip_id INTEGER REFERENCES trips ON DELETE SET NULL,
    km_from_home INTEGER, -- as it was when its streams were chosen
    -- The rest sums up its shown photos.
    photo_count INTEGER NOT NULL DEFAULT 0,
    start REAL,
    end REAL,
    dated INTEGER NOT NULL DEFAULT 0,
    lat REAL,
    lon REAL,
    place TEXT,
    cover_id INTEGER
);
CREATE INDEX events_in_order ON events (dated, start);
CREATE INDEX events_by_trip ON events (trip_id);
CREATE INDEX events_stale ON events (start) WHERE stale;

-- A stream, and its story once there is one.
CREATE TABLE streams (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))), -- names it in backups
    event_id INTEGER REFERENCES events ON DELETE SET NULL,
    selection INTEGER NOT NULL DEFAULT 0,
    touched INTEGER NOT NULL DEFAULT 0, -- by the user, ever
    told INTEGER NOT NULL DEFAULT 0, -- it has a title or a sentence
    pinned INTEGER NOT NULL DEFAULT 0, -- how many writers are at work on it
    dismissed INTEGER NOT NULL DEFAULT 0, -- deleted, in a way that can be undone
    arranged INTEGER NOT NULL DEFAULT 0, -- the user changed its photos
    approved INTEGER NOT NULL DEFAULT 0,
    hint TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    own_title INTEGER NOT NULL DEFAULT 0,
    topic TEXT NOT NULL DEFAULT '',
    writer TEXT NOT NULL DEFAULT '',
    kept INTEGER AS (touched OR told OR pinned) -- regrouping leaves it alone
);
CREATE INDEX streams_by_event ON streams (event_id);

CREATE TABLE lines (
    id INTEGER PRIMARY KEY,
    stream_id INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    position INTEGER, -- null once taken out; its sentence waits for its return
    chosen INTEGER NOT NULL DEFAULT 0, -- by grouping, so it marks the part of the event told
    text TEXT NOT NULL DEFAULT '',
    own INTEGER NOT NULL DEFAULT 0,
    UNIQUE (stream_id, photo_id)
);
CREATE INDEX lines_by_photo ON lines (photo_id);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    stream_id INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    saved REAL NOT NULL, -- Unix time
    change TEXT NOT NULL,
    arranged INTEGER NOT NULL,
    title TEXT NOT NULL,
    own_title INTEGER NOT NULL,
    topic TEXT NOT NULL,
    writer TEXT NOT NULL
);
CREATE INDEX versions_by_stream ON versions (stream_id);

CREATE TABLE version_lines (
    version_id INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    photo_id INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    position INTEGER,
    text TEXT NOT NULL,
    own INTEGER NOT NULL,
    PRIMARY KEY (version_id, photo_id)
) WITHOUT ROWID;
CREATE INDEX version_lines_by_photo ON version_lines (photo_id);

-- All searchable text. A row's id is eight times that of its source, plus the source's kind.
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'porter unicode61 remove_diacritics 2');

CREATE TRIGGER photos_added AFTER INSERT ON photos BEGIN
    INSERT INTO words (rowid, text) SELECT new.id * 8, new.words WHERE new.words != '';
END;
CREATE TRIGGER photos_changed
AFTER UPDATE OF file_place, own_place, country, caption, people, keywords, albums, hint ON photos
WHEN new.words != old.words BEGIN
    DELETE FROM words WHERE rowid = old.id * 8;
    INSERT INTO words (rowid, text) SELECT new.id * 8, new.words WHERE new.words != '';
END;
CREATE TRIGGER photos_dropped AFTER DELETE ON photos BEGIN
    DELETE FROM words WHERE rowid = old.id * 8;
END;

CREATE TRIGGER lines_added AFTER INSERT ON lines BEGIN
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 1, new.text WHERE new.text != '';
END;
CREATE TRIGGER lines_changed AFTER UPDATE OF text ON lines BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 1;
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 1, new.text WHERE new.text != '';
END;
CREATE TRIGGER lines_dropped AFTER DELETE ON lines BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 1;
END;

CREATE TRIGGER streams_added AFTER INSERT ON streams BEGIN
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 2, new.title WHERE new.title != '';
END;
CREATE TRIGGER streams_changed AFTER UPDATE OF title ON streams BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 2;
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 2, new.title WHERE new.title != '';
END;
CREATE TRIGGER streams_dropped AFTER DELETE ON streams BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 2;
END;

CREATE TRIGGER events_added AFTER INSERT ON events BEGIN
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 3, new.name WHERE new.name != '';
END;
CREATE TRIGGER events_changed AFTER UPDATE OF name ON events BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 3;
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 3, new.name WHERE new.name != '';
END;
CREATE TRIGGER events_dropped AFTER DELETE ON events BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 3;
END;

CREATE TRIGGER trips_added AFTER INSERT ON trips BEGIN
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 4, new.name WHERE new.name != '';
END;
CREATE TRIGGER trips_changed AFTER UPDATE OF name ON trips BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 4;
    INSERT INTO words (rowid, text) SELECT new.id * 8 + 4, new.name WHERE new.name != '';
END;
CREATE TRIGGER trips_dropped AFTER DELETE ON trips BEGIN
    DELETE FROM words WHERE rowid = old.id * 8 + 4;
END;

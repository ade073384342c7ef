-- A library as version 1 stored it, made from the pictures in version_1_pictures.sql.
PRAGMA application_id = 1097622125;
PRAGMA user_version = 1;
BEGIN;
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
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
INSERT INTO settings VALUES
    ('library.fingerprint', '"model"'),
    ('library.name', '"41c4c0a6"'),
    ('voice', '"I"');
INSERT INTO folders VALUES
    (CAST('/old-computer/Pictures' AS BLOB), 'added', 0);
INSERT INTO folder_hints VALUES
    (CAST('/old-computer/Pictures/harbour' AS BLOB), 'with Ana');
INSERT INTO photos VALUES
    (1, 'present', 0, 0, 0, 3, 0, CAST('/old-computer/Pictures/scan.png' AS BLOB), CAST('/old-computer/Pictures' AS BLOB), '8b47cea2321e6e4c32b8356f83300eca/1/12', 0, 12, 8, 0.8824, 2813252747138211342, 0, 1798879038.0, NULL, 'file', 1, -1604361600.0, NULL, NULL, NULL, NULL, 'Grandma''s', NULL, NULL, '', '', 'Pictures', ''),
    (2, 'present', 0, 0, 1, 2, 0, CAST('/old-computer/Pictures/harbour/p00.jpg' AS BLOB), CAST('/old-computer/Pictures/harbour' AS BLOB), 'abba91295bf36ca510a9dbda66ae228a/1/24', 0, 24, 16, 0.8282, 1547252612771791204, 0, 1622901600.0, NULL, 'exif', 0, NULL, 41.89, 12.489999999999998, 'Rome', 'Italy', NULL, NULL, NULL, '', '', 'harbour', ''),
    (3, 'present', 0, 0, 0, 2, 0, CAST('/old-computer/Pictures/harbour/p01.jpg' AS BLOB), CAST('/old-computer/Pictures/harbour' AS BLOB), '7a3d012063c21b5b94f5cd4123d6b804/1/24', 0, 24, 16, 0.9452, 6128291052781003858, 0, 1622901840.0, NULL, 'exif', 0, NULL, 41.89, 12.489999999999998, 'Rome', 'Italy', NULL, NULL, NULL, '', '', 'harbour', ''),
    (4, 'present', 0, 0, 0, 2, 0, CAST('/old-computer/Pictures/harbour/p02.jpg' AS BLOB), CAST('/old-computer/Pictures/harbour' AS BLOB), '040024079c0f42911429b7e80910f8af/1/24', 0, 24, 16, 0.9275, 4108641478684269608, 0, 1622902080.0, NULL, 'exif', 0, NULL, 41.89, 12.489999999999998, 'Rome', 'Italy', NULL, NULL, NULL, '', '', 'harbour', ''),
    (5, 'present', 0, 0, 0, 2, 0, CAST('/old-computer/Pictures/harbour/p03.jpg' AS BLOB), CAST('/old-computer/Pictures/harbour' AS BLOB), '10d0bcd8b3577f11855cb94bf7039cdb/1/24', 0, 24, 16, 0.791, 4569211143304433239, 0, 1622902320.0, NULL, 'exif', 0, NULL, 41.89, 12.489999999999998, 'Rome', 'Italy', NULL, NULL, NULL, '', '', 'harbour', ''),
    (6, 'present', 0, 1, 0, 2, 0, CAST('/old-computer/Pictures/harbour/p04.jpg' AS BLOB), CAST('/old-computer/Pictures/harbour' AS BLOB), 'd477ac0b774353106ac8ddad8a05a47a/1/24', 0, 24, 16, 1.0, 2585890032837277259, 0, 1622902560.0, NULL, 'exif', 0, NULL, 41.89, 12.489999999999998, 'Rome', 'Italy', NULL, NULL, NULL, '', '', 'harbour', ''),
    (7, 'present', 0, 1, 0, 1, 0, CAST('/old-computer/Pictures/private/secret.jpg' AS BLOB), CAST('/old-computer/Pictures/private' AS BLOB), 'ade53ae9bcebfcf537df69292c17bb88/1/24', 0, 24, 16, 0.731, 7930552188592412944, 0, 1577872800.0, NULL, 'exif', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '', '', 'private', '');
INSERT INTO files VALUES
    (1, CAST('/old-computer/Pictures/scan.png' AS BLOB), 1, '16c.18f6e6f44843f655.18f6e6f44843f655', 0, 0, '8b47cea2321e6e4c32b8356f83300eca', '', '8b47cea2321e6e4c32b8356f83300eca', 10, '{"picture":"8b47cea2321e6e4c32b8356f83300eca/1/12","width":12,"height":8,"screenshot":false,"albums":["Pictures"],"file_time":1798879038.0,"file_source":"file","file_weak":true}'),
    (2, CAST('/old-computer/Pictures/harbour/p00.jpg' AS BLOB), 2, '2f6.18f6e6f4480b4314.18f6e6f4480b4314', 0, 0, 'abba91295bf36ca510a9dbda66ae228a', '475da50852c16a1ff9f9caab2dfd7faa', '1edba003254873ad416d2ff869def73a', 10, '{"picture":"abba91295bf36ca510a9dbda66ae228a/1/24","width":24,"height":16,"screenshot":false,"albums":["harbour"],"file_time":1622901600.0,"file_source":"exif","file_weak":false,"lat":41.89,"lon":12.489999999999998,"file_place":"Rome","country":"Italy"}'),
    (3, CAST('/old-computer/Pictures/harbour/p01.jpg' AS BLOB), 3, '2f1.18f6e6f448134b8b.18f6e6f448134b8b', 0, 0, '7a3d012063c21b5b94f5cd4123d6b804', '5b1305133fdbee72bf5698c643f51cde', '1a6b74e5778fd2ea81c7939c48f7a565', 10, '{"picture":"7a3d012063c21b5b94f5cd4123d6b804/1/24","width":24,"height":16,"screenshot":false,"albums":["harbour"],"file_time":1622901840.0,"file_source":"exif","file_weak":false,"lat":41.89,"lon":12.489999999999998,"file_place":"Rome","country":"Italy"}'),
    (4, CAST('/old-computer/Pictures/harbour/p02.jpg' AS BLOB), 4, '2fa.18f6e6f448193d09.18f6e6f448193d09', 0, 0, '040024079c0f42911429b7e80910f8af', 'f5590a049ac4ecc0227b701ad20f6ec5', 'bd536a4445617adcba836aafef0a4bf0', 10, '{"picture":"040024079c0f42911429b7e80910f8af/1/24","width":24,"height":16,"screenshot":false,"albums":["harbour"],"file_time":1622902080.0,"file_source":"exif","file_weak":false,"lat":41.89,"lon":12.489999999999998,"file_place":"Rome","country":"Italy"}'),
    (5, CAST('/old-computer/Pictures/harbour/p03.jpg' AS BLOB), 5, '2ea.18f6e6f4483b78bc.18f6e6f4483b78bc', 0, 0, '10d0bcd8b3577f11855cb94bf7039cdb', 'e89ebb70f0f4b23f7225babc12c4a649', '32fe6f2a00b1000a0c0e0528a4da1cfe', 10, '{"picture":"10d0bcd8b3577f11855cb94bf7039cdb/1/24","width":24,"height":16,"screenshot":false,"albums":["harbour"],"file_time":1622902320.0,"file_source":"exif","file_weak":false,"lat":41.89,"lon":12.489999999999998,"file_place":"Rome","country":"Italy"}'),
    (6, CAST('/old-computer/Pictures/harbour/p04.jpg' AS BLOB), 6, '2ef.18f6e6f44840b39c.18f6e6f44840b39c', 0, 0, 'd477ac0b774353106ac8ddad8a05a47a', '33a1bcfc7d741bb85203f64276f9d889', '80bff71983852a57db7e9f20a9c46827', 10, '{"picture":"d477ac0b774353106ac8ddad8a05a47a/1/24","width":24,"height":16,"screenshot":false,"albums":["harbour"],"file_time":1622902560.0,"file_source":"exif","file_weak":false,"lat":41.89,"lon":12.489999999999998,"file_place":"Rome","country":"Italy"}'),
    (7, CAST('/old-computer/Pictures/private/secret.jpg' AS BLOB), 7, '26c.18f6e6f44847d1b4.18f6e6f44847d1b4', 0, 0, 'ade53ae9bcebfcf537df69292c17bb88', 'd615f47f9f6658ba61cb056843372c3f', '4234bb105e46d16b67bb7c63bb9b012d', 10, '{"picture":"ade53ae9bcebfcf537df69292c17bb88/1/24","width":24,"height":16,"screenshot":false,"albums":["private"],"file_time":1577872800.0,"file_source":"exif","file_weak":false}');
INSERT INTO identities VALUES
    ('8b47cea2321e6e4c32b8356f83300eca', '', 1),
    ('abba91295bf36ca510a9dbda66ae228a', '475da50852c16a1ff9f9caab2dfd7faa', 2),
    ('7a3d012063c21b5b94f5cd4123d6b804', '5b1305133fdbee72bf5698c643f51cde', 3),
    ('040024079c0f42911429b7e80910f8af', 'f5590a049ac4ecc0227b701ad20f6ec5', 4),
    ('10d0bcd8b3577f11855cb94bf7039cdb', 'e89ebb70f0f4b23f7225babc12c4a649', 5),
    ('d477ac0b774353106ac8ddad8a05a47a', '33a1bcfc7d741bb85203f64276f9d889', 6),
    ('ade53ae9bcebfcf537df69292c17bb88', 'd615f47f9f6658ba61cb056843372c3f', 7);
INSERT INTO embeddings VALUES
    (1, 7, 'model', 0, X'CD38663A'),
    (2, 2, 'model', 0, X'CD38663A'),
    (3, 3, 'model', 0, X'CD38663A'),
    (4, 4, 'model', 0, X'CD38663A'),
    (5, 5, 'model', 0, X'CD38663A'),
    (6, 6, 'model', 0, X'CD38663A'),
    (7, 1, 'model', 0, X'CD38663A');
INSERT INTO hide_rules VALUES
    (1, 6, NULL, NULL, NULL),
    (2, NULL, CAST('/old-computer/Pictures/private' AS BLOB), NULL, NULL);
INSERT INTO hidings VALUES
    (6, 1, 0),
    (7, 2, 0);
INSERT INTO events VALUES
    (1, NULL, 0, 0, 0, NULL, NULL, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
    (2, 'At the harbour', 0, 1, 0, NULL, NULL, 4, 1622901600.0, 1622902320.0, 1, 41.89, 12.489999999999998, 'Rome', 2),
    (3, NULL, 0, 0, 0, NULL, NULL, 1, -1604361600.0, -1604361600.0, 1, NULL, NULL, 'Grandma''s', 1);
INSERT INTO streams VALUES
    (1, '7eea62d89ff7745e3297676c0904620e', 2, 0, 1, 1, 0, 0, 0, 1, 'a windy day', 'Harbour day', 1, 'outing', 'narrator');
INSERT INTO lines VALUES
    (1, 1, 2, 0, 1, 'Take 1.', 0),
    (2, 1, 3, 1, 1, 'My own words, café 東京.', 1),
    (3, 1, 4, 2, 1, 'Take 3.', 0),
    (4, 1, 5, 3, 1, 'Take 4.', 0),
    (5, 1, 6, 4, 1, 'Take 5.', 0);
INSERT INTO versions VALUES
    (1, 1, 1798879038.2977982, 'written', 0, 'Take title', 0, 'outing', 'narrator'),
    (2, 1, 1798879038.3013783, 'sentence', 0, 'Harbour day', 1, 'outing', 'narrator');
INSERT INTO version_lines VALUES
    (1, 2, 0, 'Take 1.', 0),
    (1, 3, 1, 'Take 2.', 0),
    (1, 4, 2, 'Take 3.', 0),
    (1, 5, 3, 'Take 4.', 0),
    (1, 6, 4, 'Take 5.', 0),
    (2, 2, 0, 'Take 1.', 0),
    (2, 3, 1, 'My own words, café 東京.', 1),
    (2, 4, 2, 'Take 3.', 0),
    (2, 5, 3, 'Take 4.', 0),
    (2, 6, 4, 'Take 5.', 0);
COMMIT;

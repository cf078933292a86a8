-- What format version 2 adds. It leaves the documented tables of version 1 as they are.

-- Where a match belongs, as its folders or its source said.
CREATE TABLE filings (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    season TEXT NOT NULL,
    division TEXT NOT NULL,
    round TEXT NOT NULL,
    link TEXT NOT NULL,
    fumbbl_match INTEGER,
    fumbbl_replay INTEGER,
    checksum INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE plays (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    -- Of the match's rows in every table, and of its play.
    checksum TEXT NOT NULL,
    -- Positions, events and links, as play.py packs them. Null for a match from version 1.
    play BLOB
);

-- Hashes of runs of throws, which find the few matches worth comparing with a new one.
CREATE TABLE marks (
    mark INTEGER NOT NULL,
    match_id TEXT NOT NULL REFERENCES identities ON DELETE CASCADE,
    PRIMARY KEY (mark, match_id)
) WITHOUT ROWID;
CREATE INDEX marks_by_match ON marks (match_id);

-- Of `opening`, `fixture` and `played`: were they damaged, a copy would count as a new match.
ALTER TABLE identities ADD COLUMN checksum INTEGER;

-- A hash of the file's path, so that two logs of one name can be told apart. It is empty
-- if the path was never known, and '-' once another file has taken it.
ALTER TABLE files ADD COLUMN place TEXT NOT NULL DEFAULT '';
CREATE INDEX files_by_place ON files (place);
CREATE INDEX files_by_match ON files (match_id);

-- Files that could not be read. `given` is a hash of the path that `batch` found each under.
CREATE TABLE unread (
    place TEXT PRIMARY KEY,
    given TEXT NOT NULL,
    name TEXT NOT NULL
) WITHOUT ROWID;

ALTER TABLE settings ADD COLUMN checksum INTEGER;
DELETE FROM settings WHERE name = 'site';

-- The files of the site that we wrote, and a hash of what each was made from.
CREATE TABLE pages (
    path TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    stamp TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO pages SELECT 'matches/' || id || '.html', 'matches/' || id || '.html', '' FROM matches;

-- The rest is a cache. Every row can be worked out again from the tables above.

CREATE TABLE tallies (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    tally BLOB NOT NULL,
    evidence BLOB NOT NULL
);

-- The lines of the site's long lists and tables, ready to be joined.
CREATE TABLE lines (
    list TEXT NOT NULL,
    owner TEXT NOT NULL,
    rank REAL NOT NULL,
    tie TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    line BLOB NOT NULL
);
CREATE INDEX lines_in_order ON lines (list, rank, tie);
CREATE INDEX lines_by_owner ON lines (owner);

CREATE TABLE memos (
    name TEXT PRIMARY KEY,
    memo BLOB NOT NULL
);

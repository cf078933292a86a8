-- What the archive keeps only to save work. It can all be made again from schema.sql's tables.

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

-- Each file of the site: a hash of what it was made from, and one of what was written.
-- Which files are ours is told from their content, not from here.
CREATE TABLE pages (
    path TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    stamp TEXT NOT NULL,
    sha256 BLOB NOT NULL,
    size_and_time TEXT NOT NULL
) WITHOUT ROWID;

-- The code and the settings that the cache was made with, and the audit's sums so far.
CREATE TABLE memos (
    name TEXT PRIMARY KEY,
    memo BLOB NOT NULL
);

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
    line BLOB NOT NULL
);
CREATE INDEX lines_in_order ON lines (list, rank, tie);
CREATE INDEX lines_by_owner ON lines (owner);

-- Each file of the site: a hash of its inputs, and a checksum of what was written.
-- Which files are ours is told from their content, not from here.
CREATE TABLE pages (
    path TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    input_hash TEXT NOT NULL,
    checksum TEXT NOT NULL,
    size_and_time TEXT NOT NULL
) WITHOUT ROWID;

-- The audit's sums so far. Also the input hashes of the whole of `tallies` and of `lines`.
CREATE TABLE cached_values (
    name TEXT PRIMARY KEY,
    input_hash TEXT NOT NULL,
    value BLOB NOT NULL
);

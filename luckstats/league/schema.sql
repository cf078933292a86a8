-- The league archive's tables as of format version 1. A new archive starts from these, and then
-- takes schema-2.sql as an old one does. docs/archive.md describes them for those who query it.

CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    format TEXT NOT NULL,
    game TEXT NOT NULL,
    edition TEXT NOT NULL,
    competition TEXT NOT NULL,
    date TEXT,
    test_game INTEGER NOT NULL,
    touchdowns TEXT NOT NULL,
    not_counted TEXT NOT NULL
);

CREATE TABLE sides (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    side INTEGER NOT NULL,
    coach TEXT NOT NULL,
    team TEXT NOT NULL,
    race TEXT NOT NULL,
    score INTEGER,
    computer INTEGER NOT NULL,
    PRIMARY KEY (match_id, side)
) WITHOUT ROWID;

CREATE TABLE players (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    side INTEGER NOT NULL,
    name TEXT NOT NULL,
    number INTEGER,
    skills TEXT NOT NULL,
    PRIMARY KEY (match_id, position)
) WITHOUT ROWID;

CREATE TABLE odds (
    id INTEGER PRIMARY KEY,
    definition TEXT NOT NULL UNIQUE
);

CREATE TABLE rolls (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    position INTEGER NOT NULL,
    odds_id INTEGER REFERENCES odds,
    side INTEGER NOT NULL,
    kind TEXT NOT NULL,
    dice TEXT NOT NULL,
    faces TEXT NOT NULL,
    opposing_dice TEXT NOT NULL,
    outcome TEXT NOT NULL,
    result TEXT NOT NULL,
    reroll INTEGER NOT NULL,
    turnover INTEGER NOT NULL,
    half INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    player TEXT,
    opponent TEXT,
    target INTEGER,
    modifier INTEGER NOT NULL,
    skills TEXT NOT NULL,
    opponent_skills TEXT NOT NULL,
    defender_chooses INTEGER NOT NULL,
    cause TEXT NOT NULL,
    parameters TEXT NOT NULL,
    PRIMARY KEY (match_id, position)
) WITHOUT ROWID;

-- What was played. A row outlives its match when an admin removes that, so that it stays out.
CREATE TABLE identities (
    id TEXT PRIMARY KEY,
    opening TEXT NOT NULL,
    fixture TEXT NOT NULL,
    -- The file that the stored rolls came from, and what read it.
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    reader INTEGER NOT NULL,
    pack TEXT NOT NULL,
    typed INTEGER NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0,
    page_version TEXT, -- unused from version 2
    played TEXT NOT NULL
);
CREATE INDEX identities_by_opening ON identities (opening);
CREATE INDEX identities_by_fixture ON identities (fixture);

CREATE TABLE files (
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    reader INTEGER NOT NULL,
    pack TEXT NOT NULL,
    match_id TEXT NOT NULL REFERENCES identities ON DELETE CASCADE,
    PRIMARY KEY (sha256, name)
) WITHOUT ROWID;
CREATE INDEX files_by_name ON files (name);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

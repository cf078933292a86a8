-- The league archive, format version 3. docs/stored.md describes it for those who query it.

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

-- Where a match belongs, as its folders or its link said.
CREATE TABLE filings (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    season TEXT NOT NULL,
    division TEXT NOT NULL,
    round TEXT NOT NULL,
    link TEXT NOT NULL,
    fumbbl_match INTEGER,
    fumbbl_replay INTEGER,
    fumbbl_tournament INTEGER
) WITHOUT ROWID;

CREATE TABLE plays (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    -- Of the match's rows in the tables above, but for `filings`, and of `play`.
    checksum TEXT NOT NULL,
    filing_checksum TEXT NOT NULL,
    -- All that those tables leave out, as serialization.py packs it.
    play BLOB NOT NULL
);

-- What was played. When an admin removes a match, its row stays, with nothing but hashes.
CREATE TABLE identities (
    number INTEGER PRIMARY KEY, -- in order of arrival
    id TEXT NOT NULL UNIQUE,
    opening TEXT NOT NULL,
    fixture TEXT NOT NULL,
    played TEXT NOT NULL,
    -- Of those three: were they damaged, a copy would count as a new match.
    checksum TEXT NOT NULL,
    -- The file that the stored rolls came from, and what read it.
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    reader TEXT NOT NULL,
    pack TEXT NOT NULL,
    typed INTEGER NOT NULL,
    -- Whether the admin chose that file, with --replace.
    chosen INTEGER NOT NULL DEFAULT 0,
    removed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX identities_by_opening ON identities (opening);
CREATE INDEX identities_by_fixture ON identities (fixture);

-- Hashes of runs of throws, which find the few matches worth comparing with a new one.
CREATE TABLE fingerprints (
    fingerprint INTEGER NOT NULL,
    match_id TEXT NOT NULL REFERENCES identities (id) ON DELETE CASCADE,
    PRIMARY KEY (fingerprint, match_id)
) WITHOUT ROWID;
CREATE INDEX fingerprints_by_match ON fingerprints (match_id);

-- Every file that has been read. The archive may be published, so paths are only hashes.
CREATE TABLE files (
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Empty if the path was never known, and '-' once another file has taken it.
    path_hash TEXT NOT NULL,
    -- Of the folder or zip that `batch` found it under.
    root_hash TEXT NOT NULL,
    reader TEXT NOT NULL,
    pack TEXT NOT NULL,
    match_id TEXT NOT NULL REFERENCES identities (id) ON DELETE CASCADE,
    PRIMARY KEY (sha256, name, path_hash)
) WITHOUT ROWID;
CREATE INDEX files_by_name ON files (name);
CREATE INDEX files_by_path ON files (path_hash);
CREATE INDEX files_by_match ON files (match_id);

-- Files that could not be read.
CREATE TABLE unread (
    path_hash TEXT PRIMARY KEY,
    root_hash TEXT NOT NULL,
    name_hash TEXT NOT NULL,
    cause TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    checksum TEXT NOT NULL
);

-- Each FUMBBL tournament's schedule as it was last fetched. Early archives of version 3 lack it.

CREATE TABLE IF NOT EXISTS schedules (
    tournament INTEGER PRIMARY KEY,
    -- JSON, as schedules.py writes it.
    fixtures TEXT NOT NULL,
    -- Hashes of the fixtures whose matches an admin removed, separated by spaces.
    removed TEXT NOT NULL,
    checksum TEXT NOT NULL
);

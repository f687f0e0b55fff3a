-- No row depends on when, or in what order, matches were played.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;

-- One row, from the latest run.
CREATE TABLE plan (
    matches INTEGER NOT NULL, -- how many there will be in all
    sprt    TEXT              -- JSON
) STRICT;

CREATE TABLE games (
    name   TEXT PRIMARY KEY,
    listed INTEGER NOT NULL, -- whether the latest run names it
    fault  TEXT,             -- why it cannot be played; the other columns are then NULL
    roles  TEXT,             -- JSON, with chance
    sha256 TEXT,             -- of `rules`
    rules  TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE agents (
    name TEXT PRIMARY KEY,
    spec TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE matches (
    id      TEXT PRIMARY KEY,
    game    TEXT NOT NULL REFERENCES games,
    first   TEXT NOT NULL REFERENCES agents,
    second  TEXT REFERENCES agents,
    number  INTEGER NOT NULL,
    seed    INTEGER NOT NULL,
    score   REAL CHECK (score IN (0, 0.5, 1)), -- of `first`
    steps   INTEGER NOT NULL,
    ending  TEXT NOT NULL,
    fault   TEXT,
    engine  TEXT NOT NULL,
    version TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX matches_by_game ON matches (game);

-- Chance has moves, but no seat.
CREATE TABLE seats (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    role     INTEGER NOT NULL,
    agent    TEXT NOT NULL REFERENCES agents,
    goal     INTEGER NOT NULL,
    late     INTEGER NOT NULL,
    illegal  INTEGER NOT NULL,
    crash    TEXT,
    PRIMARY KEY (match_id, role)
) STRICT, WITHOUT ROWID;

CREATE TABLE moves (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    step     INTEGER NOT NULL,
    role     INTEGER NOT NULL,
    move     TEXT NOT NULL,
    lapse    TEXT,
    PRIMARY KEY (match_id, step, role)
) STRICT, WITHOUT ROWID;

-- Matches that could not be played. The next run tries them again.
CREATE TABLE failures (
    id     TEXT PRIMARY KEY,
    game   TEXT NOT NULL,
    first  TEXT NOT NULL,
    second TEXT,
    number INTEGER NOT NULL,
    reason TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- What version 3 adds to version 2.

-- Agents that an earlier version entered have no row, until a run lists them again.
CREATE TABLE variants (
    agent  TEXT PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    family TEXT NOT NULL, -- the name of its entry in the file
    budget TEXT,          -- its own, such as playouts=100
    swept  TEXT NOT NULL  -- JSON: its values of what that entry sweeps
) STRICT, WITHOUT ROWID;

-- Remote players, and matches that an earlier version recorded, have no row in these two.
CREATE TABLE efforts (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    role     INTEGER NOT NULL,
    moves    INTEGER NOT NULL, -- those in which it had a choice
    playouts INTEGER NOT NULL, -- in those moves
    PRIMARY KEY (match_id, role)
) STRICT, WITHOUT ROWID;

-- The one table that differs between two runs under a count.
CREATE TABLE times (
    match_id      TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    role          INTEGER NOT NULL,
    start_seconds REAL NOT NULL,
    move_seconds  REAL NOT NULL,
    PRIMARY KEY (match_id, role)
) STRICT, WITHOUT ROWID;

-- The games whose matches begin in positions from a file.
CREATE TABLE positions (
    game      TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    positions TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;

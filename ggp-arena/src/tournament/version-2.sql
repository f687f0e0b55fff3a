-- What version 2 adds to version 1. A new file gets both.

-- What tells a match from its repeats. Matches that version 1 recorded have no row.
CREATE TABLE traces (
    match_id TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    opening  INTEGER,          -- a hash of the random opening, if there was one
    moves    INTEGER NOT NULL, -- a hash of all the moves
    chance   TEXT NOT NULL     -- none, unknown, dice or lapse
) STRICT, WITHOUT ROWID;

-- A report gives one line for all the problems of a game that have the same topic.
CREATE TABLE problems (
    match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
    topic    TEXT NOT NULL,
    what     TEXT NOT NULL,
    PRIMARY KEY (match_id, topic)
) STRICT, WITHOUT ROWID;

CREATE TABLE warnings (
    game   TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    what   TEXT NOT NULL,
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;

-- Version 1 had no openings, and beside `playouts` its start clock bound only remote players.
INSERT INTO settings VALUES ('opening', 'null'), ('start-clock-binds-all', 'false');
